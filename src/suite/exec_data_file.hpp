// The data files in the options of `exec`.
#pragma once

#include <optional>
#include <string>

#include "suite/spec.hpp"

namespace clbench {

// Parses FILE, followed by any number of :KEY and :OPTION=VALUE. Returns nothing if no part of
// `text` ends with the extension of a data file. Throws an InputError for an invalid option.
[[nodiscard]] std::optional<DataFileSpec> parse_exec_data_file(const std::string& text);

}  // namespace clbench
