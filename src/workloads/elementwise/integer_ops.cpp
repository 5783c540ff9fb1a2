#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "workloads/elementwise/op.hpp"

namespace clbench {
namespace {

struct Integers {
  using Sample = int;
  template <class S>
  using Of = S;
  template <class S>
  static constexpr bool has = std::is_integral_v<S>;
};

template <class Function>
Op make_integer_op(const char* name, const char* expression, Function host_code,
                   OpOptions options = {}) {
  return make_op<Integers>(name, expression, host_code, options);
}

// Unsigned arithmetic wraps.
template <class T>
auto to_unsigned(T a) {
  return std::conditional_t<(sizeof(T) > 4), uint64_t, uint32_t>(a);
}

template <class T>
T integer_divide(T a, T b) {
  if (b == 0) return 0;
  return std::is_signed_v<T> && b == T(-1) ? T(-to_unsigned(a)) : T(a / b);
}

template <class T>
T integer_remainder(T a, T b) {
  if (b == 0) return a;
  return std::is_signed_v<T> && b == T(-1) ? T(0) : T(a % b);
}

template <class T>
T compute_integer_power(T a, T b) {
  if (b == 0) return 1;
  if (std::cmp_less(+b, 0))
    return b % 2 == 0 ? T(to_unsigned(integer_divide(T(1), a)) * to_unsigned(a))
                      : integer_divide(T(1), a);
  const auto root = to_unsigned(compute_integer_power(a, T(b / 2)));
  return T(root * root * (b % 2 == 0 ? 1 : to_unsigned(a)));
}

}  // namespace

const std::vector<Op>& get_integer_ops() {
  static const std::vector<Op> ops = append_predicate_ops<Integers>({
      make_integer_op("neg", "integer_neg(a)", [](auto a) { return -to_unsigned(a); }),
      make_integer_op("abs", "integer_abs(a)",
                      [](auto a) { return a > 0 ? to_unsigned(a) : -to_unsigned(a); }),
      make_integer_op("add", "WRAPPING_OP(a, +, b)",
                      [](auto a, auto b) { return to_unsigned(a) + to_unsigned(b); }),
      make_integer_op("sub", "WRAPPING_OP(a, -, b)",
                      [](auto a, auto b) { return to_unsigned(a) - to_unsigned(b); }),
      make_integer_op("mul", "WRAPPING_OP(a, *, b)",
                      [](auto a, auto b) { return to_unsigned(a) * to_unsigned(b); }),
      make_integer_op("div", "integer_divide(a, b)",
                      [](auto a, auto b) { return integer_divide(a, b); },
                      {.b = Range{-100, 100}, .packed = "divide_packed_bytes(a, b, false)"}),
      make_integer_op("mod", "integer_remainder(a, b)",
                      [](auto a, auto b) { return integer_remainder(a, b); },
                      {.b = Range{-100, 100}, .packed = "divide_packed_bytes(a, b, true)"}),
      make_integer_op("pow", "integer_pow(a, b)",
                      [](auto a, auto b) { return compute_integer_power(a, b); },
                      {.b = Range{-2, 16}}),
      make_integer_op("recip", "integer_abs(a) == I(1) ? a : I(0)",
                      [](auto a) { return integer_divide(decltype(a)(1), a); },
                      {.a = Range{-3, 4}}),
      make_integer_op(
          "mul_add", "WRAPPING_OP(WRAPPING_OP(a, *, b), +, c)",
          [](auto a, auto b, auto c) { return to_unsigned(a) * to_unsigned(b) + to_unsigned(c); }),
      make_integer_op("min", "a < b ? a : b", [](auto a, auto b) { return std::min(a, b); }),
      make_integer_op("max", "a > b ? a : b", [](auto a, auto b) { return std::max(a, b); }),
      make_integer_op("and", "a & b", [](auto a, auto b) { return a & b; }),
      make_integer_op("or", "a | b", [](auto a, auto b) { return a | b; }),
      make_integer_op("xor", "a ^ b", [](auto a, auto b) { return a ^ b; }),
      make_integer_op("not", "~a", [](auto a) { return ~a; }),
  });
  return ops;
}

}  // namespace clbench
