#include "suite/suite.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

TEST(FindSuite, AcceptsAWorkloadAndSuggestsANearName) {
  EXPECT_EQ(Suite(find_suite("scan")).get_benchmarks().at(0).workload, &find_workload("scan"));
  EXPECT_EQ(capture_error_message([] { return find_suite("mision"); }),
            "'mision' is not a suite file, a bundled suite or a workload; did you mean 'mission'?");
}

TEST(SuiteConstructor, RejectsALetThatShadowsAParameter) {
  expect_located_error(R"({"workload": "scan", "let": {"n": 1}})", R"("n")",
                       "'n' is already a parameter; choose another name");
}

}  // namespace
}  // namespace clbench
