#include "plan/kernel_arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <variant>

#include "data/kernel_arithmetic.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// The values that the kernels receive for each real number in the suite.
using ReceivedValues = std::map<double, std::set<double>>;

std::optional<Type> find_parameter_type(const Launch& launch, const KernelInfo* kernel,
                                        size_t index) {
  if (!kernel) return std::nullopt;
  const auto& parameters = kernel->parameters;
  if (!launch.arg_names.empty()) {
    index = std::ranges::find(parameters, launch.arg_names[index], &KernelParameter::name) -
            parameters.begin();
  }
  return index < parameters.size() ? Type::find(parameters[index].element) : std::nullopt;
}

void collect_launch_arguments(const Launch& launch, const BuildInfo& build,
                              ReceivedValues& received) {
  for (const auto& [index, argument] : std::views::enumerate(launch.args)) {
    const auto* numbers = std::get_if<NumberArgument>(&argument);
    if (!numbers) continue;
    const std::optional<Type> type =
        numbers->type ? numbers->type
                      : find_parameter_type(launch, build.find_kernel(launch.kernel), index);
    if (!type) continue;
    for (const Number number : numbers->values) {
      const double value = number.to_double();
      if (number.is_integer() || !std::isfinite(value)) continue;
      received[value].insert(visit_scalar_type(type->scalar, [&]<class T>(T) {
        if constexpr (is_real<T>) return double(T(value));
        return value;
      }));
    }
  }
}

void collect_received_values(const Steps& steps, const BuildInfo& build, ReceivedValues& received) {
  for (const Step& step : steps) {
    if (const auto* launch = std::get_if<Launch>(&step))
      collect_launch_arguments(*launch, build, received);
    if (const auto* deferred = std::get_if<DeferredStep>(&step))
      collect_received_values(deferred->preview, build, received);
    const auto* loop = std::get_if<Loop>(&step);
    if (loop && loop->iteration_count > 0)
      collect_received_values(loop->make_body(0), build, received);
  }
}

bool allows_flushing(const std::string& build_options) {
  return std::ranges::any_of(split_whitespace(build_options), [](const std::string& option) {
    return contains(
        {"-cl-denorms-are-zero", "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations"}, option);
  });
}

}  // namespace

KernelArithmetic find_kernel_arithmetic(const Plan& plan, const BuildInfo& build,
                                        const DeviceInfo& device) {
  const bool has_flush_option = allows_flushing(plan.program.options);
  KernelArithmetic arithmetic{.flushes_float = has_flush_option || !device.float_subnormals,
                              .flushes_double = has_flush_option};
  if (!plan.replan_buffers) return arithmetic;
  ReceivedValues received;
  collect_received_values(plan.steps, build, received);
  for (const auto& [value, rounded] : received) {
    // A number that is passed in two precisions has no single rounded value.
    if (rounded.size() == 1 && *rounded.begin() != value)
      arithmetic.rounded_arguments.emplace(value, *rounded.begin());
  }
  return arithmetic;
}

}  // namespace clbench
