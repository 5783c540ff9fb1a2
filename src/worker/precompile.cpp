#include "worker/precompile.hpp"

#include <link.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"
#include "runner/activity.hpp"
#include "runner/device_pool.hpp"
#include "runner/loaded_case.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

// PoCL compiles other code for a launch that has this many work-items in a dimension.
constexpr size_t min_large_grid_extent = 65535;

// Returns the launch with as few work-groups as need the same code.
Launch shrink_launch(Launch launch) {
  if (launch.local.size() != launch.global.size()) return launch;
  for (const auto [global, local] : std::views::zip(launch.global, launch.local))
    global = std::min(
        global, global < min_large_grid_extent ? local : round_up(min_large_grid_extent, local));
  return launch;
}

// Returns the paths of the loaded libraries that PoCL has compiled from one of `kernels`.
std::set<std::string> find_kernel_libraries(const std::vector<KernelInfo>& kernels) {
  std::set<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* data) {
        static_cast<std::set<std::string>*>(data)->emplace(library->dlpi_name);
        return 0;
      },
      &paths);
  std::erase_if(paths, [&](const std::string& path) {
    return !std::ranges::contains(kernels, Path(path).stem().string(), &KernelInfo::name);
  });
  return paths;
}

// A launch does not say whether it is still compiling or already hangs. Until it is destroyed, the
// returned thread sets `timeout` whenever the code of one of `kernels` has been loaded.
std::jthread watch_kernel_libraries(const std::vector<KernelInfo>& kernels,
                                    ActivityMonitor& monitor, Seconds timeout) {
  return std::jthread([&kernels, &monitor, timeout, paths = find_kernel_libraries(kernels)](
                          const std::stop_token& stop_token) mutable {
    constexpr std::chrono::milliseconds poll_interval{100};
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any condition;
    while (!condition.wait_for(lock, stop_token, poll_interval,
                               [&] { return stop_token.stop_requested(); })) {
      if (const auto previous = std::exchange(paths, find_kernel_libraries(kernels));
          previous != paths)
        monitor.begin_activity({.phase = Phase::running, .timeout = timeout});
    }
  });
}

}  // namespace

bool compiles_at_launch(const DeviceInfo& device) {
  return device.type == DeviceType::cpu && device.platform == "Portable Computing Language";
}

bool is_launched_to_precompile(const Plan& plan, const DeviceInfo& device) {
  constexpr uint64_t max_launched_bytes = uint64_t{256} << 20U;
  uint64_t byte_count = 0;
  for (const Buffer& buffer : plan.buffers) byte_count += buffer.get_byte_size();
  return compiles_at_launch(device) && byte_count <= max_launched_bytes;
}

std::string get_precompile_key(const Plan& plan, const DeviceInfo& device) {
  std::string key = plan.program.get_cache_key();
  if (!is_launched_to_precompile(plan, device)) return key;
  for (const Step& step : plan.steps) {
    if (const auto* launch = std::get_if<Launch>(&step)) {
      key += fmt::format(" {} {} {}", launch->kernel, format_extent(launch->local),
                         format_extent(shrink_launch(*launch).global));
    }
  }
  return key;
}

Outcome<> precompile_plan(const DeviceContext& context, Plan plan, Settings settings) {
  const BuildResult build = CLBENCH_TRY(build_program(context, plan.program, settings.timeout));
  if (!is_launched_to_precompile(plan, context.device)) return {};

  // In a longer plan, later steps need what the earlier ones compute, and may still be compiling.
  Launch* only_launch = plan.steps.size() == 1 ? std::get_if<Launch>(&plan.steps.front()) : nullptr;
  if (only_launch) *only_launch = shrink_launch(*only_launch);
  const Seconds run_timeout = std::min(settings.timeout, Seconds(only_launch ? 1 : 10));
  settings.check_only = true;
  context.arrays.trim({});
  LoadResult load = CLBENCH_TRY(load_inputs(context, plan, settings));
  const std::jthread watcher =
      watch_kernel_libraries(build.info.kernels, context.monitor, run_timeout);
  return load.loaded_case.run(std::nullopt);
}

}  // namespace clbench
