// Encodes values as text for cache keys. Different values of one type have different encodings.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <fmt/core.h>

#include "data/number.hpp"
#include "data/type.hpp"

namespace clbench {

template <class T, template <class...> class Template>
constexpr bool is_specialization_of = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_specialization_of<Template<Arguments...>, Template> = true;

// Supports arithmetic types, enumerations, strings, Number, Type, any type with a get_cache_key()
// member, and optionals, pairs and ranges of those.
template <class T>
[[nodiscard]] std::string encode_cache_key(const T& value) {
  if constexpr (requires { value.get_cache_key(); }) {
    return encode_cache_key(value.get_cache_key());
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    const std::string_view text = value;
    return fmt::format("{}:{}", text.size(), text);
  } else if constexpr (std::is_enum_v<T>) {
    return encode_cache_key(std::to_underlying(value));
  } else if constexpr (std::integral<T>) {
    return fmt::format("{}", +value);
  } else if constexpr (std::same_as<T, long double>) {
    return fmt::format("{:a}", value);
  } else if constexpr (std::floating_point<T> || std::same_as<T, Half>) {
    return fmt::format("{:#x}", std::bit_cast<uint64_t>(double(value)));
  } else if constexpr (std::same_as<T, Number>) {
    return value.is_integer() ? value.to_string() : encode_cache_key(value.to_double());
  } else if constexpr (std::same_as<T, Type>) {
    return value.get_name();
  } else if constexpr (is_specialization_of<T, std::optional>) {
    return value ? "?" + encode_cache_key(*value) : "none";
  } else if constexpr (is_specialization_of<T, std::pair>) {
    return fmt::format("({},{})", encode_cache_key(value.first), encode_cache_key(value.second));
  } else {
    static_assert(std::ranges::range<T>, "the type needs a get_cache_key() member");
    std::string key = "[";
    for (const std::ranges::range_value_t<T>& element : value) {
      key += encode_cache_key(element) + ',';
    }
    return key + ']';
  }
}

// Joins the encodings of `values`. A get_cache_key() member calls this with all data members.
template <class... Values>
[[nodiscard]] std::string make_cache_key(const Values&... values) {
  return (std::string() + ... + (encode_cache_key(values) + ';'));
}

}  // namespace clbench
