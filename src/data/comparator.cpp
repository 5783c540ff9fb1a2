#include "data/comparator.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/type.hpp"
#include "data/unordered_matching.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

using Rule = Tolerance::Rule;
constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
uint64_t get_bit_pattern(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, std::min(sizeof value, sizeof bits));
  return bits;
}

struct ElementResult {
  bool matches;
  double error;
  double allowed_error = 0;
};

// Compares one output value with the expected value at `position`.
template <class Actual, class Expected>
class ElementComparator {
 public:
  // Wide enough for the difference of any two values.
  using Real = std::conditional_t<(sizeof(Actual) >= 8), long double, double>;

  ElementComparator(Scalar scalar, const ExpectedOutput& expected)
      : expected_(expected),
        tolerance_(expected.tolerance),
        expected_values_(expected.values->as<Expected>()),
        epsilon_(std::ldexp(Real(1), 1 - get_float_format(scalar).digits)),
        smallest_normal_(std::ldexp(Real(1), get_float_format(scalar).min_exponent)),
        overflow_(std::ldexp(Real(1), get_float_format(scalar).max_exponent)) {}

  ElementResult operator()(Actual actual, size_t position) const {
    if constexpr (std::is_same_v<Actual, Expected>) {
      if (get_bit_pattern(actual) == get_bit_pattern(expected_values_[position])) return {true, 0};
    }
    const double error_bound = expected_.absolute_error_bounds
                                   ? expected_.absolute_error_bounds->at(position).to_double()
                                   : 0;
    const DontCareMask dont_care = expected_.dont_care_masks
                                       ? expected_.dont_care_masks->as<DontCareMask>()[position]
                                       : DontCareMask::none;
    // The non-zero error shows the test for vacuous checks that the value differs.
    if (error_bound == infinity && tolerance_.rule == Rule::formula)
      return {true, std::numeric_limits<double>::min()};
    if (error_bound == infinity || dont_care == DontCareMask::all) return {true, 0};
    const auto expected_value = Real(expected_values_[position]);
    const auto value = dont_care == DontCareMask::sign ? std::copysign(Real(actual), expected_value)
                                                       : Real(actual);
    if (tolerance_.rule == Rule::bits) return {false, compute_difference(value, expected_value)};
    if (value == expected_value) {
      return {!tolerance_.signed_zeros || std::signbit(value) == std::signbit(expected_value), 0};
    }
    if (std::isnan(expected_value) && std::isnan(value)) return {true, 0};
    if (!std::isfinite(expected_value) || std::isnan(value)) return {false, infinity};
    if (tolerance_.may_flush && value == 0 && std::abs(expected_value) < smallest_normal_)
      return {true, 0};
    return check_tolerance(compute_error(value, expected_value), position, error_bound);
  }

  [[nodiscard]] bool may_both_flush(Actual actual, size_t position) const {
    return tolerance_.may_flush && std::abs(Real(actual)) < smallest_normal_ &&
           std::abs(Real(expected_values_[position])) < smallest_normal_;
  }

 private:
  static double compute_difference(Real a, Real b) {
    return std::isnan(a - b) ? infinity : double(std::abs(a - b));
  }

  Real compute_error(Real value, Real expected_value) const {
    // If Expected is the wider type, an infinite output stands for any value that overflows Actual.
    if (!std::is_same_v<Actual, Expected> && std::isinf(value)) {
      return std::max(Real(0), overflow_ - (value > 0 ? expected_value : -expected_value));
    }
    return std::abs(value - expected_value);
  }

  Real compute_ulp(size_t position) const {
    if constexpr (!is_real<Actual>) return 1;
    Real size = std::abs(Real(expected_values_[position]));
    if (tolerance_.of_larger_component && std::isfinite(Real(expected_values_[position ^ 1U]))) {
      size = std::max(size, std::abs(Real(expected_values_[position ^ 1U])));
      if (size >= overflow_ && std::abs(Real(expected_values_[position])) < size)
        return size * epsilon_;
    }
    const auto clamped = double(std::clamp(size, smallest_normal_, overflow_ / 2));
    constexpr uint64_t exponent_bits = 0x7FFULL << 52U;
    return Real(std::bit_cast<double>(std::bit_cast<uint64_t>(clamped) & exponent_bits)) * epsilon_;
  }

  ElementResult check_tolerance(Real error, size_t position, double error_bound) const {
    const Real size = std::abs(Real(expected_values_[position]));
    if (tolerance_.rule == Rule::ulp) {
      const Real unit = compute_ulp(position);
      const Real allowed = tolerance_.ulp * unit + error_bound;
      return {error <= allowed, double(error / unit), double(allowed)};
    }
    Real allowed = tolerance_.abs + tolerance_.rel * size + error_bound;
    if (tolerance_.rule == Rule::relative_with_floor) {
      // The expected value may itself have been flushed.
      allowed +=
          std::max<Real>(expected_.absolute_floor, tolerance_.may_flush ? smallest_normal_ : 0);
    }
    return {error <= allowed, double(error), double(allowed)};
  }

  const ExpectedOutput& expected_;
  Tolerance tolerance_;
  std::span<const Expected> expected_values_;
  Real epsilon_;
  Real smallest_normal_;
  Real overflow_;
};

template <class Actual, class Expected>
VerificationStats compare_chunk(const Array& actual, const ExpectedOutput& expected,
                                std::optional<uint64_t> poison, size_t begin, size_t end) {
  const ElementComparator<Actual, Expected> comparator(actual.scalar(), expected);
  const auto values = actual.as<Actual>();
  const uint64_t* indexes = expected.indexes ? expected.indexes->as<uint64_t>().data() : nullptr;
  const uint64_t poison_value = poison.value_or(0);
  VerificationStats stats;
  for (size_t position = begin; position < end; ++position) {
    const size_t index = indexes ? indexes[position] : position;
    const ElementResult result = comparator(values[index], position);
    const bool is_poison = poison && get_bit_pattern(values[index]) == poison_value;
    if (result.error > stats.worst_error && !is_poison) stats.worst_error = result.error;
    if (result.matches) {
      stats.poison_accepted |= is_poison;
      continue;
    }
    stats.unwritten_count += is_poison ? 1 : 0;
    if (stats.mismatch_count++ < max_reported_mismatches) {
      stats.first_mismatches.push_back(
          {index, is_poison ? "nothing" : actual.format_element(index),
           expected.values->format_element(position),
           std::min(result.allowed_error, std::numeric_limits<double>::max())});
    }
  }
  return stats;
}

using ChunkComparator = VerificationStats (*)(const Array&, const ExpectedOutput&,
                                              std::optional<uint64_t>, size_t, size_t);

ChunkComparator select_chunk_comparator(Scalar actual, Scalar expected) {
  if (actual == Scalar::f32 && expected == Scalar::f64) return compare_chunk<float, double>;
  if (actual == Scalar::f64 && expected == Scalar::extended)
    return compare_chunk<double, long double>;
  return visit_scalar_type(actual, [&]<class T>(T) -> ChunkComparator {
    if constexpr (!std::is_same_v<T, long double>) {
      if (actual == expected) return compare_chunk<T, T>;
    }
    throw std::invalid_argument(fmt::format("cannot compare {} outputs with {} expected values",
                                            get_name(actual), get_name(expected)));
  });
}

}  // namespace

Tolerance Tolerance::get_default(Scalar scalar) {
  if (!is_floating(scalar)) return {};
  const double float_or_double_limit = scalar == Scalar::f32 ? 1e-5 : 1e-12;
  return {.rule = Rule::relative_with_floor,
          .rel = scalar == Scalar::f16 ? 4e-3 : float_or_double_limit};
}

std::string Tolerance::get_error_unit() const {
  if (rule == Rule::ulp) return "ULP";
  return rule == Rule::median_relative ? "relative" : "absolute";
}

std::string Tolerance::describe_default(const std::string& buffer_name) const {
  if (rule != Rule::formula && rule != Rule::relative_with_floor) return "";
  const std::string origin =
      rule == Rule::formula ? "derived from the rounding errors of the formula"
                            : fmt::format("{:g} * |expected| plus a floor for cancellation", rel);
  return fmt::format(
      R"(the allowed error is {0}; to change it, give '{1}' a "tolerance", or in exec use )"
      "--tolerance {1}=rel:R,abs:A",
      origin, buffer_name);
}

VerificationStats compare_values(const Array& actual, const ExpectedOutput& expected,
                                 std::optional<uint64_t> poison) {
  if (expected.unordered_width > 0)
    return compare_values(actual, pair_with_output(actual, expected), poison);
  const size_t size = expected.values->size();
  const auto compare = select_chunk_comparator(actual.scalar(), expected.values->scalar());
  std::vector<VerificationStats> chunks(ceil_div(size, default_chunk_size));
  parallel_for(size, [&](size_t begin, size_t end) {
    chunks[begin / default_chunk_size] = compare(actual, expected, poison, begin, end);
  });
  VerificationStats total{.compared_count = size};
  for (const VerificationStats& chunk : chunks) {
    total.mismatch_count += chunk.mismatch_count;
    total.unwritten_count += chunk.unwritten_count;
    // JSON has no infinity.
    total.worst_error =
        std::clamp(chunk.worst_error, total.worst_error, std::numeric_limits<double>::max());
    total.poison_accepted |= chunk.poison_accepted;
    for (const Mismatch& mismatch : chunk.first_mismatches) {
      if (total.first_mismatches.size() < max_reported_mismatches)
        total.first_mismatches.push_back(mismatch);
    }
  }
  return total;
}

std::vector<uint64_t> find_mismatch_indexes(const Array& actual, const ExpectedOutput& expected) {
  const auto compare = select_chunk_comparator(actual.scalar(), expected.values->scalar());
  const size_t size = expected.values->size();
  std::vector<uint64_t> indexes;
  // A chunk of this size reports all its mismatches.
  for (size_t begin = 0; begin < size; begin += max_reported_mismatches) {
    const VerificationStats stats = compare(actual, expected, std::nullopt, begin,
                                            std::min(size, begin + max_reported_mismatches));
    for (const Mismatch& mismatch : stats.first_mismatches) indexes.push_back(mismatch.index);
  }
  return indexes;
}

ExpectedOutput pair_with_output(const Array& actual, const ExpectedOutput& expected) {
  if (actual.scalar() != expected.values->scalar())
    throw std::invalid_argument("values in any order must have the scalar type of the output");
  const size_t width = expected.unordered_width;
  const std::vector<size_t> element_indexes = visit_scalar_type(actual.scalar(), [&]<class T>(T) {
    const ElementComparator<T, T> comparator(actual.scalar(), expected);
    const auto values = actual.as<T>();
    const auto matches = [&](size_t index, size_t position) {
      return comparator(values[index], position).matches;
    };
    // A flushed zero may match although the subnormals between do not.
    const auto is_near = [&](size_t index, size_t position) {
      return matches(index, position) || comparator.may_both_flush(values[index], position);
    };
    return pair_elements(actual, *expected.values, width, matches, is_near);
  });
  auto indexes = std::make_shared<Array>(Scalar::u64, expected.values->size());
  for (size_t position = 0; position < indexes->size(); ++position)
    indexes->as<uint64_t>()[position] =
        element_indexes[position / width] * width + position % width;
  ExpectedOutput paired = expected;
  paired.indexes = std::move(indexes);
  paired.unordered_width = 0;
  return paired;
}

}  // namespace clbench
