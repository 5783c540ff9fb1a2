// Selects the columns of a table or the fields of a structured array.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/data_file.hpp"
#include "support/text.hpp"

namespace clbench {

// Returns the indexes in `names` of the comma-separated names in `key`, or all indexes for "*".
// `noun` is "column" or "field". Throws an InputError.
[[nodiscard]] std::vector<size_t> find_key_indexes(const std::string& key, const StringList& names,
                                                   std::string_view noun);

// Returns the index of the only one of `scalar_counts` that `buffer` needs. Returns 0 if it needs
// none of them, and nothing if its count is unknown or does not distinguish them.
[[nodiscard]] std::optional<size_t> choose_by_count(std::span<const size_t> scalar_counts,
                                                    const BufferDescription& buffer);

// The message for a `noun` that has the name of the buffer, among others.
[[nodiscard]] std::string describe_ambiguous_name(std::string_view noun,
                                                  const std::string& buffer_name);

}  // namespace clbench
