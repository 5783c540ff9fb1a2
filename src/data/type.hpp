// The element types of buffers and arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/text.hpp"

namespace clbench {

// `extended` is the host's long double. It only holds the expected values of double outputs.
enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64, extended };

class Half {
 public:
  Half() = default;
  explicit Half(double value);
  operator double() const;  // NOLINT(google-explicit-constructor): widening is exact

 private:
  uint16_t bits_ = 0;
};

template <class T>
constexpr bool is_real = !std::is_integral_v<T>;

// Calls visitor(T{}) with the host type of a scalar.
template <class Visitor>
decltype(auto) visit_scalar_type(Scalar scalar, Visitor&& visitor) {
  switch (scalar) {
    case Scalar::i8: return visitor(int8_t{});
    case Scalar::u8: return visitor(uint8_t{});
    case Scalar::i16: return visitor(int16_t{});
    case Scalar::u16: return visitor(uint16_t{});
    case Scalar::i32: return visitor(int32_t{});
    case Scalar::u32: return visitor(uint32_t{});
    case Scalar::i64: return visitor(int64_t{});
    case Scalar::u64: return visitor(uint64_t{});
    case Scalar::f16: return visitor(Half{});
    case Scalar::f32: return visitor(0.0F);
    case Scalar::f64: return visitor(0.0);
    case Scalar::extended: return visitor(0.0L);
  }
  std::unreachable();
}

[[nodiscard]] size_t get_scalar_size(Scalar scalar);
[[nodiscard]] std::string get_name(Scalar scalar);
[[nodiscard]] constexpr bool is_floating(Scalar scalar) {
  return scalar == Scalar::f16 || scalar == Scalar::f32 || scalar == Scalar::f64 ||
         scalar == Scalar::extended;
}
[[nodiscard]] bool is_signed(Scalar scalar);
// `bytes` is 1, 2, 4 or 8.
[[nodiscard]] Scalar get_integer_scalar(size_t bytes, bool is_signed);
// Returns the wider type in which the expected values of a float or double output are computed, and
// any other `scalar` unchanged.
[[nodiscard]] Scalar get_reference_scalar(Scalar scalar);

// How a floating-point type stores numbers.
struct FloatFormat {
  int digits;        // significant bits
  int min_exponent;  // the smallest normal number is 2^min_exponent
  int max_exponent;  // 2^max_exponent overflows

  [[nodiscard]] double get_smallest_subnormal() const;
  // Returns the smallest magnitude that rounds to infinity, which for double is infinity itself.
  [[nodiscard]] double get_overflow_threshold() const;
};
[[nodiscard]] FloatFormat get_float_format(Scalar scalar);

struct Type {
  Scalar scalar = Scalar::f32;
  size_t width = 1;  // components of an element
  bool is_complex = false;

  static std::optional<Type> find(std::string_view name);
  static Type parse(std::string_view name);  // throws an InputError
  [[nodiscard]] static const StringList& get_names();

  [[nodiscard]] std::string get_name() const;
  // A 3-vector takes four scalars in device memory.
  [[nodiscard]] size_t get_slot_count() const { return width == 3 ? 4 : width; }
  [[nodiscard]] size_t get_byte_size() const { return get_slot_count() * get_scalar_size(scalar); }
  bool operator==(const Type&) const = default;
};

}  // namespace clbench
