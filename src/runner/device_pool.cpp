#include "runner/device_pool.hpp"

#include <cstddef>
#include <memory>

#include "opencl/session.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "runner/activity.hpp"

namespace clbench {

Outcome<DeviceContext> DevicePool::open_device(size_t index) {
  const DeviceInfo& device = devices_.at(index);
  std::unique_ptr<Session>& session = sessions_[index];
  if (!session) {
    monitor_.begin_activity({.phase = Phase::opening_device, .timeout = default_timeout});
    session = CLBENCH_TRY(driver_.open_session(device));
  }
  return DeviceContext{*session,
                       device,
                       monitor_,
                       arrays_,
                       control_histories_[index],
                       second_seed_budgets_[index],
                       host_memory_bytes_};
}

}  // namespace clbench
