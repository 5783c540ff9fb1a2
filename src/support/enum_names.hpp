// Converts between enumerators and the names that users see.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/text.hpp"

namespace clbench {

// An enumeration opts in with an overload of get_enumerator_names that returns a std::array of its
// names, in the order of declaration.
template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { get_enumerator_names(value); };

template <NamedEnum Enum>
std::string get_name(Enum value) {
  return get_enumerator_names(value).at(std::to_underlying(value));
}

template <NamedEnum Enum>
StringList get_enum_names() {
  const auto names = get_enumerator_names(Enum{});
  return {names.begin(), names.end()};
}

template <NamedEnum Enum>
std::optional<Enum> find_enumerator(std::string_view name) {
  const auto names = get_enumerator_names(Enum{});
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(Enum(found - names.begin()));
}

// Throws an InputError that suggests a valid name.
template <NamedEnum Enum>
Enum parse_enumerator(std::string_view name) {
  if (const auto enumerator = find_enumerator<Enum>(name)) return *enumerator;
  throw_unknown_choice(name, get_enum_names<Enum>(), "value");
}

}  // namespace clbench
