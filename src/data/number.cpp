#include "data/number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <variant>

#include <fmt/core.h>

#include "data/type.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

template <class T, class... Format>
bool parse_entire_text(std::string_view text, T& value, Format... format) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, format...);
  return error == std::errc() && end == text.end();
}

}  // namespace

std::optional<Number> Number::parse(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex) text.remove_prefix(2);
  if (text.starts_with('-')) return std::nullopt;

  uint64_t integer = 0;
  if (parse_entire_text(text, integer, is_hex ? 16 : 10) &&
      !(is_negative && integer > uint64_t{1} << 63U)) {
    return from_integer(is_negative ? -Int128(integer) : Int128(integer));
  }
  double magnitude = 0;
  if (!parse_entire_text(text, magnitude,
                         is_hex ? std::chars_format::hex : std::chars_format::general)) {
    return std::nullopt;
  }
  return from_real(is_negative ? -magnitude : magnitude, text.contains('.'));
}

uint64_t Number::to_integer_in_range(uint64_t minimum, uint64_t maximum) const {
  if (to_double() != std::trunc(to_double())) {
    throw_input_error("{} is not an integer; round it with floor(), ceil() or ceil_div()",
                      to_string());
  }
  const auto result = try_to_integer();
  if (to_double() < double(minimum))
    throw_input_error("{} is below the minimum of {}", to_string(), minimum);
  if (!result || *result > maximum)
    throw_input_error("{} is over the limit of {}", to_string(), maximum);
  return uint64_t(*result);
}

double Number::to_positive_double() const {
  const double value = to_double();
  if (!std::isfinite(value) || value <= 0) {
    throw_input_error("expected a finite number above 0, but found {}", to_string());
  }
  return value;
}

std::string Number::to_string() const {
  const auto exact_value = try_to_integer();
  if (exact_value && !has_decimal_point()) return fmt::format("{}", *exact_value);
  std::string result = fmt::format("{}", to_double());
  if (has_decimal_point() && std::isfinite(to_double()) && !result.contains('.')) {
    result.insert(std::min(result.find('e'), result.size()), ".0");
  }
  return result;
}

void Number::throw_overflow_error() {
  throw_input_error(
      "the integer is outside the range of long and ulong; write 2.0 for 2 to get a real");
}

void Number::throw_conversion_error(bool is_real_type, size_t bytes, bool is_signed) const {
  const Scalar floating = bytes == 2 ? Scalar::f16 : Scalar::f32;
  const std::string type = get_name(is_real_type ? floating : get_integer_scalar(bytes, is_signed));
  if (!is_real_type && to_double() != std::trunc(to_double())) {
    throw_input_error("{} is not an integer, which {} requires", to_string(), type);
  }
  throw_input_error("{} does not fit in {}", to_string(), type);
}

void store_scalar(Number number, Scalar scalar, std::byte* destination) {
  visit_scalar_type(scalar, [&]<class T>(T) {
    const T value = number.as<T>();
    std::memcpy(destination, &value, sizeof value);
  });
}

std::string format_value(const Value& value) {
  const auto* number = std::get_if<Number>(&value);
  return number ? number->to_string() : std::get<std::string>(value);
}

}  // namespace clbench
