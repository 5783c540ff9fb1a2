// Runs plans of y = 2 * x on a fake device.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/execution_plan.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/steps.hpp"
#include "results/result.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/fake_driver.hpp"
#include "support.hpp"

namespace clbench {

class RunnerFixture : public testing::Test {
 protected:
  RunnerFixture() { machine.kernels["kernel"] = double_input; }

  static LazyArray make_int_list(const std::vector<Number>& values) {
    return make_list_array(copy_with_stride(*make_array(Scalar::i32, values), 1, 1));
  }

  static Plan make_doubling_plan(const std::string& kernel = "kernel") {
    return {.buffers = {{.name = "x",
                         .type = {Scalar::i32},
                         .count = 4,
                         .initial_values = make_int_list({1, 2, 3, 4}),
                         .access = Access::read},
                        {.name = "y",
                         .type = {Scalar::i32},
                         .count = 4,
                         .expected = ExpectedOutputSpec{make_int_list({2, 4, 6, 8})}}},
            .steps = {Launch{kernel}}};
  }

  [[nodiscard]] CaseTask make_task(const Plan& task_plan) const {
    return {{.id = "case", .device = machine.devices.back().index, .settings = settings},
            [task_plan](const Settings& /*settings*/) { return task_plan; }};
  }

  CaseReport run_task(const CaseTask& task) {
    DevicePool pool(driver, machine.devices, monitor, 1 << 30);
    return run_case(pool, task);
  }

  // Runs `plan` with a kernel that doubles its input, and then calls `alter_run`.
  CaseResult run_plan(const std::function<void(FakeRun&)>& alter_run = [](FakeRun& /*run*/) {}) {
    machine.kernels["kernel"] = [=](FakeRun& run) {
      double_input(run);
      alter_run(run);
    };
    return run_task(make_task(plan)).result;
  }

  FakeMachine machine;
  FakeDriver driver{machine};
  RecordingMonitor monitor;
  Plan plan = make_doubling_plan();
  Settings settings{.samples = 5};
};

}  // namespace clbench
