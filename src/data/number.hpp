#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "data/type.hpp"

namespace clbench {

__extension__ using Int128 = __int128;

// An exact integer in the range of long and ulong together, or a double.
// It fits two registers, because formulas pass billions of them.
class Number {
 public:
  Number() = default;

  template <class T>
    requires std::is_arithmetic_v<T> || std::is_same_v<T, Half>
  Number(T value) {  // NOLINT(google-explicit-constructor): any host number converts
    if constexpr (is_real<T>) {
      bits_ = std::bit_cast<uint64_t>(double(value));
      kind_ = Kind::real;
    } else {
      bits_ = uint64_t(Int128(value));
      kind_ = Int128(value) < 0 ? Kind::negative : Kind::non_negative;
    }
  }

  // Throws an InputError outside the range.
  [[nodiscard]] static Number from_integer(Int128 value) {
    if (value < std::numeric_limits<int64_t>::min() ||
        value > std::numeric_limits<uint64_t>::max()) {
      throw_overflow_error();
    }
    return value < 0 ? Number(int64_t(value)) : Number(uint64_t(value));
  }
  // A real that keeps its decimal point in text even if its value is an integer.
  [[nodiscard]] static Number from_real(double value, bool has_decimal_point) {
    Number number(value);
    if (has_decimal_point) number.kind_ = Kind::real_with_point;
    return number;
  }
  // Decimal or hexadecimal text, `nan` or `inf`, with an optional sign.
  static std::optional<Number> parse(std::string_view text);

  [[nodiscard]] bool is_integer() const {
    return kind_ == Kind::non_negative || kind_ == Kind::negative;
  }
  [[nodiscard]] bool has_decimal_point() const { return kind_ == Kind::real_with_point; }
  // Only for is_integer().
  [[nodiscard]] Int128 get_integer() const {
    return kind_ == Kind::negative ? Int128(int64_t(bits_)) : Int128(bits_);
  }
  [[nodiscard]] double to_double() const {
    if (!is_integer()) return std::bit_cast<double>(bits_);
    return kind_ == Kind::negative ? double(int64_t(bits_)) : double(bits_);
  }
  // Returns the integer of equal value, if there is one in the range of long and ulong.
  [[nodiscard]] std::optional<Int128> try_to_integer() const {
    if (is_integer()) return get_integer();
    const double real = to_double();
    if (!(real >= -0x1p63 && real < 0x1p64) || real != std::trunc(real)) return std::nullopt;
    return real < 0 ? Int128(int64_t(real)) : Int128(uint64_t(real));
  }
  // Throws an InputError unless the value is an integer in [minimum, maximum].
  uint64_t to_integer_in_range(uint64_t minimum, uint64_t maximum) const;
  // Throws an InputError unless the value is finite and above 0.
  [[nodiscard]] double to_positive_double() const;
  [[nodiscard]] std::string to_string() const;

  // Converts by value. Reals round; a fraction or an overflow throws an InputError.
  template <class T>
  T as() const {
    if constexpr (is_real<T>) {
      const T result = is_integer() && !std::is_same_v<T, Half>
                           ? T(static_cast<long double>(get_integer()))
                           : T(to_double());
      if (std::isinf(double(result)) && !std::isinf(to_double()))
        throw_conversion_error(true, sizeof(T), true);
      return result;
    } else {
      const auto result = try_to_integer();
      if (!result || *result != Int128(T(*result)))
        throw_conversion_error(false, sizeof(T), std::is_signed_v<T>);
      return T(*result);
    }
  }

 private:
  enum class Kind : uint64_t { non_negative, negative, real, real_with_point };

  [[noreturn]] static void throw_overflow_error();
  [[noreturn]] void throw_conversion_error(bool is_real_type, size_t bytes, bool is_signed) const;

  uint64_t bits_ = 0;
  Kind kind_ = Kind::non_negative;
};

// Writes a number as one scalar, converted by value.
void store_scalar(Number number, Scalar scalar, std::byte* destination);

// The value of a parameter or an expression.
using Value = std::variant<Number, std::string>;
using Params = std::map<std::string, Value, std::less<>>;

[[nodiscard]] std::string format_value(const Value& value);

}  // namespace clbench
