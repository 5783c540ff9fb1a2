#include "opencl/image_functions.hpp"

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "opencl/source_tokens.hpp"
#include "plan/image_format.hpp"
#include "plan/program.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Bounds the recursion of a search.
constexpr size_t max_visited_definitions = 1000;

// Returns the last word of each parameter. `list` includes its parentheses.
SourceTokens get_parameter_names(TokenSpan list) {
  SourceTokens names(1);
  for (TokenSpan tokens = list.subspan(1); !tokens.empty();) {
    const TokenSpan group = get_token_group(tokens);
    tokens = tokens.subspan(group.size());
    if (group.front() == ",") names.emplace_back();
    if (is_word_token(group.front()) && group.front() != "__attribute__")
      names.back() = group.front();
  }
  return names;
}

struct EnclosingCall {
  std::string_view callee;  // empty if there is no call
  size_t argument_index = 0;
};

// Returns the call whose argument follows `preceding`.
EnclosingCall find_enclosing_call(TokenSpan preceding) {
  size_t argument_index = 0;
  int depth = 0;
  for (size_t index = preceding.size(); index-- > 1 && preceding[index] != ";";) {
    const std::string_view token = preceding[index];
    if (token == ")") ++depth;
    if (token == "," && depth == 0) ++argument_index;
    if (token != "(" || depth-- > 0) continue;
    if (is_word_token(preceding[index - 1])) return {preceding[index - 1], argument_index};
    depth = 0;  // the parentheses belong to the argument
    argument_index = 0;
  }
  return {};
}

}  // namespace

ImageFunctionFinder::ImageFunctionFinder(const Program& program)
    : define_lines_(program.format_define_lines()) {
  add_source(define_lines_);
  for (const Source& source : program.sources) add_source(*source.text);
  for (const Source& header : program.headers) add_source(*header.text);
}

void ImageFunctionFinder::add_source(std::string_view text) {
  std::vector<std::string_view> directives;
  const SourceTokens all_tokens = split_source_tokens(text, &directives);
  for (const std::string_view directive : directives) add_macro(directive);
  TokenSpan name;
  TokenSpan previous;
  for (TokenSpan tokens = all_tokens; !tokens.empty();) {
    const TokenSpan group = get_token_group(tokens);
    tokens = tokens.subspan(group.size());
    if (group.front() == "{" && !name.empty() && previous.front() == "(") {
      definitions_.emplace(name.front(),
                           Definition{get_parameter_names(previous), {group.begin(), group.end()}});
    }
    name = std::exchange(previous, group);
  }
}

void ImageFunctionFinder::add_macro(std::string_view directive) {
  SourceTokens tokens = split_source_tokens(directive);
  std::erase(tokens, "\\");
  if (tokens.size() < 3 || tokens[0] != "define") return;
  const std::string_view name = tokens[1];
  TokenSpan body = TokenSpan(tokens).subspan(2);
  Definition macro{.is_macro = true,
                   .is_object_like = body.front() != "(" || body.front().begin() != name.end()};
  if (!macro.is_object_like) {
    const TokenSpan list = get_token_group(body);
    macro.parameters = get_parameter_names(list);
    body = body.subspan(list.size());
  }
  if (directive.contains('#')) macro.parameters.clear();  // pasted names cannot be followed
  macro.body.assign(body.begin(), body.end());
  definitions_.emplace(name, std::move(macro));
}

std::vector<const ImageFunctionFinder::Definition*> ImageFunctionFinder::find_definitions(
    std::string_view name) const {
  std::vector<const Definition*> found;
  for (auto [entry, end] = definitions_.equal_range(name); entry != end; ++entry)
    found.push_back(&entry->second);
  return found;
}

void ImageFunctionFinder::search_body(const Definition& definition, std::string_view image,
                                      Search& search) const {
  search.is_complete &= search.visited.size() < max_visited_definitions;
  if (!search.is_complete || !search.visited.emplace(&definition, image).second) return;
  for (const auto [index, token] : std::views::enumerate(definition.body)) {
    if (token == image) {
      const EnclosingCall call = find_enclosing_call(TokenSpan(definition.body).first(index));
      search_call(call.callee, call.argument_index, search);
    }
    // A macro can use the image without taking it as an argument.
    for (const Definition* macro : find_definitions(token)) {
      if (macro->is_macro && !std::ranges::contains(macro->parameters, image))
        search_body(*macro, image, search);
    }
  }
}

void ImageFunctionFinder::search_call(std::string_view callee, size_t argument_index,
                                      Search& search) const {
  const std::vector<const Definition*> definitions = find_definitions(callee);
  if (find_value_kind(callee)) {
    search.functions.insert(callee);
  } else if (definitions.empty() && !callee.starts_with("get_image_")) {
    search.is_complete = false;
  }
  for (const Definition* definition : definitions) {
    if (definition->is_object_like && definition->body.size() == 1 &&
        find_value_kind(definition->body.front())) {
      search.functions.insert(definition->body.front());
    } else if (argument_index < definition->parameters.size() &&
               !definition->parameters[argument_index].empty()) {
      search_body(*definition, definition->parameters[argument_index], search);
    } else {
      search.is_complete = false;
    }
  }
}

StringList ImageFunctionFinder::find_functions(std::string_view kernel,
                                               std::string_view parameter) const {
  Search search;
  for (const Definition* definition : find_definitions(kernel))
    search_body(*definition, parameter, search);
  if (!search.is_complete) return {};
  return {search.functions.begin(), search.functions.end()};
}

}  // namespace clbench
