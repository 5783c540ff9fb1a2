// Builds suites from JSON text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "data/lazy_array.hpp"
#include "plan/plan.hpp"
#include "suite/expand.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "support.hpp"

namespace clbench {

// The suite is called s.json, its paths start at suites/examples, and `benchmarks` start at line 2.
inline Suite make_test_suite(const std::string& benchmarks) {
  return Suite({"s.json", "{\"benchmarks\": [\n" + benchmarks + "]}", SOURCE_DIR "/suites/examples",
                "s.json"});
}

inline std::string make_kernel_benchmark(
    const std::string& buffers, const std::string& steps = R"({"kernel": "k", "global": 1})") {
  return fmt::format(R"({{"source": "sum.cl", "buffers": {{{}}}, "steps": [{}]}})", buffers, steps);
}

// The suite is destroyed before this returns.
inline Plan plan_first_case(const std::string& benchmark) {
  const Suite suite = make_test_suite(benchmark);
  return plan_case(suite, expand_cases({suite}, {}).at(0), {.max_work_group_size = 256});
}

// Expects planning to fail with exactly `message`, located at the last `token` in `benchmark`,
// which is one line. The echoed source line is not part of the comparison.
inline void expect_located_error(const std::string& benchmark, const std::string& token,
                                 const std::string& message) {
  const std::string error = capture_error_message([&] { plan_first_case(benchmark); });
  EXPECT_EQ(error.substr(0, error.find('\n')),
            fmt::format("s.json:2:{}: {}", benchmark.rfind(token) + 1, message));
}

inline std::vector<double> generate_doubles(const std::optional<LazyArray>& array) {
  return to_doubles(*ArrayCache().get(array.value()));
}

}  // namespace clbench
