// The expected output and the CPU baseline of an elementwise op.
#pragma once

#include <vector>

#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "workloads/elementwise/op.hpp"

namespace clbench {

ExpectedOutputSpec make_expected_op_output(const Op& op, Type type,
                                           const std::vector<LazyArray>& operands,
                                           const DeviceInfo& device, bool is_gpu_form);
Baseline make_op_baseline(const Op& op, Type type, const std::vector<LazyArray>& operands);

}  // namespace clbench
