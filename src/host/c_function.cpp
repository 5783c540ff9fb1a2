#include "host/c_function.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "data/type.hpp"
#include "host/host_program.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool is_identifier_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// Returns the words and the punctuation characters of `source`, without its comments.
StringList tokenize_c(std::string_view source) {
  StringList tokens;
  while (!source.empty()) {
    size_t length = 1;
    if (source.starts_with("//")) {
      length = source.find('\n');
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size()) + 2;
    } else if (std::isspace(static_cast<unsigned char>(source.front())) == 0) {
      length = std::max<size_t>(
          1, std::ranges::find_if_not(source, is_identifier_character) - source.begin());
      tokens.emplace_back(source.substr(0, length));
    }
    source.remove_prefix(std::min(length, source.size()));
  }
  return tokens;
}

std::optional<Scalar> find_arithmetic_type(const StringList& tokens) {
  // The first match decides: "long int" is a long, and "unsigned char" is no int.
  constexpr std::array<std::pair<std::string_view, Scalar>, 19> types{{{"char", Scalar::i8},
                                                                       {"double", Scalar::f64},
                                                                       {"cl_double", Scalar::f64},
                                                                       {"float", Scalar::f32},
                                                                       {"cl_float", Scalar::f32},
                                                                       {"short", Scalar::i16},
                                                                       {"int16_t", Scalar::i16},
                                                                       {"uint16_t", Scalar::i16},
                                                                       {"long", Scalar::i64},
                                                                       {"int64_t", Scalar::i64},
                                                                       {"uint64_t", Scalar::i64},
                                                                       {"size_t", Scalar::i64},
                                                                       {"int", Scalar::i32},
                                                                       {"int32_t", Scalar::i32},
                                                                       {"uint32_t", Scalar::i32},
                                                                       {"cl_int", Scalar::i32},
                                                                       {"cl_uint", Scalar::i32},
                                                                       {"uint", Scalar::i32},
                                                                       {"unsigned", Scalar::i32}}};
  for (const auto& [name, scalar] : types) {
    if (contains(tokens, name)) return scalar == Scalar::i8 ? std::nullopt : std::optional(scalar);
  }
  return std::nullopt;
}

CParameter make_c_parameter(const StringList& tokens) {
  CParameter parameter{.declaration = join(tokens, " ")};
  for (const std::string& token : tokens) {
    if (token == "[" || token == "=") break;
    if (is_identifier_character(token.front())) parameter.name = token;
  }
  if (contains(tokens, "*") || contains(tokens, "["))
    parameter.pointee = find_arithmetic_type(tokens);
  return parameter;
}

// `tokens` start after the opening parenthesis. Returns nothing unless a body follows the list.
std::optional<std::vector<CParameter>> parse_definition(std::span<const std::string> tokens) {
  std::vector<CParameter> parameters;
  StringList declaration;
  int depth = 0;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    const std::string& token = tokens[index];
    if (depth > 0 || (token != "," && token != ")")) {
      depth += int(token == "(" || token == "<") - int(token == ")" || token == ">");
      if (token == ";" || token == "{") break;
      declaration.push_back(token);
      continue;
    }
    if (!declaration.empty() && declaration != StringList{"void"})
      parameters.push_back(make_c_parameter(std::exchange(declaration, {})));
    if (token == ",") continue;
    if (tokens[index + 1] == "{" || tokens[index + 1] == "noexcept") return parameters;
    break;
  }
  return std::nullopt;
}

// The variable is volatile, so that the compiler does not specialize the timed function for it.
std::string declare_number(const std::string& name, Number number) {
  if (!number.is_integer()) {
    return fmt::format(
        "  volatile union {{ unsigned long long bits; double value; }} {} = {{{}U}};\n", name,
        std::bit_cast<uint64_t>(number.to_double()));
  }
  return fmt::format("  volatile struct {{ {0} value; }} {1} = {{({0}){2}ULL}};\n",
                     number.get_integer() < 0 ? "long long" : "unsigned long long", name,
                     uint64_t(number.get_integer()));
}

}  // namespace

bool CParameter::conflicts_with(Type type) const {
  const size_t scalar_size = get_scalar_size(type.scalar);
  if (!pointee || scalar_size == 1) return false;
  const bool is_half_as_bits = type.scalar == Scalar::f16 && *pointee == Scalar::i16;
  return !is_half_as_bits && (get_scalar_size(*pointee) != scalar_size ||
                              is_floating(*pointee) != is_floating(type.scalar));
}

std::optional<std::vector<CParameter>> find_c_parameters(std::string_view source,
                                                         std::string_view function_name) {
  const StringList tokens = tokenize_c(source);
  std::optional<std::vector<CParameter>> found;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    if (tokens[index] != function_name || tokens[index + 1] != "(") continue;
    auto parameters = parse_definition(std::span(tokens).subspan(index + 2));
    if (!parameters) continue;
    if (found) return std::nullopt;
    found = std::move(parameters);
  }
  return found;
}

bool is_c_source(const Path& path) { return path.extension() == ".c"; }

bool is_cpp_source(const Path& path) {
  return contains({".cpp", ".cc", ".cxx", ".C", ".c++", ".hpp"}, path.extension().string());
}

std::string make_c_call(const CFunction& function, std::span<const HostBuffer> inputs) {
  std::string declarations;
  StringList arguments;
  for (const auto& [index, argument] : std::views::enumerate(function.arguments)) {
    if (const auto* number = std::get_if<Number>(&argument)) {
      const std::string name = fmt::format("clbench_argument_{}", index + 1);
      declarations += declare_number(name, *number);
      arguments.push_back(name + ".value");
    } else {
      const auto input =
          std::ranges::find(inputs, std::get<std::string>(argument), &HostBuffer::name);
      arguments.push_back(fmt::format("CLBENCH_BUFFER({})", input - inputs.begin()));
    }
  }
  return fmt::format(R"(#ifdef __cplusplus
struct clbench_pointer {{
  void* address;
  template <class T> operator T*() const {{ return static_cast<T*>(address); }}
}};
#define CLBENCH_BUFFER(index) clbench_pointer{{clbench_buffers[index]}}
#else
#define CLBENCH_BUFFER(index) clbench_buffers[index]
#endif
void clbench_call(void** clbench_buffers) {{
{}#line 1 "the call with the suite's args"
  {}({});
}}
)",
                     declarations, function.name, join(arguments));
}

}  // namespace clbench
