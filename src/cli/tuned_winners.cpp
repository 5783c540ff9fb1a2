#include "cli/tuned_winners.hpp"

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "plan/device_info.hpp"
#include "results/result.hpp"
#include "results/result_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clbench {

std::map<std::string, Params> read_tuned_winners(
    const Path& result_path, const std::function<std::vector<DeviceInfo>()>& get_devices) {
  Run run = read_run(result_path);
  std::string device_clause;
  if (run.devices.size() > 1) {
    const std::vector<DeviceInfo> devices = get_devices();
    if (devices.size() > 1) {
      throw_input_error("--tuned: {} has several devices; choose one with --device",
                        result_path.string());
    }
    device_clause = " on " + devices.front().get_title();
    std::erase_if(run.tuning_results, [&](const TuningResult& tuning) {
      return !run.get_device(tuning.device).is_same_model(devices.front());
    });
  }
  std::map<std::string, Params> winners;
  for (const TuningResult& tuning : run.tuning_results) {
    if (!tuning.params.empty()) winners.emplace(tuning.group, tuning.params);
  }
  if (winners.empty()) {
    throw_input_error(
        "--tuned: {} has no winner{}; write one with `clbench tune SUITE -o FILE.json`",
        result_path.string(), device_clause);
  }
  return winners;
}

}  // namespace clbench
