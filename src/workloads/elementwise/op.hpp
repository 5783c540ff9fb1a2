// An elementwise op on one kind of number is one row of a table: its name, its kernel expression
// and the same as host code.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "data/comparator.hpp"
#include "data/type.hpp"
#include "support/text.hpp"

namespace clbench {

using Operands = std::array<const void*, 3>;
using HostLoop = void (*)(const Operands& in, void* out, size_t count);

struct Range {
  double low = -2;
  double high = 2;
};

// Returns which properties of one `component` of a complex `result` are unspecified.
using ComplexDouble = std::complex<double>;
using DontCareRule = DontCareMask (*)(const std::array<ComplexDouble, 3>& operands,
                                      ComplexDouble result, size_t component);

// The error limits in ULP that OpenCL gives the built-in operations of one type and profile.
struct BuiltinLimits {
  bool is_double;
  double divide;
  double sqrt;
  double exp;  // and expm1
  double log;
  double log1p;
  double sincos = 4;
  double atan2 = 6;
};

// Returns the worst-case error of a complex op whose built-in operations are at their limits.
using UlpDerivation = double (*)(const BuiltinLimits&);

struct OpOptions {
  double ulp = 0;                    // the error limit for float; 0 for an exact result
  std::optional<double> double_ulp;  // the limit for double, if it differs
  std::optional<Range> a;            // the ranges of generated operands
  std::optional<Range> b;
  bool ignores_zero_sign = false;  // the sign of a zero is not specified
  bool is_componentwise = false;   // the limit counts ULP of each component, not of the larger
  DontCareRule dont_care_rule = nullptr;
  const char* packed = nullptr;  // the GPU form for one-byte types, on words of four bytes
  double embedded_ulp = 0;       // the limit in the embedded profile, if it is higher
  UlpDerivation derive_ulp = nullptr;
};

struct Op {
  enum class Result { same, flag, component, conversion };

  std::string name;
  std::string expression;  // of a, b and c
  OpOptions options;
  size_t arity = 1;
  Result result = Result::same;
  // Returns the host implementation for a scalar type, which may be the wider reference type.
  HostLoop (*get_host_loop)(Scalar) = nullptr;
  Type target;  // of a conversion

  // Together with the operand type, the name identifies the op.
  std::string get_cache_key() const { return name; }
  Type get_result_type(Type operand) const;
  // Computes `count` results on the host, from operands of `type`.
  void apply(Type type, const Operands& in, void* out, size_t count) const;
};

const std::vector<Op>& get_integer_ops();
const std::vector<Op>& get_real_ops();
const std::vector<Op>& get_complex_ops();

// Returns the ops of the table for the kind of `type`, followed by the conversions.
std::vector<Op> get_ops(Type type);
// Converts as the op convert_TYPE does.
void convert_elements(Type from, const void* in, Type to, void* out, size_t count);
StringList get_element_type_names();

template <class Function, class T>
constexpr size_t arity_of =
    std::is_invocable_v<Function, T> ? 1 : (std::is_invocable_v<Function, T, T> ? 2 : 3);

template <class Function, class T>
auto apply_at(const Operands& in, size_t i) {
  const auto operand = [&](size_t k) { return static_cast<const T*>(in[k])[i]; };
  if constexpr (arity_of<Function, T> == 1) {
    return Function()(operand(0));
  } else if constexpr (arity_of<Function, T> == 2) {
    return Function()(operand(0), operand(1));
  } else {
    return Function()(operand(0), operand(1), operand(2));
  }
}

// C++ promotes narrow integers; the result is truncated to T.
template <class Function, class T, class Returned = decltype(apply_at<Function, T>({}, 0))>
using ResultOf =
    std::conditional_t<std::is_integral_v<T> && !std::is_same_v<Returned, bool>, T, Returned>;

template <class Function, class T>
void run_host_loop(const Operands& operands, void* out, size_t count) {
  const Operands in = operands;  // a copy, which the stores cannot alias
  using Out = ResultOf<Function, T>;
  for (size_t i = 0; i < count; ++i) static_cast<Out*>(out)[i] = Out(apply_at<Function, T>(in, i));
}

// `Kind::Of<S>` is the element with scalars of the type S, and `Kind::has<S>` whether there is one.
template <class Kind, class Function>
Op make_op(std::string name, std::string expression, Function /*host_code*/, OpOptions options) {
  using Sample = typename Kind::Sample;
  using Out = ResultOf<Function, Sample>;
  Op op{std::move(name), std::move(expression), options, arity_of<Function, Sample>};
  if (!std::is_same_v<Out, Sample>)
    op.result = std::is_same_v<Out, bool> ? Op::Result::flag : Op::Result::component;
  op.get_host_loop = [](Scalar scalar) {
    return visit_scalar_type(scalar, []<class S>(S) -> HostLoop {
      if constexpr (Kind::template has<S>)
        return run_host_loop<Function, typename Kind::template Of<S>>;
      return nullptr;
    });
  };
  return op;
}

// The comparisons and the logical ops, which integers and reals have alike.
template <class Kind>
std::vector<Op> append_predicate_ops(std::vector<Op> ops) {
  const auto add = [&](const char* name, const char* condition, auto host_code) {
    ops.push_back(make_op<Kind>(name, std::string("TO_BOOL(") + condition + ")", host_code, {}));
  };
  add("eq", "a == b", [](auto a, auto b) { return a == b; });
  add("ne", "a != b", [](auto a, auto b) { return a != b; });
  add("lt", "a < b", [](auto a, auto b) { return a < b; });
  add("le", "a <= b", [](auto a, auto b) { return a <= b; });
  add("gt", "a > b", [](auto a, auto b) { return a > b; });
  add("ge", "a >= b", [](auto a, auto b) { return a >= b; });
  add("logical_and", "(a != (IN)0) & (b != (IN)0)",
      [](auto a, auto b) { return a != 0 && b != 0; });
  add("logical_or", "(a != (IN)0) | (b != (IN)0)", [](auto a, auto b) { return a != 0 || b != 0; });
  add("logical_xor", "(a != (IN)0) ^ (b != (IN)0)",
      [](auto a, auto b) { return (a != 0) != (b != 0); });
  add("logical_not", "a == (IN)0", [](auto a) { return a == 0; });
  return ops;
}

}  // namespace clbench
