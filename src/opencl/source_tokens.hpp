// Splits OpenCL C into tokens, for scans that need no parser. Macros are not expanded.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace clbench {

using SourceTokens = std::vector<std::string_view>;
using TokenSpan = std::span<const std::string_view>;

// Returns words and single punctuation characters, without comments, literals and directives. The
// text of each directive after its # is appended to `directives`, unless that is null.
SourceTokens split_source_tokens(std::string_view text,
                                 std::vector<std::string_view>* directives = nullptr);

[[nodiscard]] bool is_word_token(std::string_view token);

// Returns the first of `tokens`, or if that opens a bracket, all tokens up to the closing one.
TokenSpan get_token_group(TokenSpan tokens);

}  // namespace clbench
