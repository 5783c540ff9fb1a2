#include <cstdint>
#include <string>

#include <gtest/gtest.h>

#include "plan/device_info.hpp"
#include "plan/driver_quirks.hpp"

namespace clbench {
namespace {

constexpr uint64_t reported_local_memory_bytes = 48 << 10;

DriverQuirks get_nvidia_card_quirks(const std::string& platform, uint64_t capability) {
  DeviceInfo device;
  device.platform = platform;
  device.nvidia_capability = capability;
  device.local_memory_bytes = reported_local_memory_bytes;
  return get_driver_quirks(device);
}

TEST(DriverQuirks, OnlyNvidiasCompilerTakesInlinePtx) {
  EXPECT_TRUE(get_nvidia_card_quirks("NVIDIA CUDA", 86).supports_warp_ptx);
  EXPECT_FALSE(get_nvidia_card_quirks("NVIDIA CUDA", 75).supports_warp_ptx);
  EXPECT_FALSE(get_nvidia_card_quirks("Portable Computing Language", 86).supports_warp_ptx);
}

TEST(DriverQuirks, OnlyCapability90HasMoreLocalMemoryThanReported) {
  EXPECT_GT(get_nvidia_card_quirks("NVIDIA CUDA", 90).usable_local_memory_bytes,
            reported_local_memory_bytes);
  EXPECT_EQ(get_nvidia_card_quirks("NVIDIA CUDA", 120).usable_local_memory_bytes,
            reported_local_memory_bytes);
  EXPECT_EQ(get_nvidia_card_quirks("Portable Computing Language", 90).usable_local_memory_bytes,
            reported_local_memory_bytes);
}

}  // namespace
}  // namespace clbench
