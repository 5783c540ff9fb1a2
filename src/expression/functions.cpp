#include "expression/functions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "data/number.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool are_both_integers(Number a, Number b) { return a.is_integer() && b.is_integer(); }
Number make_real_result(Number a, Number b, double value) {
  return Number::from_real(value, a.has_decimal_point() || b.has_decimal_point());
}
Number to_integer_if_exact(double value) {
  const auto integer = Number(value).try_to_integer();
  return integer ? Number::from_integer(*integer) : Number(value);
}

template <class Operator>
Number apply_arithmetic(Number a, Number b) {
  if (are_both_integers(a, b))
    return Number::from_integer(Operator()(a.get_integer(), b.get_integer()));
  return make_real_result(a, b, Operator()(a.to_double(), b.to_double()));
}

Number multiply(Number a, Number b) {
  if (!are_both_integers(a, b)) return make_real_result(a, b, a.to_double() * b.to_double());
  Int128 product = 0;
  const bool overflows = __builtin_mul_overflow(a.get_integer(), b.get_integer(), &product);
  return Number::from_integer(overflows ? Int128{1} << 64U : product);
}

Number divide(Number a, Number b) {
  if (are_both_integers(a, b) && b.get_integer() != 0 && a.get_integer() % b.get_integer() == 0) {
    return Number::from_integer(a.get_integer() / b.get_integer());
  }
  return make_real_result(a, b, a.to_double() / b.to_double());
}

Number compute_modulo(Number a, Number b) {
  const auto apply_divisor_sign = [](auto remainder, auto divisor) {
    return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
  };
  if (!are_both_integers(a, b)) {
    return make_real_result(
        a, b, apply_divisor_sign(std::fmod(a.to_double(), b.to_double()), b.to_double()));
  }
  if (b.get_integer() == 0) throw_input_error("{} % 0 is undefined", a.to_string());
  return Number::from_integer(
      apply_divisor_sign(a.get_integer() % b.get_integer(), b.get_integer()));
}

// Rounds a / b up if `direction` is 1, and down if it is -1. Integers are divided exactly.
template <int direction>
Number divide_rounded(Number a, Number b) {
  if (!are_both_integers(a, b) || b.get_integer() == 0) {
    return to_integer_if_exact(direction * std::ceil(direction * a.to_double() / b.to_double()));
  }
  const Int128 quotient = a.get_integer() / b.get_integer();
  const Int128 remainder = a.get_integer() - quotient * b.get_integer();
  const int quotient_sign = (remainder < 0) == (b.get_integer() < 0) ? 1 : -1;
  return Number::from_integer(quotient +
                              (remainder != 0 && quotient_sign == direction ? direction : 0));
}

Number compute_power(Number base, Number exponent) {
  if (!are_both_integers(base, exponent) || exponent.get_integer() < 0) {
    return make_real_result(base, exponent, std::pow(base.to_double(), exponent.to_double()));
  }
  Number result = 1;
  for (auto bits = uint64_t(exponent.get_integer()); bits > 0; bits /= 2) {
    if (bits % 2 == 1) result = multiply(result, base);
    if (bits > 1) base = multiply(base, base);
  }
  return result;
}

template <class Comparison>
Number compare(Number a, Number b) {
  if (are_both_integers(a, b)) return int(Comparison()(a.get_integer(), b.get_integer()));
  return int(Comparison()(a.as<long double>(), b.as<long double>()));
}

template <class Comparison>
Number select_extremum(Number a, Number b) {
  return std::isnan(a.to_double()) || is_true(compare<Comparison>(b, a)) ? b : a;
}

Int128 to_bitwise_operand(Number number) {
  const auto integer = number.try_to_integer();
  if (!integer) {
    throw_input_error("the operands of a bitwise operation must be integers, but one is {}",
                      number.to_string());
  }
  return *integer;
}

template <class Operator>
Number apply_bitwise(Number a, Number b) {
  return Number::from_integer(Operator()(to_bitwise_operand(a), to_bitwise_operand(b)));
}

// Any count above 64 has the effect of 64.
unsigned to_shift_count(Number number) {
  const Int128 count = to_bitwise_operand(number);
  if (count < 0) throw_input_error("the shift count {} is negative", number.to_string());
  return unsigned(std::min<Int128>(count, 64));
}

Number shift_left(Number a, Number b) {
  const unsigned count = to_shift_count(b);
  const Number halfway = multiply(Number::from_integer(to_bitwise_operand(a)), 1ULL << (count / 2));
  return multiply(halfway, 1ULL << (count - count / 2));
}

Number shift_right(Number a, Number b) {
  return Number::from_integer(to_bitwise_operand(a) >> to_shift_count(b));
}

// The result is a long with the low 64 bits of the exact one.
template <class Operator>
Number apply_wrapping_bitwise(Number a, Number b) {
  return int64_t(Operator()(uint64_t(to_bitwise_operand(a)), uint64_t(to_bitwise_operand(b))));
}

template <class Operator>
Number apply_wrapping_arithmetic(Number a, Number b) {
  if (are_both_integers(a, b)) return apply_wrapping_bitwise<Operator>(a, b);
  return make_real_result(a, b, Operator()(a.to_double(), b.to_double()));
}

template <class T>
constexpr Function wrapping_conversion{
    1, [](Number a, Number) { return a.is_integer() ? Number(T(a.get_integer())) : a; }};

Number truncate_for_cast(Number a, Number /*unused*/) {
  if (a.is_integer()) return a;
  const Number truncated = to_integer_if_exact(std::trunc(a.to_double()));
  if (!truncated.is_integer())
    throw_input_error("{} does not convert to an integer", a.to_string());
  return truncated;
}

Number negate(Number a, Number /*unused*/) {
  return a.is_integer() ? Number::from_integer(-a.get_integer())
                        : make_real_result(a, a, -a.to_double());
}
Number compute_abs(Number a, Number b) { return std::signbit(a.to_double()) ? negate(a, b) : a; }

template <double (*function)(double)>
constexpr Function unary_real_function{
    1, [](Number a, Number) { return make_real_result(a, a, function(a.to_double())); }};
template <double (*function)(double, double)>
constexpr Function binary_real_function{2, [](Number a, Number b) {
                                          return make_real_result(
                                              a, b, function(a.to_double(), b.to_double()));
                                        }};
template <double (*function)(double)>
constexpr Function rounding_function{
    1, [](Number a, Number) {
      return a.is_integer() ? a : to_integer_if_exact(function(a.to_double()));
    }};

const std::map<std::string_view, Function>& get_function_table() {
  static const std::map<std::string_view, Function> table{
      {"+", {2, apply_arithmetic<std::plus<>>}},
      {"-", {2, apply_arithmetic<std::minus<>>}},
      {"*", {2, multiply}},
      {"/", {2, divide}},
      {"%", {2, compute_modulo}},
      {"^", {2, compute_power}},
      {"==", {2, compare<std::equal_to<>>}},
      {"!=", {2, compare<std::not_equal_to<>>}},
      {"<", {2, compare<std::less<>>}},
      {"<=", {2, compare<std::less_equal<>>}},
      {">", {2, compare<std::greater<>>}},
      {">=", {2, compare<std::greater_equal<>>}},
      {"!", {1, [](Number a, Number) { return Number(int(!is_true(a))); }}},
      {"neg", {1, negate}},
      {"abs", {1, compute_abs}},
      {"fabs", {1, compute_abs}},
      {"pow", {2, compute_power}},
      {"min", {2, select_extremum<std::less<>>}},
      {"max", {2, select_extremum<std::greater<>>}},
      {"floor_div", {2, divide_rounded<-1>}},
      {"ceil_div", {2, divide_rounded<1>}},
      {"round_up", {2, [](Number a, Number b) { return multiply(divide_rounded<1>(a, b), b); }}},
      {"bit_and", {2, apply_bitwise<std::bit_and<>>}},
      {"bit_or", {2, apply_bitwise<std::bit_or<>>}},
      {"bit_xor", {2, apply_bitwise<std::bit_xor<>>}},
      {"xor", {2, apply_bitwise<std::bit_xor<>>}},
      {"~", {1, [](Number a, Number) { return Number::from_integer(~to_bitwise_operand(a)); }}},
      {"<<", {2, shift_left}},
      {">>", {2, shift_right}},
      {"#+", {2, apply_wrapping_arithmetic<std::plus<>>}},
      {"#-", {2, apply_wrapping_arithmetic<std::minus<>>}},
      {"#*", {2, apply_wrapping_arithmetic<std::multiplies<>>}},
      {"#&", {2, apply_wrapping_bitwise<std::bit_and<>>}},
      {"#|", {2, apply_wrapping_bitwise<std::bit_or<>>}},
      {"#xor", {2, apply_wrapping_bitwise<std::bit_xor<>>}},
      {"#<<", {2, apply_wrapping_bitwise<MaskedShiftLeft>}},
      {"#int", wrapping_conversion<int32_t>},
      {"#uint", wrapping_conversion<uint32_t>},
      {"#long", wrapping_conversion<int64_t>},
      {"#ulong", wrapping_conversion<uint64_t>},
      {"#trunc", {1, truncate_for_cast}},
      {"isnan", {1, [](Number a, Number) { return Number(int(std::isnan(a.to_double()))); }}},
      {"isinf", {1, [](Number a, Number) { return Number(int(std::isinf(a.to_double()))); }}},
      {"floor", rounding_function<std::floor>},
      {"ceil", rounding_function<std::ceil>},
      {"round", rounding_function<std::round>},
      {"rint", rounding_function<std::rint>},
      {"trunc", rounding_function<std::trunc>},
      {"sqrt", unary_real_function<std::sqrt>},
      {"cbrt", unary_real_function<std::cbrt>},
      {"exp", unary_real_function<std::exp>},
      {"exp2", unary_real_function<std::exp2>},
      {"expm1", unary_real_function<std::expm1>},
      {"log", unary_real_function<std::log>},
      {"log2", unary_real_function<std::log2>},
      {"log10", unary_real_function<std::log10>},
      {"log1p", unary_real_function<std::log1p>},
      {"sin", unary_real_function<std::sin>},
      {"cos", unary_real_function<std::cos>},
      {"tan", unary_real_function<std::tan>},
      {"asin", unary_real_function<std::asin>},
      {"acos", unary_real_function<std::acos>},
      {"atan", unary_real_function<std::atan>},
      {"sinh", unary_real_function<std::sinh>},
      {"cosh", unary_real_function<std::cosh>},
      {"tanh", unary_real_function<std::tanh>},
      {"asinh", unary_real_function<std::asinh>},
      {"acosh", unary_real_function<std::acosh>},
      {"atanh", unary_real_function<std::atanh>},
      {"erf", unary_real_function<std::erf>},
      {"erfc", unary_real_function<std::erfc>},
      {"atan2", binary_real_function<std::atan2>},
      {"hypot", binary_real_function<std::hypot>},
      {"fmod", binary_real_function<std::fmod>},
      {"fmin", binary_real_function<std::fmin>},
      {"fmax", binary_real_function<std::fmax>},
      {"copysign", binary_real_function<std::copysign>},
  };
  return table;
}

}  // namespace

const Function* find_function(std::string_view name) {
  const auto found = get_function_table().find(name);
  return found == get_function_table().end() ? nullptr : &found->second;
}

StringList get_function_names() {
  StringList names = split_whitespace("clamp len sum");
  for (const auto& entry : get_function_table()) {
    if (std::isalpha(entry.first[0]) != 0) names.emplace_back(entry.first);
  }
  return names;
}

}  // namespace clbench
