// The option --tuned, which takes the winners of a stored search.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "plan/device_info.hpp"
#include "support/files.hpp"

namespace clbench {

// Returns the parameters of each winner, by the id of its search. Calls `get_devices` only if the
// result has several devices, to choose one. Throws an InputError.
std::map<std::string, Params> read_tuned_winners(
    const Path& result_path, const std::function<std::vector<DeviceInfo>()>& get_devices);

}  // namespace clbench
