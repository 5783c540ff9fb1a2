#include "opencl/program_variables.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "opencl/source_tokens.hpp"
#include "plan/program.hpp"

namespace clbench {
namespace {

bool has_any_token(TokenSpan tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::find_first_of(tokens, words) != tokens.end();
}

// `statement` has an opening bracket for each group in brackets, and no semicolon.
bool is_variable_declaration(TokenSpan statement) {
  const TokenSpan declaration(statement.begin(), std::ranges::find(statement, "="));
  if (declaration.size() < 2 ||
      has_any_token(declaration, {"typedef", "using", "const", "constant", "__constant",
                                  "constexpr", "sampler_t"}))
    return false;
  if (declaration.size() == 2 && has_any_token(declaration, {"struct", "union", "enum", "class"}))
    return false;
  return declaration.back() == "[" || is_word_token(declaration.back());
}

bool has_static_variable(TokenSpan body) {
  for (auto token = body.begin(); token != body.end(); ++token) {
    if (*token != "static") continue;
    const auto begin = token - 1;  // the body starts with a brace; `const static` is valid too
    const auto end = std::ranges::find_if(token, body.end(), [](std::string_view text) {
      return std::string_view(";=[").contains(text);
    });
    if (is_variable_declaration({begin, end})) return true;
  }
  return false;
}

bool has_variable_declaration(const Source& source) {
  const SourceTokens all_tokens = split_source_tokens(*source.text);
  SourceTokens statement;
  for (TokenSpan tokens = all_tokens; !tokens.empty();) {
    const TokenSpan group = get_token_group(tokens);
    tokens = tokens.subspan(group.size());
    const std::string_view previous = statement.empty() ? "" : statement.back();
    if (previous == "__attribute__") {
      statement.pop_back();
    } else if (group.front() == ";") {
      if (is_variable_declaration(statement)) return true;
      statement.clear();
    } else if (group.front() == "{" && previous == "(" && !has_any_token(statement, {"="})) {
      if (has_static_variable(group)) return true;
      statement.clear();
    } else {
      statement.push_back(group.front());
    }
  }
  return false;
}

}  // namespace

bool declares_program_variables(const Program& program) {
  return program.uses_opencl_c_2() &&
         (std::ranges::any_of(program.sources, has_variable_declaration) ||
          std::ranges::any_of(program.headers, has_variable_declaration));
}

}  // namespace clbench
