// Compares an output with its expected values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/array.hpp"
#include "data/type.hpp"

namespace clbench {

// NaN and the infinities match only themselves under every rule.
struct Tolerance {
  enum class Rule {
    exact,
    bits,                 // exact, down to the signs of zeros and the payloads of NaNs
    ulp,                  // within `ulp` units in the last place of the expected value
    absolute_relative,    // within abs + rel * |expected|
    median_relative,      // only in results that version 0.2.0 stored
    formula,              // within the rounding-error bounds of a formula
    relative_with_floor,  // within rel * |expected| + ExpectedOutput::absolute_floor
  };
  Rule rule = Rule::exact;
  double ulp = 0;
  double rel = 0;
  double abs = 0;
  bool signed_zeros = false;         // a zero must have the sign of an expected zero
  bool of_larger_component = false;  // of a complex number, for the unit in the last place
  bool may_flush = false;            // zero is accepted for a subnormal

  // For expected values that have no formula.
  [[nodiscard]] static Tolerance get_default(Scalar scalar);
  [[nodiscard]] static Tolerance from_ulp(double limit) {
    return {.rule = Rule::ulp, .ulp = limit};
  }
  // The unit of VerificationStats::worst_error.
  [[nodiscard]] std::string get_error_unit() const;
  // For a default rule, returns where the allowed error comes from and how to set another one.
  // Returns "" for the other rules.
  [[nodiscard]] std::string describe_default(const std::string& buffer_name) const;
};

constexpr auto get_enumerator_names(Tolerance::Rule /*tag*/) {
  return std::array{"exact", "bits", "ulp", "bound", "typical", "formula", "relative"};
}

// The part of one value that is unspecified, and so is not compared.
enum class DontCareMask : uint8_t { none, sign, all };

struct ExpectedOutput {
  ArrayPtr values;  // of the output's scalar type, or of its get_reference_scalar()
  // If present, values[k] belongs to output[indexes[k]], and other indexes are not compared.
  ArrayPtr indexes;
  // If present, an additional absolute error for each value. Infinity accepts any value.
  ArrayPtr absolute_error_bounds;
  Tolerance tolerance;
  double absolute_floor = 0;  // for Rule::relative_with_floor; see absolute_floor.hpp
  ArrayPtr dont_care_masks;   // if present, a DontCareMask for each value
  // If not 0, `values` are elements of this many scalars, which as many leading elements of the
  // output may hold in any order. Then there are no `indexes`.
  size_t unordered_width = 0;
};

constexpr size_t max_reported_mismatches = 5;

struct Mismatch {
  uint64_t index = 0;
  std::string actual;
  std::string expected;
  double allowed_error = 0;  // absolute
};

struct VerificationStats {
  uint64_t compared_count = 0;
  uint64_t mismatch_count = 0;
  uint64_t unwritten_count = 0;  // mismatches that still hold the poison
  double worst_error = 0;
  std::vector<Mismatch> first_mismatches;
  bool poison_accepted = false;  // a value that holds the poison passed
};

// `poison` is the bit pattern that `actual` held before the run. Throws std::invalid_argument if
// expected.values has an unsupported scalar type.
[[nodiscard]] VerificationStats compare_values(const Array& actual, const ExpectedOutput& expected,
                                               std::optional<uint64_t> poison);

// Returns the index of every value that compare_values() counts as a mismatch.
[[nodiscard]] std::vector<uint64_t> find_mismatch_indexes(const Array& actual,
                                                          const ExpectedOutput& expected);

// For an `expected` with an unordered_width: returns the same values with `indexes` instead, which
// pair them with `actual` so that all match if that is possible.
[[nodiscard]] ExpectedOutput pair_with_output(const Array& actual, const ExpectedOutput& expected);

}  // namespace clbench
