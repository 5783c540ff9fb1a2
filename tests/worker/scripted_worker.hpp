// Workers that run in the test's own process, on a fake driver.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "plan/case.hpp"
#include "plan/outcome.hpp"
#include "runner/activity.hpp"
#include "runner/fake_driver.hpp"
#include "suite/suite.hpp"
#include "support.hpp"
#include "worker/oclgrind_log.hpp"
#include "worker/protocol.hpp"
#include "worker/request_handler.hpp"
#include "worker/supervisor.hpp"
#include "worker/worker_connection.hpp"

namespace clbench {

// Called before each request. If it returns an outcome, that replaces the worker's own response.
using WorkerScript =
    std::function<std::optional<Outcome<std::string>>(const WorkerRequest&, RecordingMonitor&)>;

class ScriptedWorker final : public WorkerConnection {
 public:
  ScriptedWorker(FakeMachine& machine, const WorkerScript& script)
      : driver_(machine), script_(script) {}

  Outcome<std::string> exchange(const std::string& message) override {
    const WorkerRequest request = deserialize_request(message);
    if (auto outcome = script_ ? script_(request, monitor_) : std::nullopt) return *outcome;
    return serialize_response(handler_.handle_request(request));
  }
  std::string take_printf_output() override { return ""; }
  Diagnostics take_diagnostics() override { return {}; }
  [[nodiscard]] Activity get_activity() const override {
    return monitor_.activities.empty() ? Activity() : monitor_.activities.back();
  }
  [[nodiscard]] size_t get_active_case() const override { return monitor_.active_case_index; }
  [[nodiscard]] int get_process_id() const override { return 0; }

 private:
  FakeDriver driver_;
  const WorkerScript& script_;
  RecordingMonitor monitor_;
  RequestHandler handler_{driver_, monitor_, 1 << 30};
};

// Suite 0 runs the fake kernel "old", and suite 1 "new"; both expect y = 2 * x.
class SupervisorFixture : public testing::Test {
 protected:
  SupervisorFixture() {
    directory.add_file("k.cl", "");
    Suites suites;
    for (const std::string kernel : {"old", "new"}) {
      machine.kernels[kernel] = double_input;
      suites.emplace_back(SuiteSource{kernel, R"({"benchmarks": [{"source": "k.cl", "buffers": {
          "x": {"type": "int", "init": [1, 2], "access": "read"}, "y": {"type": "int", "expect": [2, 4]}},
          "steps": [{"kernel": ")" + kernel + R"(", "global": 2}]}]})",
                                      directory.get_path()});
    }
    supervisor.set_suites(suites, {});
  }

  static Case make_case(size_t suite_index) {
    return {.suite_index = suite_index, .name = "case", .id = "case"};
  }

  TestDirectory directory;
  FakeMachine machine;
  WorkerScript script;
  size_t spawn_count = 0;
  Supervisor supervisor{[this] {
    ++spawn_count;
    return std::make_unique<ScriptedWorker>(machine, script);
  }};
};

}  // namespace clbench
