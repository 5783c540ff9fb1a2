#include <cstddef>
#include <cstdint>
#include <vector>

#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(Limits, CountHostMemoryBeforeAnythingIsAllocated) {
  const size_t count = size_t{1} << 38U;
  const Plan plan{
      .buffers = {{"x", {Scalar::u8}, count, make_constant_array(Scalar::u8, count, 0)}}};
  const DeviceInfo device{.memory_bytes = 4 * count, .max_allocation_bytes = count};
  const Outcome<> outcome = check_resource_limits(plan, device, count / 2);
  ASSERT_FALSE(outcome);
  EXPECT_EQ(outcome.error().status, Status::skipped);
  EXPECT_THAT(outcome.error().message, HasSubstr("256 GiB, but the host's memory is 128 GiB"));
}

TEST(Limits, SkipALaunchOverTheDeviceButRejectAnInvalidOne) {
  const DeviceInfo device{.local_memory_bytes = 1024, .max_work_group_size = 256};
  const auto get_status = [&](size_t global, size_t local, uint64_t local_bytes) {
    const Outcome<> outcome =
        check_launch_limits({"k", {global}, {local}}, {.local_bytes = local_bytes}, {}, device);
    return outcome ? Status::passed : outcome.error().status;
  };
  EXPECT_EQ(get_status(512, 256, 1024), Status::passed);
  EXPECT_EQ(get_status(512, 512, 0), Status::skipped);
  EXPECT_EQ(get_status(512, 256, 1025), Status::skipped);
  EXPECT_EQ(get_status(500, 256, 0), Status::launch_error);
}

Status get_launch_status(const Launch& launch, const KernelInfo& kernel, const DeviceInfo& device) {
  const std::vector<BufferLayout> buffers{{"x", {Scalar::f32}, 4096}};
  const Outcome<> outcome = check_launch_limits(launch, kernel, buffers, device);
  return outcome ? Status::passed : outcome.error().status;
}

TEST(Limits, AKernelMayAllowALargerWorkGroupThanTheDeviceReports) {
  EXPECT_EQ(get_launch_status({"k", {1024}, {1024}}, {.max_work_group_size = 1024},
                              {.max_work_group_size = 256}),
            Status::passed);
}

TEST(Limits, NonUniformWorkGroupsNeedTheDeviceAndTheBuildOptions) {
  const auto get_status = [](bool is_allowed, bool is_supported) {
    return get_launch_status(
        {"k", {100}, {64}}, {.allows_non_uniform_work_groups = is_allowed},
        {.max_work_group_size = 64, .has_non_uniform_work_groups = is_supported});
  };
  EXPECT_EQ(get_status(true, true), Status::passed);
  EXPECT_EQ(get_status(true, false), Status::skipped);
  EXPECT_EQ(get_status(false, true), Status::launch_error);
}

TEST(Limits, ASubBufferMustBeAlignedAndCountsWithItsOwnSize) {
  const auto get_status = [](size_t offset, size_t count) {
    return get_launch_status(
        {"k", {1}, {}, {BufferArgument{0, BufferRange{offset, count}}}},
        {"k", {{"x", KernelParameter::Kind::constant}}},
        {.constant_memory_bytes = 64, .max_work_group_size = 1, .base_alignment_bytes = 512});
  };
  EXPECT_EQ(get_status(128, 16), Status::passed);
  EXPECT_EQ(get_status(128, 17), Status::skipped);
  EXPECT_EQ(get_status(32, 16), Status::skipped);  // valid on another device
  EXPECT_EQ(get_status(1, 16), Status::launch_error);
}

TEST(Limits, ARequirementMayBeAFeatureOfOpenClC) {
  const Plan plan{.required_extensions = {"__opencl_c_fp64"}};
  EXPECT_TRUE(check_resource_limits(plan, {.features = {"__opencl_c_fp64"}}, 1));
  EXPECT_FALSE(check_resource_limits(plan, {}, 1));
}

}  // namespace

}  // namespace clbench
