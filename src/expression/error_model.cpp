#include "expression/error_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <numbers>
#include <string>
#include <string_view>
#include <utility>

#include "data/cache_key.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/functions.hpp"

namespace clbench {

struct ErrorRule {
  enum class Kind : uint8_t {
    addition,
    multiplication,
    continuous,
    sign_change,
    selection,
    comparison,
    logical_not,
    classification,
    rounding,
    rounded_quotient,
    remainder,
    bitwise,
  };
  // f(x, y) = value, where x and y have the errors dx and dy.
  struct Point {
    double x, y, value, dx, dy;
  };

  Kind kind;
  double ulp_count = 0;  // OpenCL's limit for the built-in function
  // The other members are for Kind::continuous.
  double (*propagate)(const Point&) = nullptr;  // the first-order error of the value
  // A kernel usually scales or shifts x first, as in exp2(x * log2(e)) and exp(x - maximum).
  bool rounds_argument = false;
};

namespace {

using RuleKind = ErrorRule::Kind;
using Point = ErrorRule::Point;

constexpr double unbounded = std::numeric_limits<double>::infinity();
// Multiplies a propagated error, for second-order terms and for equivalent forms of a formula.
constexpr double safety_factor = 2;
// The error that any float or double result may have, for algorithms that differ from the formula.
constexpr double base_ulp_count = 16;

double propagate_quotient(const Point& p) {
  return (p.dx + std::abs(p.value) * p.dy) / std::abs(p.y);
}
double propagate_power(const Point& p) {
  const double exponent_part = p.dy == 0 ? 0 : std::abs(std::log(std::abs(p.x))) * p.dy;
  return std::abs(p.value) * (std::abs(p.y / p.x) * p.dx + exponent_part);
}
double propagate_unit_slope(const Point& p) { return p.dx; }
double propagate_exponential(const Point& p) { return p.value * p.dx; }
double propagate_logarithm(const Point& p) { return p.dx / p.x; }
double propagate_sine(const Point& p) { return (std::sqrt(1 - p.value * p.value) + p.dx) * p.dx; }
double propagate_arcsine(const Point& p) {
  return p.dx / std::sqrt(std::abs(1 - p.x * p.x) + p.dx);
}
double propagate_hyperbolic(const Point& p) { return (std::abs(p.value) + 1) * p.dx; }

const std::map<std::string_view, ErrorRule>& get_error_rules() {
  using enum ErrorRule::Kind;
  static const std::map<std::string_view, ErrorRule> rules{
      {"+", {addition}},
      {"-", {addition}},
      {"*", {multiplication, 0.5}},
      {"/", {continuous, 2.5, propagate_quotient}},
      {"%", {remainder}},
      {"fmod", {remainder}},
      {"^", {continuous, 16, propagate_power, true}},
      {"pow", {continuous, 16, propagate_power, true}},
      {"==", {comparison}},
      {"!=", {comparison}},
      {"<", {comparison}},
      {"<=", {comparison}},
      {">", {comparison}},
      {">=", {comparison}},
      {"!", {logical_not}},
      {"neg", {sign_change}},
      {"abs", {sign_change}},
      {"fabs", {sign_change}},
      {"min", {selection}},
      {"max", {selection}},
      {"fmin", {selection}},
      {"fmax", {selection}},
      {"floor_div", {rounded_quotient}},
      {"ceil_div", {rounded_quotient}},
      {"round_up", {rounded_quotient}},
      {"bit_and", {bitwise}},
      {"bit_or", {bitwise}},
      {"bit_xor", {bitwise}},
      {"xor", {bitwise}},
      {"~", {bitwise}},
      {"<<", {bitwise}},
      {">>", {bitwise}},
      {"#+", {addition}},
      {"#-", {addition}},
      {"#*", {multiplication, 0.5}},
      {"#&", {bitwise}},
      {"#|", {bitwise}},
      {"#xor", {bitwise}},
      {"#<<", {bitwise}},
      {"#int", {sign_change}},
      {"#uint", {sign_change}},
      {"#long", {sign_change}},
      {"#ulong", {sign_change}},
      {"#trunc", {rounding}},
      {"isnan", {classification}},
      {"isinf", {classification}},
      {"floor", {rounding}},
      {"ceil", {rounding}},
      {"round", {rounding}},
      {"rint", {rounding}},
      {"trunc", {rounding}},
      {"sqrt", {continuous, 3, [](const Point& p) { return p.dx / (2 * p.value); }}},
      {"cbrt", {continuous, 2, [](const Point& p) { return p.dx / (3 * p.value * p.value); }}},
      {"exp", {continuous, 3, propagate_exponential, true}},
      {"exp2", {continuous, 3, propagate_exponential, true}},
      {"expm1", {continuous, 3, [](const Point& p) { return (p.value + 1) * p.dx; }, true}},
      {"log", {continuous, 3, propagate_logarithm}},
      {"log2", {continuous, 3, [](const Point& p) { return std::numbers::log2e * p.dx / p.x; }}},
      {"log10", {continuous, 3, [](const Point& p) { return std::numbers::log10e * p.dx / p.x; }}},
      {"log1p", {continuous, 2, [](const Point& p) { return p.dx / (1 + p.x); }}},
      {"sin", {continuous, 4, propagate_sine}},
      {"cos", {continuous, 4, propagate_sine}},
      {"tan", {continuous, 5, [](const Point& p) { return (1 + p.value * p.value) * p.dx; }}},
      {"asin", {continuous, 4, propagate_arcsine}},
      {"acos", {continuous, 4, propagate_arcsine}},
      {"atan", {continuous, 5, [](const Point& p) { return p.dx / (1 + p.x * p.x); }}},
      {"sinh", {continuous, 4, propagate_hyperbolic, true}},
      {"cosh", {continuous, 4, propagate_exponential, true}},
      {"tanh", {continuous, 5, [](const Point& p) { return (1 - p.value * p.value) * p.dx; }}},
      {"asinh", {continuous, 4, [](const Point& p) { return p.dx / std::sqrt(1 + p.x * p.x); }}},
      {"acosh", {continuous, 4, propagate_arcsine}},
      {"atanh", {continuous, 5, [](const Point& p) { return p.dx / (1 - p.x * p.x); }}},
      {"erf", {continuous, 16, [](const Point& p) { return 1.2 * p.dx / (1 + p.x * p.x); }}},
      {"erfc",
       {continuous, 16, [](const Point& p) { return (2 * std::abs(p.x) + 1.2) * p.value * p.dx; }}},
      {"atan2",
       {continuous, 6,
        [](const Point& p) {
          return (std::abs(p.y) * p.dx + std::abs(p.x) * p.dy) / (p.x * p.x + p.y * p.y);
        }}},
      {"hypot", {continuous, 4, [](const Point& p) { return p.dx + p.dy; }}},
      {"copysign", {continuous, 0, propagate_unit_slope}},
  };
  return rules;
}

bool is_float_value(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && double(float(value)) == value;
}

// NaN and the infinities are at distance 0 from themselves, and unbounded from any other value.
double get_distance(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isnan(a - b) ? unbounded : std::abs(a - b);
}

// Returns how far a kernel's value may be from `number` where a small change has a large effect.
double get_margin(const BoundedNumber& number) {
  if (!number.value.is_integer()) return safety_factor * number.error;
  return number.is_exact ? 0 : number.error;
}

// Whether the errors are small enough for first-order propagation.
bool is_linear(const Point& point) {
  return std::isfinite(point.value) && 16 * point.dx <= std::abs(point.x) &&
         16 * point.dy <= std::abs(point.y);
}

BoundedNumber make_step_result(Number value, double error) { return {value, error, error == 0}; }

// Returns the largest change of `function` at the ends of both operands' intervals and at 0, where
// the poles are. A point outside the function's domain does not count.
double sample_error(const Function& function, const Point& point) {
  const auto get_samples = [](double center, double radius) {
    return std::array{center - radius, center + radius, std::abs(center) < radius ? 0 : center};
  };
  double error = 0;
  for (const double x : get_samples(point.x, point.dx)) {
    for (const double y : get_samples(point.y, point.dy)) {
      const double value = function.apply(x, y).to_double();
      const bool is_outside_domain = std::isnan(value) && x != 0 && y != 0;
      if (!is_outside_domain) error = std::max(error, get_distance(value, point.value));
      if (function.arity == 1) break;
    }
  }
  return error;
}

BoundedNumber apply_selection(const BoundedNumber& a, const BoundedNumber& b, Number value) {
  if (get_distance(a.value.to_double(), b.value.to_double()) <= get_margin(a) + get_margin(b)) {
    return {value, std::max(a.error, b.error), a.is_exact && b.is_exact};
  }
  const BoundedNumber& selected = value.to_double() == a.value.to_double() ? a : b;
  return {value, selected.error, selected.is_exact};
}

BoundedNumber apply_comparison(const BoundedNumber& a, const BoundedNumber& b, Number value) {
  const double margin = get_margin(a) + get_margin(b);
  if (margin == 0) return {value};
  const double distance = get_distance(a.value.to_double(), b.value.to_double());
  const bool is_true_tie = distance == 0 && a.is_exact && b.is_exact;
  return make_step_result(value, distance <= margin && !is_true_tie ? 1 : 0);
}

// `function` is a monotonic step function of x, which has the error `margin`.
BoundedNumber apply_step(const Function& function, double x, double margin, Number y,
                         Number value) {
  if (margin == 0) return {value};
  const auto get_change = [&](double operand) {
    return get_distance(function.apply(operand, y).to_double(), value.to_double());
  };
  return make_step_result(value, std::max(get_change(x - margin), get_change(x + margin)));
}

BoundedNumber apply_rounding(const Function& function, const BoundedNumber& a, Number value) {
  const double x = a.value.to_double();
  const bool is_true_tie = a.is_exact && 2 * x == std::trunc(2 * x);
  return apply_step(function, x, is_true_tie ? 0 : get_margin(a), a.value, value);
}

}  // namespace

const ErrorRule& get_error_rule(std::string_view name) { return get_error_rules().at(name); }

bool preserves_integers(const ErrorRule& rule) { return rule.kind != RuleKind::continuous; }

bool is_real_arithmetic(const ErrorRule& rule) {
  return rule.kind == RuleKind::addition || rule.kind == RuleKind::multiplication ||
         rule.kind == RuleKind::sign_change || rule.kind == RuleKind::continuous;
}

bool is_continuous(const ErrorRule& rule) { return rule.kind == RuleKind::continuous; }

bool gives_integers(const ErrorRule& rule) {
  return !is_real_arithmetic(rule) && rule.kind != RuleKind::selection &&
         rule.kind != RuleKind::remainder;
}

ErrorModel::ErrorModel(const Options& options) : options_(options) {
  const FloatFormat format = get_float_format(options.arithmetic);
  unit_roundoff_ = options.includes_rounding ? std::ldexp(1.0, -format.digits) : 0;
  max_exact_integer_ = std::ldexp(1.0, format.digits);
  max_finite_ = format.get_overflow_threshold();
  smallest_normal_ = std::ldexp(1.0, format.min_exponent);
  smallest_subnormal_ = options.includes_rounding ? format.get_smallest_subnormal() : 0;
  flush_threshold_ = options.may_flush ? smallest_normal_ : 0;
  const FloatFormat output_format = get_float_format(options.output);
  output_epsilon_ = std::ldexp(1.0, 1 - output_format.digits);
  output_subnormal_ = output_format.get_smallest_subnormal();
  output_overflow_ = output_format.get_overflow_threshold();
}

std::string ErrorModel::get_cache_key() const {
  return make_cache_key(options_.output, options_.arithmetic, options_.includes_rounding,
                        options_.may_flush);
}

BoundedNumber ErrorModel::bound_constant(Number value) const {
  const double real = value.to_double();
  if (value.is_integer() || !std::isfinite(real) || is_float_value(real)) return bound_input(value);
  return add_rounding({value, 0, false}, 0.5);
}

// Includes the conversion of a large integer to the kernel's floating-point type.
double ErrorModel::get_operand_error(const BoundedNumber& operand) const {
  if (!operand.value.is_integer()) return operand.error;
  const double size = std::abs(operand.value.to_double());
  return operand.error + (size > max_exact_integer_ ? unit_roundoff_ * size : 0);
}

// For an addition or a multiplication.
double ErrorModel::get_arithmetic_error(const ErrorRule& rule, BoundedReal a, BoundedReal b) const {
  return rule.kind == RuleKind::addition ? get_addition_error(a, b)
                                         : get_multiplication_error(a, b);
}

// `result.is_exact` says whether the operands were exact.
BoundedNumber ErrorModel::add_rounding(BoundedNumber result, double ulp_count) const {
  const double size = std::abs(result.value.to_double());
  if (!std::isfinite(size)) return result;
  result.error += 2 * ulp_count * unit_roundoff_ * size;
  result.is_exact = result.is_exact && is_float_value(size);
  // The factor covers a value that the kernel's rounding takes below the smallest normal number.
  if (size > 0 && size < smallest_normal_ * (1 + 256 * unit_roundoff_)) {
    result.error += options_.may_flush ? size : std::ceil(ulp_count) * smallest_subnormal_;
    result.is_exact = result.is_exact && !options_.may_flush;
  }
  return result;
}

BoundedNumber ErrorModel::apply(const Function& function, const ErrorRule& rule,
                                const BoundedNumber& a, const BoundedNumber& b) const {
  const Number value = function.apply(a.value, b.value);
  const bool are_integers = a.value.is_integer() && b.value.is_integer();
  if (are_integers && a.error + b.error == 0 && preserves_integers(rule)) return {value};
  const bool are_exact = a.is_exact && b.is_exact;
  switch (rule.kind) {
    case RuleKind::addition:
    case RuleKind::multiplication: {
      const double error = get_arithmetic_error(rule, {a.value.to_double(), a.error},
                                                {b.value.to_double(), b.error});
      if (!std::isfinite(error)) return apply_continuous(function, rule, a, b, value);
      if (are_integers) return {value, error, are_exact};
      return add_rounding({value, error, are_exact}, rule.ulp_count);
    }
    case RuleKind::continuous: return apply_continuous(function, rule, a, b, value);
    case RuleKind::sign_change: return {value, a.error, a.is_exact};
    case RuleKind::selection: return apply_selection(a, b, value);
    case RuleKind::comparison: return apply_comparison(a, b, value);
    case RuleKind::logical_not: return make_step_result(value, is_ambiguous(a) ? 1 : 0);
    case RuleKind::classification: return make_step_result(value, a.error == unbounded ? 1 : 0);
    case RuleKind::rounding: return apply_rounding(function, a, value);
    case RuleKind::rounded_quotient:
      return are_integers && are_exact ? BoundedNumber{value}
                                       : apply_rounded_quotient(function, a, b, value);
    case RuleKind::remainder: return apply_remainder(a, b, value);
    case RuleKind::bitwise: return make_step_result(value, are_exact ? 0 : unbounded);
  }
  std::unreachable();
}

BoundedReal ErrorModel::apply_real(const Function& function, const ErrorRule& rule, BoundedReal a,
                                   BoundedReal b) const {
  const double value = function.apply(a.value, b.value).to_double();
  const double argument_error = rule.rounds_argument ? unit_roundoff_ * std::abs(a.value) : 0;
  const Point point{a.value, b.value, value, a.error + argument_error, b.error};
  if (!is_linear(point) || std::abs(point.y) >= max_finite_) return {value, unknown_error};
  return round_real(value, point.dx + point.dy > 0 ? rule.propagate(point) : 0, rule.ulp_count);
}

BoundedNumber ErrorModel::apply_continuous(const Function& function, const ErrorRule& rule,
                                           const BoundedNumber& a, const BoundedNumber& b,
                                           Number value) const {
  if (a.error == unbounded || b.error == unbounded) return {value, unbounded, false};
  Point point{a.value.to_double(), b.value.to_double(), value.to_double(), get_operand_error(a),
              get_operand_error(b)};
  const bool are_exact = a.is_exact && b.is_exact;
  // A kernel may compute an integer quotient in floating point, as in i * (3.0f / n).
  const bool is_integer = value.is_integer() && a.value.is_integer() && b.value.is_integer();
  if (is_integer && a.error + b.error == 0 && rule.propagate != propagate_quotient) return {value};
  if (rule.rounds_argument && std::isfinite(point.x))
    point.dx += unit_roundoff_ * std::abs(point.x);
  double error = 0;
  if (point.dx + point.dy > 0) {
    error = rule.propagate && is_linear(point) ? rule.propagate(point) : unbounded;
    if (!std::isfinite(error)) {
      point.dx *= safety_factor;
      point.dy *= safety_factor;
      error = sample_error(function, point);
      // At a pole, exact operands decide.
      if (error == unbounded && are_exact) error = 0;
    }
  }
  // A divisor that overflows in the kernel gives 0, as in 1 / (1 + exp(100)).
  if (rule.propagate == propagate_quotient && std::abs(point.y) >= max_finite_ &&
      std::isfinite(point.value) && options_.includes_rounding) {
    error += std::abs(point.value);
  }
  BoundedNumber result = add_rounding({value, error, are_exact}, rule.ulp_count);
  if (is_integer) result.is_exact = are_exact;
  return result;
}

BoundedNumber ErrorModel::apply_rounded_quotient(const Function& function, const BoundedNumber& a,
                                                 const BoundedNumber& b, Number value) const {
  static const Function& divide = *find_function("/");
  static const ErrorRule& divide_rule = get_error_rule("/");
  const BoundedNumber quotient = apply(divide, divide_rule, a, b);
  if (quotient.is_exact && quotient.value.try_to_integer()) return {value};
  if (quotient.error == 0) return {value};
  return apply_step(function, a.value.to_double(),
                    safety_factor * quotient.error * std::abs(b.value.to_double()), b.value, value);
}

BoundedNumber ErrorModel::apply_remainder(const BoundedNumber& a, const BoundedNumber& b,
                                          Number value) const {
  const double x = std::abs(a.value.to_double());
  const double y = std::abs(b.value.to_double());
  const double size = std::abs(value.to_double());
  const bool are_exact = a.is_exact && b.is_exact;
  if (value.is_integer() && are_exact) return {value};
  if (std::isnan(size)) return {value, a.error == unbounded ? unbounded : 0, are_exact};
  // A kernel may compute x - y * floor(x / y).
  const double error = a.error + (x / y + 1) * b.error + unit_roundoff_ * x;
  const bool is_true_tie = are_exact && size == 0;
  if (error > 0 && !is_true_tie && std::min(size, y - size) <= safety_factor * error) {
    return {value, error + y, false};
  }
  return add_rounding({value, error, are_exact}, 0);
}

double ErrorModel::get_output_bound(const BoundedNumber& result) const {
  if (!is_floating(options_.output)) return result.is_exact ? 0 : std::floor(result.error);
  const double size = std::abs(result.value.to_double());
  if (!options_.includes_rounding || !std::isfinite(size)) return result.error;
  const double bound = safety_factor * result.error + 2 * base_ulp_count * unit_roundoff_ * size +
                       std::max(output_epsilon_ * size, output_subnormal_);
  // A result this close to overflowing may be finite or infinite.
  const double overflow_margin = safety_factor * result.error;
  return std::abs(size - output_overflow_) < overflow_margin ? unbounded : bound;
}

bool ErrorModel::is_ambiguous(const BoundedNumber& condition) {
  return !condition.is_exact && condition.error > 0 &&
         !(std::abs(condition.value.to_double()) > get_margin(condition));
}

bool ErrorModel::are_distinct(BoundedReal a, BoundedReal b) {
  return std::abs(a.value - b.value) > safety_factor * (a.error + b.error);
}

BoundedNumber ErrorModel::include_alternative(const BoundedNumber& result,
                                              const BoundedNumber& alternative) {
  const double distance = get_distance(result.value.to_double(), alternative.value.to_double());
  return {result.value, std::max(result.error, distance + alternative.error),
          distance == 0 && result.is_exact && alternative.is_exact};
}

double ErrorModel::get_relative_drift(const SumState& sum) const {
  const double drift =
      options_.arithmetic == Scalar::f32 ? sum.float_total - sum.total : sum.double_drift;
  const double ratio = std::abs(drift) / sum.magnitude;
  return std::isfinite(ratio) ? std::max(sum.max_relative_drift, ratio) : sum.max_relative_drift;
}

BoundedNumber ErrorModel::bound_sum(const SumState& sum, Number value, bool is_exact) const {
  BoundedNumber total{value, sum.error, is_exact};
  if (!std::isfinite(sum.magnitude))
    return {value, sum.error == unbounded ? unbounded : 0, is_exact};
  if (value.is_integer() && is_integer_sum_exact(sum.magnitude)) return total;
  if (options_.includes_rounding) {
    const double drift = get_relative_drift(sum);
    const auto count = double(sum.term_count);
    // Rounding errors are proportional to the partial sums, which stay small if signs are mixed.
    // The second term covers strided partial sums, which can exceed the sequential ones.
    const double root = std::sqrt(count);
    const double growth =
        std::min(root * sum.magnitude, root * sum.max_partial_total + 32 * sum.magnitude);
    // A sequential sum that is off by more than this has lost its terms, not just their last bits.
    constexpr double max_drift = 0.01;
    total.error += growth * unit_roundoff_ + std::min(drift, max_drift) * sum.magnitude +
                   std::min(count * flush_threshold_, sum.magnitude);
    total.is_exact = is_exact && (value.is_integer() || drift == 0);
  }
  return value.is_integer() ? total : add_rounding(total, 0);
}

void ErrorModel::Sum::add(const BoundedNumber& term) {
  model_.add_term(state_, {term.value.to_double(), term.error});
  total_ = total_.is_integer() && term.value.is_integer()
               ? Number::from_integer(total_.get_integer() + term.value.get_integer())
               : Number(state_.total);
  state_.total = total_.to_double();
  is_exact_ = is_exact_ && term.is_exact;
}

}  // namespace clbench
