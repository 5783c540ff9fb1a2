#include "plan/limits.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include <fmt/core.h>

#include "data/type.hpp"
#include "plan/bind.hpp"
#include "plan/device_info.hpp"
#include "plan/driver_quirks.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// The size of long16, which is the least that a device of the full profile requires.
constexpr size_t min_base_alignment_bytes = 128;

Outcome<> check_byte_limit(const std::string& consumer, double bytes, const char* limit_name,
                           uint64_t limit) {
  if (bytes <= double(limit)) return {};
  return make_failure(Status::skipped,
                      fmt::format("{} needs {}, but {} is {}", consumer, format_bytes(bytes),
                                  limit_name, format_bytes(double(limit))));
}

Outcome<> check_local_memory(const Launch& launch, const KernelInfo& kernel,
                             const DeviceInfo& device) {
  auto bytes = double(kernel.local_bytes);
  for (const Argument& argument : launch.args) {
    if (const auto* local = std::get_if<LocalArgument>(&argument)) bytes += double(local->bytes);
  }
  return check_byte_limit("kernel " + launch.kernel, bytes, "the device's local memory",
                          device.local_memory_bytes);
}

Outcome<> check_work_group_size(const Launch& launch, const char* limit_owner, uint64_t limit) {
  double work_item_count = 1;
  for (const size_t size : launch.local) work_item_count *= double(size);
  if (work_item_count <= double(limit)) return {};
  return make_failure(
      Status::skipped,
      fmt::format(
          "kernel {}: the local size {} is over {} limit of {} work-items; use a smaller one",
          launch.kernel, format_extent(launch.local), limit_owner, limit));
}

Outcome<> check_uniform_work_groups(const Launch& launch, const KernelInfo& kernel,
                                    const DeviceInfo& device) {
  if (kernel.allows_non_uniform_work_groups && device.has_non_uniform_work_groups) return {};
  for (size_t dimension = 0; dimension < launch.local.size(); ++dimension) {
    if (launch.global[dimension] % launch.local[dimension] == 0) continue;
    const char* cause = "";
    if (kernel.allows_non_uniform_work_groups)
      cause = ", and the device lacks non-uniform work-groups";
    if (device.has_non_uniform_work_groups)
      cause = ", which needs -cl-std=CL2.0 or later without -cl-uniform-work-group-size";
    auto failure = make_launch_error(
        launch, fmt::format("the local size {1} does not divide the global size {0}{2}; use "
                            "round_up({0}, {1}) and let the kernel skip the extra work-items",
                            launch.global[dimension], launch.local[dimension], cause));
    if (kernel.allows_non_uniform_work_groups) failure.error().status = Status::skipped;
    return failure;
  }
  return {};
}

Outcome<> check_work_sizes(const Launch& launch, const KernelInfo& kernel,
                           const DeviceInfo& device) {
  // ROCm reports its preferred size for the device, and a larger one for a kernel that requires it.
  CLBENCH_TRY(check_work_group_size(
      launch, "the device's", std::max(device.max_work_group_size, kernel.max_work_group_size)));
  for (size_t dimension = 0;
       dimension < std::min(launch.local.size(), device.max_work_item_sizes.size()); ++dimension) {
    if (launch.local[dimension] <= device.max_work_item_sizes[dimension]) continue;
    return make_failure(Status::skipped,
                        fmt::format("kernel {}: the local size {} is over the device's limit of {} "
                                    "in dimension {}; use a smaller one",
                                    launch.kernel, launch.local[dimension],
                                    device.max_work_item_sizes[dimension], dimension));
  }
  Extent padded_local = launch.local;
  padded_local.resize(3, 1);
  if (!kernel.required_work_group.empty() && padded_local != kernel.required_work_group) {
    return make_launch_error(launch, fmt::format("it requires the local size {}, but was given {}",
                                                 format_extent(kernel.required_work_group),
                                                 format_extent(launch.local)));
  }
  return check_uniform_work_groups(launch, kernel, device);
}

Outcome<> check_sub_buffer_alignment(const Launch& launch, const KernelInfo& kernel, size_t index,
                                     const BufferLayout& buffer, const DeviceInfo& device) {
  const std::optional<BufferRange>& range = std::get<BufferArgument>(launch.args[index]).range;
  const size_t element_bytes = buffer.type.get_byte_size();
  const size_t offset_bytes = range ? range->offset * element_bytes : 0;
  if (offset_bytes == 0 || offset_bytes % device.base_alignment_bytes == 0) return {};
  auto failure = make_argument_error(
      launch, kernel, index,
      fmt::format(R"(the sub-buffer of '{}' starts at byte {}, but the device needs an alignment )"
                  R"(of {} bytes; make "offset" a multiple of {})",
                  buffer.name, offset_bytes, device.base_alignment_bytes,
                  std::lcm(device.base_alignment_bytes, element_bytes) / element_bytes));
  if (offset_bytes % min_base_alignment_bytes == 0) failure.error().status = Status::skipped;
  return failure;
}

Outcome<> check_features(const Plan& plan, const DeviceInfo& device) {
  for (const std::string& extension : plan.required_extensions) {
    if (!contains(device.extensions, extension) && !contains(device.features, extension))
      return make_failure(Status::skipped, "the device lacks " + extension);
  }
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.type.scalar == Scalar::f64 && !device.fp64) {
      return make_failure(Status::skipped, "the device lacks double precision (cl_khr_fp64)");
    }
    if (!buffer.image.empty() && !device.images)
      return make_failure(Status::skipped, "the device lacks images");
  }
  return {};
}

}  // namespace

Outcome<> check_resource_limits(const Plan& plan, const DeviceInfo& device,
                                uint64_t host_memory_bytes) {
  CLBENCH_TRY(check_features(plan, device));
  double device_bytes = 0;
  double largest_download_bytes = 0;
  double host_bytes = 0;
  for (const Buffer& buffer : plan.buffers) {
    const auto bytes = double(buffer.get_byte_size());
    CLBENCH_TRY(check_byte_limit(fmt::format("buffer '{}'", buffer.name), bytes,
                                 "the device's largest allocation", device.max_allocation_bytes));
    // A writable input has a second copy on the device, from which it is restored.
    const bool is_restored = buffer.initial_values && buffer.access != Access::read;
    (buffer.is_on_host ? host_bytes : device_bytes) += is_restored ? 2 * bytes : bytes;
    if (buffer.expected || buffer.save)
      largest_download_bytes = std::max(largest_download_bytes, bytes);
    if (buffer.expected && !buffer.expected->values) host_bytes += 2 * bytes;
  }
  CLBENCH_TRY(
      check_byte_limit("the case", device_bytes, "the device's memory", device.memory_bytes));
  for (const auto& [key, bytes] : get_host_array_sizes(plan)) host_bytes += double(bytes);
  host_bytes += largest_download_bytes + (device.shares_host_memory ? device_bytes : 0);
  CLBENCH_TRY(
      check_byte_limit("checking the case", host_bytes, "the host's memory", host_memory_bytes));
  if (!plan.skip_reason.empty()) return make_failure(Status::skipped, plan.skip_reason);
  return {};
}

Outcome<> check_launch_limits(const Launch& launch, const KernelInfo& kernel,
                              std::span<const BufferLayout> buffers, const DeviceInfo& device) {
  CLBENCH_TRY(check_work_sizes(launch, kernel, device));
  // Other drivers may abort the process on a launch over this limit.
  if (!get_driver_quirks(device).may_exceed_reported_local_memory) {
    CLBENCH_TRY(check_local_memory(launch, kernel, device));
  }
  for (size_t index = 0; index < launch.args.size(); ++index) {
    const auto* argument = std::get_if<BufferArgument>(&launch.args[index]);
    if (!argument) continue;
    const BufferLayout& buffer = buffers[argument->buffer_index];
    CLBENCH_TRY(check_sub_buffer_alignment(launch, kernel, index, buffer, device));
    if (kernel.parameters[index].kind != KernelParameter::Kind::constant) continue;
    CLBENCH_TRY(check_byte_limit(fmt::format("buffer '{}'", buffer.name),
                                 double(buffer.get_byte_size(*argument)),
                                 "the device's constant memory", device.constant_memory_bytes));
  }
  return {};
}

Outcome<> check_advisory_limits(const Launch& launch, const KernelInfo& kernel,
                                const DeviceInfo& device) {
  CLBENCH_TRY(check_local_memory(launch, kernel, device));
  return check_work_group_size(launch, "this kernel's", kernel.max_work_group_size);
}

}  // namespace clbench
