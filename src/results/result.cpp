#include "results/result.hpp"

#include <algorithm>
#include <cstddef>
#include <ctime>
#include <map>
#include <string>
#include <utility>

#include <fmt/chrono.h>
#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/work_counters.hpp"
#include "support/error.hpp"
#include "support/host_info.hpp"

namespace clbench {

const DeviceInfo& Run::get_device(size_t index) const {
  const auto device = std::ranges::find(devices, index, &DeviceInfo::index);
  if (device == devices.end())
    throw_input_error("a case names device {}, which the result does not list", index);
  return *device;
}

std::string Run::format_status_counts() const { return format_counts(cases, &CaseResult::status); }

Run start_run() {
  return {CLBENCH_VERSION, fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          query_host_info()};
}

void add_shares_of_peak(Run& run) {
  std::map<size_t, double> peak_bandwidth;               // by device
  std::map<std::pair<size_t, bool>, double> peak_flops;  // by device and precision
  for (const CaseResult& result : run.cases) {
    const WorkCounters& work = result.work;
    if (work.peak == PeakKind::bandwidth) {
      double& peak = peak_bandwidth[result.device];
      peak = std::max(peak, result.get_rate(work.bytes));
    } else if (work.peak == PeakKind::flops) {
      double& peak = peak_flops[{result.device, work.is_double_precision}];
      peak = std::max(peak, result.get_rate(work.flops));
    }
  }
  for (CaseResult& result : run.cases) {
    const WorkCounters& work = result.work;
    if (work.peak != PeakKind::none) continue;
    const auto get_share = [&](double amount, double peak) {
      return peak > 0 ? result.get_rate(amount) / peak : 0;
    };
    const double share =
        std::max(get_share(work.bytes, peak_bandwidth[result.device]),
                 get_share(work.flops, peak_flops[{result.device, work.is_double_precision}]));
    if (share > 0) result.share_of_peak = share;
  }
}

}  // namespace clbench
