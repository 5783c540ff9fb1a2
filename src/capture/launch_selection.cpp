#include "capture/launch_selection.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <ranges>
#include <tuple>
#include <vector>

#include "capture/trace.hpp"
#include "capture/trace_format.hpp"

namespace clbench {
namespace {

bool changes_memory(const TracedLaunch& launch) {
  return std::ranges::any_of(launch.memories, [](const TracedMemory& memory) {
    return memory.input_digest != memory.output_digest;
  });
}

std::vector<const TracedLaunch*> remove_repeated_shapes(const std::vector<TracedLaunch>& launches) {
  std::vector<const TracedLaunch*> distinct;
  std::map<uint64_t, size_t> indexes;  // by shape key
  for (const TracedLaunch& launch : launches) {
    const auto [entry, is_new] = indexes.emplace(launch.shape_key, distinct.size());
    if (is_new) {
      distinct.push_back(&launch);
    } else if (changes_memory(launch) && !changes_memory(*distinct[entry->second])) {
      distinct[entry->second] = &launch;
    }
  }
  return distinct;
}

}  // namespace

std::vector<TracedLaunch> select_launches(Trace& trace, size_t max_count) {
  const std::vector<const TracedLaunch*> launches = remove_repeated_shapes(trace.launches);
  const auto get_kernel = [&](size_t index) -> TracedKernel& {
    return *std::ranges::find(trace.kernels, launches[index]->kernel_key, &TracedKernel::key);
  };
  // The rank among the launches of the kernel, the negated time, and the index in `launches`.
  std::vector<std::tuple<size_t, double, size_t>> priorities;
  std::map<uint64_t, size_t> launch_counts;  // by kernel key
  for (size_t index = 0; index < launches.size(); ++index) {
    const TracedKernel& kernel = get_kernel(index);
    priorities.emplace_back(launch_counts[kernel.key]++, -double(kernel.time_ns), index);
  }
  std::ranges::sort(priorities);

  std::vector<bool> is_selected(launches.size(), true);
  for (const size_t index : priorities | std::views::drop(max_count) | std::views::elements<2>) {
    is_selected[index] = false;
    get_kernel(index).omissions.push_back(describe_omission(Omission::case_limit));
  }
  std::vector<TracedLaunch> selected;
  for (size_t index = 0; index < launches.size(); ++index) {
    if (is_selected[index]) selected.push_back(*launches[index]);
  }
  return selected;
}

}  // namespace clbench
