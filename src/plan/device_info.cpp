#include "plan/device_info.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>

#include "support/enum_names.hpp"

namespace clbench {

std::vector<DeviceInfo> select_devices(const std::vector<DeviceInfo>& devices,
                                       const std::string& selector) {
  if (selector == "all" || devices.empty()) return devices;
  const auto select_first = [&](auto is_match) {
    const auto found = std::ranges::find_if(devices, is_match);
    return found == devices.end() ? std::vector<DeviceInfo>{} : std::vector{*found};
  };
  if (selector.empty()) {
    const auto gpus = select_devices(devices, "gpu");
    return gpus.empty() ? std::vector{devices.front()} : gpus;
  }
  if (selector == "cpu" || selector == "gpu") {
    return select_first(
        [&](const DeviceInfo& device) { return get_name(device.type) == selector; });
  }
  // A number of three or more digits is a model name, as in "4090".
  if (selector.size() < 3 && selector.find_first_not_of("0123456789") == std::string::npos) {
    return select_first(
        [&](const DeviceInfo& device) { return device.index == std::stoul(selector); });
  }
  return select_first([&](const DeviceInfo& device) {
    return boost::icontains(device.name, selector) || boost::icontains(device.platform, selector);
  });
}

}  // namespace clbench
