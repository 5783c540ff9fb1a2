#include <cstddef>
#include <memory>
#include <string>

#include "data/number.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "runner/fake_driver.hpp"
#include "suite/suite.hpp"
#include "support.hpp"
#include "worker/compile_pool.hpp"
#include "worker/scripted_worker.hpp"
#include "worker/worker_group.hpp"

namespace clbench {
namespace {

// The pool has one worker, because a FakeMachine is not thread-safe.
class CompilePoolTest : public testing::Test {
 protected:
  CompilePoolTest() {
    directory.add_file("k.cl", "");
    machine.kernels["k"] = [](FakeRun& /*run*/) {};
    machine.build = [this](const DeviceInfo& /*device*/,
                           const Program& program) -> Outcome<BuildInfo> {
      ++build_count;
      if (program.defines.at(0).second == "0") return make_failure(Status::build_error, "V is 0");
      return BuildInfo();
    };
  }

  CompilePool make_pool() {
    const Suite suite({"s", R"({"benchmarks": [{"source": "k.cl", "params": {"V": 1, "L": 1},
        "defines": {"V": "${V}"}, "buffers": {"y": {"type": "int", "count": 2}},
        "steps": [{"kernel": "k", "global": 2, "local": "L"}]}]})",
                       directory.get_path()});
    return {{suite}, machine.devices.front(), 1, [this](WorkerGroup& /*group*/) {
              return std::make_unique<ScriptedWorker>(machine, script);
            }};
  }

  static PrecompileResult compile_case(CompilePool& pool, int macro_value, int local_size) {
    return CompilePool::wait_for_job(
        pool.submit_case({.params = {{"V", Number(macro_value)}, {"L", Number(local_size)}}}));
  }

  TestDirectory directory;
  FakeMachine machine;
  WorkerScript script;
  size_t build_count = 0;
};

TEST_F(CompilePoolTest, BuildsEachProgramOnceAndReportsItsError) {
  CompilePool pool = make_pool();
  EXPECT_TRUE(compile_case(pool, 1, 1).is_complete);
  EXPECT_TRUE(compile_case(pool, 1, 2).is_complete);
  EXPECT_EQ(compile_case(pool, 0, 1).build_error.value_or(CaseFailure()).message, "V is 0");
  EXPECT_EQ(build_count, 2);
  EXPECT_TRUE(machine.launch_log.empty());
}

TEST_F(CompilePoolTest, LaunchesEachWorkGroupSizeOnPocl) {
  machine.devices.front().platform = "Portable Computing Language";
  machine.kernels["k"] = [](FakeRun& run) {
    run.outcome = make_fatal_failure(Status::crashed, "");
  };
  CompilePool pool = make_pool();
  for (const int local_size : {1, 2, 1}) {
    const PrecompileResult result = compile_case(pool, 1, local_size);
    EXPECT_TRUE(result.is_complete);
    EXPECT_FALSE(result.build_error);
  }
  EXPECT_EQ(machine.launch_log.size(), 2);
}

TEST(CompilePool, LimitsItsWorkersByDeviceMemory) {
  EXPECT_LE(get_default_job_count({.memory_bytes = 1 << 30}), 2);
}

}  // namespace
}  // namespace clbench
