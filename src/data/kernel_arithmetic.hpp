#pragma once

#include <map>

#include "data/type.hpp"

namespace clbench {

// The properties of a built kernel that its expected values depend on.
struct KernelArithmetic {
  bool flushes_float = false;  // subnormal operands and results may become zero
  bool flushes_double = false;
  // For each float or half argument that its type cannot hold exactly: the value in the suite, and
  // the value that the kernel receives.
  std::map<double, double> rounded_arguments;

  [[nodiscard]] bool may_flush(Scalar scalar) const {
    return (scalar == Scalar::f32 && flushes_float) || (scalar == Scalar::f64 && flushes_double);
  }
  bool operator==(const KernelArithmetic&) const = default;
};

}  // namespace clbench
