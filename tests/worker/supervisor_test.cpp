#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/status.hpp"
#include "runner/activity.hpp"
#include "runner/fake_driver.hpp"
#include "support.hpp"
#include "support/error.hpp"
#include "worker/protocol.hpp"
#include "worker/scripted_worker.hpp"

namespace clbench {
namespace {

using SupervisorTest = SupervisorFixture;
using ScriptedOutcome = std::optional<Outcome<std::string>>;

// Answers the first RunCaseRequest with `outcome`.
WorkerScript answer_first_case_with(const Outcome<std::string>& outcome) {
  return [=, is_used = false](const WorkerRequest& request,
                              RecordingMonitor& /*monitor*/) mutable -> ScriptedOutcome {
    if (!std::holds_alternative<RunCaseRequest>(request) || std::exchange(is_used, true))
      return std::nullopt;
    return outcome;
  };
}

TEST_F(SupervisorTest, KeepsItsWorkerAfterAWrongResult) {
  machine.kernels["old"] = [](FakeRun& /*run*/) {};
  EXPECT_EQ(supervisor.run_case(make_case(0), 0).status, Status::wrong);
  EXPECT_EQ(supervisor.run_case(make_case(1), 0).status, Status::passed);
  EXPECT_EQ(spawn_count, 1);
}

TEST_F(SupervisorTest, ReplacesADeadWorkerAndSendsItTheSuites) {
  script = answer_first_case_with(make_fatal_failure(Status::timeout, "stopped"));
  const CaseResult result = supervisor.run_case(make_case(0), 0);
  EXPECT_EQ(result.status, Status::timeout);
  EXPECT_EQ(result.id, "case");
  EXPECT_EQ(supervisor.run_case(make_case(1), 0).status, Status::passed);
  EXPECT_EQ(spawn_count, 2);
}

TEST_F(SupervisorTest, TakesADamagedOrUnexpectedResponseAsACrash) {
  for (const std::string& response : {std::string("garbage"), serialize_response(SuitesLoaded())}) {
    script = answer_first_case_with(response);
    const CaseResult result = supervisor.run_case(make_case(0), 0);
    EXPECT_EQ(result.status, Status::crashed);
    EXPECT_THAT(result.message, HasSubstr("invalid response from the worker"));
  }
  EXPECT_EQ(spawn_count, 2);
}

TEST_F(SupervisorTest, RunsNothingOnceTheDevicesHaveChanged) {
  script = answer_first_case_with(make_fatal_failure(Status::crashed, "fault"));
  supervisor.run_case(make_case(0), 0);
  machine.devices[0].name = "another";
  const CaseResult result = supervisor.run_case(make_case(1), 0);
  EXPECT_EQ(result.status, Status::crashed);
  EXPECT_THAT(result.message, HasSubstr("the devices changed"));
  EXPECT_THAT(machine.launch_log, ElementsAre());
}

TEST_F(SupervisorTest, LeavesOutAPlatformThatAborts) {
  script = [](const WorkerRequest& request, RecordingMonitor& monitor) -> ScriptedOutcome {
    if (std::get<ListDevicesRequest>(request).skipped_platforms == std::vector<uint64_t>{3})
      return std::nullopt;
    monitor.begin_activity({Phase::listing_platform, 3});
    return make_fatal_failure(Status::crashed, "SIGABRT");
  };
  EXPECT_EQ(supervisor.get_devices().size(), 1);
  EXPECT_THAT(supervisor.take_problems(), ElementsAre("a platform is left out: SIGABRT"));
}

TEST_F(SupervisorTest, ReportsAnExceptionInTheWorkerWithItsMessage) {
  machine.kernels["old"] = [](FakeRun& /*run*/) { throw std::logic_error("broken invariant"); };
  EXPECT_EQ(supervisor.run_case(make_case(0), 0).message,
            "internal error in the worker: broken invariant");
  EXPECT_FALSE(supervisor.has_met_input_error());
  machine.kernels["old"] = [](FakeRun& /*run*/) { throw InputError("bad formula"); };
  EXPECT_EQ(supervisor.run_case(make_case(0), 0).status, Status::launch_error);
  EXPECT_TRUE(supervisor.has_met_input_error());
}

TEST_F(SupervisorTest, ASkippedBuildIsNoBuild) {
  machine.build = [](const DeviceInfo& /*device*/, const Program& /*program*/) {
    return make_fatal_failure(Status::skipped, "out of memory");
  };
  EXPECT_EQ(supervisor.build({.files = {directory.get_path() / "k.cl"}}, 0).error().message,
            "out of memory");
}

}  // namespace

}  // namespace clbench
