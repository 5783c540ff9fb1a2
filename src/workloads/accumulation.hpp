// What `reduce` and `scan` share: how they accumulate, their inputs, and their error bounds.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "workloads/workload.hpp"

namespace clbench {

// Floats accumulate in double where the device has it, and integers in 32 bits or more, unsigned.
Scalar select_accumulator(Scalar scalar, const DeviceInfo& device);

// Bounds on the relative error of n operations in `accumulator`. The bound for a sum is relative to
// the sum of the terms' magnitudes; no kernel has a longer chain of additions than it allows.
double get_sum_error_bound(size_t n, Scalar accumulator);
double get_product_error_bound(size_t n, Scalar accumulator);

LazyArray make_random_terms(RandomStream stream, Scalar scalar, size_t n);
// Odd integers, or reals near 1 and -1, so that the product neither underflows nor overflows.
LazyArray make_random_factors(RandomStream stream, Scalar scalar, size_t n);
// Up to max_small_integers values from 1 to 3. Their sum is exact in any order, so a single dropped
// term is detected.
Buffer make_small_integer_buffer(const WorkloadRequest& request, const std::string& name, Type type,
                                 size_t n);
constexpr size_t max_small_integers = size_t{1} << 20U;

// Neumaier's compensated summation.
class CompensatedSum {
 public:
  void add(long double term) {
    const long double sum = sum_ + term;
    compensation_ += std::abs(sum_) >= std::abs(term) ? (sum_ - sum) + term : (term - sum) + sum_;
    sum_ = sum;
  }
  long double get_value() const { return std::isfinite(sum_) ? sum_ + compensation_ : sum_; }

 private:
  long double sum_ = 0;
  long double compensation_ = 0;
};

// Calls visitor(T{}) for the types of get_number_type_names().
template <class Visitor>
void visit_number_type(Scalar scalar, Visitor visitor) {
  visit_scalar_type(scalar, [&]<class T>(T zero) {
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) visitor(zero);
  });
}

template <class T>
T add_wrapping(T a, T b) {
  if constexpr (is_real<T>) return a + b;
  return T(uint64_t(a) + uint64_t(b));
}
template <class T>
T multiply_wrapping(T a, T b) {
  if constexpr (is_real<T>) return a * b;
  return T(uint64_t(a) * uint64_t(b));
}

}  // namespace clbench
