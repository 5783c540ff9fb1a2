// Escapes text from suites, kernels and drivers, so that no output format interprets it.
#pragma once

#include <string>
#include <string_view>

#include "support/text.hpp"

namespace clbench {

// Removes invalid UTF-8 and carriage returns, and replaces control characters and bidirectional
// controls, except newline and tab, with U+FFFD. All the functions below apply it.
std::string make_printable(std::string_view text);
// Replaces newlines and tabs with spaces.
std::string format_single_line(std::string_view text);
StringList split_lines(std::string_view text);
// For XML and HTML, in text and in attributes.
std::string escape_xml(std::string_view text);
// For inline Markdown, table cells included. The result is a single line.
std::string escape_markdown(std::string_view text);

}  // namespace clbench
