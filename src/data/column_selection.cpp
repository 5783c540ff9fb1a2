#include "data/column_selection.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "data/data_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

std::vector<size_t> find_key_indexes(const std::string& key, const StringList& names,
                                     std::string_view noun) {
  std::vector<size_t> indexes;
  if (key == "*") {
    indexes.resize(names.size());
    std::ranges::iota(indexes, size_t{0});
    return indexes;
  }
  StringList requested_names{key};
  if (!contains(names, key)) boost::split(requested_names, key, boost::is_any_of(","));
  for (std::string& name : requested_names) {
    boost::trim(name);
    require_choice(name, names, noun);
    if (std::ranges::count(names, name) > 1)
      throw_input_error("more than one {} is called '{}'; rename them", noun, truncate_text(name));
    const size_t index = std::ranges::find(names, name) - names.begin();
    if (std::ranges::contains(indexes, index))
      throw_input_error(R"("key" names the {} '{}' twice)", noun, truncate_text(name));
    indexes.push_back(index);
  }
  return indexes;
}

std::optional<size_t> choose_by_count(std::span<const size_t> scalar_counts,
                                      const BufferDescription& buffer) {
  if (scalar_counts.size() == 1) return 0;
  if (!buffer.count) return std::nullopt;
  const size_t required_count = *buffer.count * buffer.type.width;
  const auto match_count = std::ranges::count(scalar_counts, required_count);
  if (match_count == 0) return 0;
  if (match_count > 1) return std::nullopt;
  return std::ranges::find(scalar_counts, required_count) - scalar_counts.begin();
}

std::string describe_ambiguous_name(std::string_view noun, const std::string& buffer_name) {
  return fmt::format(
      R"(one of several {0}s has the name of the buffer; add "key": "{1}" to read that {0}, or )"
      R"("key": "*" to read all (in exec: FILE:{1} or 'FILE:*'))",
      noun, buffer_name);
}

}  // namespace clbench
