// Describes a translation unit at the time of its build: the application may delete the headers
// afterwards. The layer compiles this file too, so it uses only the standard library and POSIX.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/trace_format.hpp"

namespace clbench {

// Splits compiler options at the white space outside double quotes. The quotes stay.
[[nodiscard]] std::vector<std::string> split_options(std::string_view text);

// Returns nothing unless `path` is a readable regular file of at most `max_bytes`.
[[nodiscard]] std::optional<std::string> read_regular_file(const std::string& path,
                                                           size_t max_bytes);

// Finds the headers of `source`, first in `embedded_headers` (those of clCompileProgram, by name),
// then in the file system. Conditional directives are ignored, and so are headers that are missing.
[[nodiscard]] TracedUnit scan_unit(std::string source, std::string_view options,
                                   const std::map<std::string, std::string>& embedded_headers = {});

}  // namespace clbench
