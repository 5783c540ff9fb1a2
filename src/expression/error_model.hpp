// Bounds the difference between a formula's value on the host and in a correct kernel.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/functions.hpp"

namespace clbench {

struct BoundedNumber {
  Number value;
  double error = 0;  // absolute; infinity if a kernel may compute any value
  // No operation had to round. `error` still covers other orders of evaluation, but a tie in a
  // comparison or in floor() is a true tie.
  bool is_exact = true;
};

// A real whose exactness does not matter. Unlike a BoundedNumber, it fits two registers.
struct BoundedReal {
  double value = 0;
  double error = 0;
};

// The error of a BoundedReal that only the rules for a BoundedNumber can compute.
constexpr double unknown_error = std::numeric_limits<double>::quiet_NaN();

// A sum of terms so far.
struct SumState {
  double total = 0;
  double magnitude = 0;  // the sum of the terms' absolute values
  double error = 0;      // of the terms alone
  // Rounding errors can share a sign, as with equal terms or terms far below the total. The drift
  // of a sequential sum in the kernel's precision measures that bias.
  double double_drift = 0;
  double max_relative_drift = 0;
  double max_partial_total = 0;  // in magnitude
  uint64_t term_count = 0;
  float float_total = 0;
};

// How one operator or function propagates errors.
struct ErrorRule;
// `name` is one that find_function() knows.
[[nodiscard]] const ErrorRule& get_error_rule(std::string_view name);
// Whether integer operands always give an exact integer.
[[nodiscard]] bool preserves_integers(const ErrorRule& rule);

// Whether the result is a real if an operand is, and varies continuously with the operands.
[[nodiscard]] bool is_real_arithmetic(const ErrorRule& rule);
// Whether it is `/`, a power or a mathematical function.
[[nodiscard]] bool is_continuous(const ErrorRule& rule);
// Whether real operands give an integer too, as with floor() and comparisons.
[[nodiscard]] bool gives_integers(const ErrorRule& rule);

class ErrorModel {
 public:
  struct Options {
    Scalar output = Scalar::f32;      // the type that stores the result
    Scalar arithmetic = Scalar::f32;  // f32 or f64
    bool includes_rounding = true;    // false: only flushed subnormals cause errors
    bool may_flush = false;
  };
  explicit ErrorModel(const Options& options);

  [[nodiscard]] std::string get_cache_key() const;

  // A kernel may hold a constant in its own precision.
  [[nodiscard]] BoundedNumber bound_constant(Number value) const;
  [[nodiscard]] BoundedNumber bound_input(Number value) const {
    const double error = get_input_error(value.to_double());
    return {value, error, error == 0};
  }
  [[nodiscard]] double get_input_error(double value) const {
    return std::abs(value) < flush_threshold_ ? std::abs(value) : 0;
  }
  // Throws an InputError if `function` does. A unary function takes `a` twice.
  [[nodiscard]] BoundedNumber apply(const Function& function, const ErrorRule& rule,
                                    const BoundedNumber& a, const BoundedNumber& b) const;
  // A faster apply() for a `rule` of is_continuous(). Returns unknown_error at poles, near
  // underflow and overflow, and for large errors, where only apply() has the answer.
  [[nodiscard]] BoundedReal apply_real(const Function& function, const ErrorRule& rule,
                                       BoundedReal a, BoundedReal b) const;
  // The same for a + b and a * b.
  [[nodiscard]] BoundedReal add_reals(BoundedReal a, BoundedReal b) const {
    return round_real(a.value + b.value, get_addition_error(a, b), 0);
  }
  [[nodiscard]] BoundedReal multiply_reals(BoundedReal a, BoundedReal b) const {
    return round_real(a.value * b.value, get_multiplication_error(a, b), 0.5);
  }
  [[nodiscard]] BoundedReal to_real(const BoundedNumber& number) const {
    return {number.value.to_double(), get_operand_error(number)};
  }
  [[nodiscard]] bool has_floating_output() const { return is_floating(options_.output); }
  // Returns the allowed difference between a kernel's stored result and the stored `result.value`.
  [[nodiscard]] double get_output_bound(const BoundedNumber& result) const;

  // Whether a kernel may find `condition` true where the host finds it false, or the reverse.
  [[nodiscard]] static bool is_ambiguous(const BoundedNumber& condition);
  // Whether every correct kernel finds `a` and `b` unequal, and in the same order as the host.
  [[nodiscard]] static bool are_distinct(BoundedReal a, BoundedReal b);
  // Returns `result` with an error that also covers `alternative`.
  [[nodiscard]] static BoundedNumber include_alternative(const BoundedNumber& result,
                                                         const BoundedNumber& alternative);

  void add_term(SumState& sum, BoundedReal term) const {
    const double previous = sum.total;
    sum.total = previous + term.value;
    sum.magnitude += std::abs(term.value);
    sum.error += term.error;
    if (options_.arithmetic == Scalar::f32) {
      sum.float_total += float(term.value);
    } else {  // Knuth's TwoSum
      const double added = sum.total - previous;
      sum.double_drift += (previous - (sum.total - added)) + (term.value - added);
    }
    // A kernel may sum blocks of any length, so every prefix counts.
    constexpr uint64_t drift_interval = 32;
    if (++sum.term_count % drift_interval == 0) {
      sum.max_relative_drift = get_relative_drift(sum);
      sum.max_partial_total = std::max(sum.max_partial_total, std::abs(sum.total));
    }
  }
  // Bounds `sum` in any order of its terms. `value` is its total, and `is_exact` is true if all
  // terms were exact.
  [[nodiscard]] BoundedNumber bound_sum(const SumState& sum, Number value, bool is_exact) const;
  // Whether a kernel adds integers without rounding, if their absolute values sum to `magnitude`.
  [[nodiscard]] bool is_integer_sum_exact(double magnitude) const {
    return !has_floating_output() || magnitude <= max_exact_integer_;
  }

  // A sum whose total stays an exact integer while its terms are integers.
  class Sum {
   public:
    explicit Sum(const ErrorModel& model) : model_(model) {}
    void add(const BoundedNumber& term);
    [[nodiscard]] BoundedNumber get_total() const {
      return model_.bound_sum(state_, total_, is_exact_);
    }

   private:
    const ErrorModel& model_;
    SumState state_;
    Number total_;
    bool is_exact_ = true;
  };

 private:
  // The operands' magnitudes, not the result's, bound a chain of additions in any order.
  [[nodiscard]] double get_addition_error(BoundedReal a, BoundedReal b) const {
    return a.error + b.error + unit_roundoff_ * (std::abs(a.value) + std::abs(b.value));
  }
  [[nodiscard]] double get_multiplication_error(BoundedReal a, BoundedReal b) const {
    const double x = std::abs(a.value);
    const double y = std::abs(b.value);
    return a.error * y + b.error * (x + a.error) + unit_roundoff_ * x * y;
  }
  // Has no branches, so that a loop over it is vectorized.
  [[nodiscard]] BoundedReal round_real(double value, double error, double ulp_count) const {
    const double size = std::abs(value);
    const double total_error = error + 2 * ulp_count * unit_roundoff_ * size;
    const double underflow_size = size < 2 * smallest_normal_ ? size : 0;
    // 0 * infinity is NaN.
    return {value, total_error + 0 * total_error + (underflow_size > 0 ? unknown_error : 0)};
  }
  [[nodiscard]] double get_relative_drift(const SumState& sum) const;
  [[nodiscard]] double get_operand_error(const BoundedNumber& operand) const;
  [[nodiscard]] double get_arithmetic_error(const ErrorRule& rule, BoundedReal a,
                                            BoundedReal b) const;
  [[nodiscard]] BoundedNumber add_rounding(BoundedNumber result, double ulp_count) const;
  [[nodiscard]] BoundedNumber apply_continuous(const Function& function, const ErrorRule& rule,
                                               const BoundedNumber& a, const BoundedNumber& b,
                                               Number value) const;
  [[nodiscard]] BoundedNumber apply_rounded_quotient(const Function& function,
                                                     const BoundedNumber& a, const BoundedNumber& b,
                                                     Number value) const;
  [[nodiscard]] BoundedNumber apply_remainder(const BoundedNumber& a, const BoundedNumber& b,
                                              Number value) const;

  Options options_;
  double unit_roundoff_;
  double max_exact_integer_;
  double max_finite_;
  double smallest_normal_;
  double smallest_subnormal_;
  double flush_threshold_;  // 0 unless the kernel may flush
  double output_epsilon_;
  double output_subnormal_;
  double output_overflow_;  // the smallest magnitude that is stored as infinity
};

}  // namespace clbench
