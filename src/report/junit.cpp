// JUnit XML, with one test suite for each device.
#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/status.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "report/search_view.hpp"
#include "results/case_failure.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "support/enum_names.hpp"

namespace clbench {
namespace {

// The child element of <testcase>; a passed test has none.
enum class JunitOutcome { passed, failure, error, skipped };

constexpr auto get_enumerator_names(JunitOutcome /*tag*/) {
  return std::array{"passed", "failure", "error", "skipped"};
}

struct JunitTest {
  std::string class_name;
  std::string name;
  double time_ns = 0;
  JunitOutcome outcome;
  std::string type;
  std::string message;
  std::string system_out;
};

JunitTest make_junit_test(const CaseResult& result, const Run& run) {
  JunitTest test{result.suite,
                 result.id,
                 result.time ? result.time->median : 0,
                 JunitOutcome::passed,
                 get_name(result.status),
                 result.message,
                 result.printf_output};
  if (has_failed(result)) test.outcome = JunitOutcome::failure;
  // As for the exit code, a failed configuration does not fail a search that has a winner.
  const auto is_winner_of_search = [&](const TuningResult& winner) {
    return winner.group == result.group && winner.device == result.device;
  };
  if (has_failed(result) && is_tune_evaluation(result) &&
      std::ranges::any_of(run.tuning_results, is_winner_of_search)) {
    test.outcome = JunitOutcome::skipped;
    test.message = test.type + ": " + test.message;
  }
  if (result.status == Status::skipped) test.outcome = JunitOutcome::skipped;
  return test;
}

JunitTest make_junit_test(const ComparedCase& compared, const Run& /*context*/) {
  JunitTest test{"compare",
                 compared.id,
                 compared.new_ns.value_or(0),
                 JunitOutcome::passed,
                 get_name(compared.verdict),
                 compared.message};
  if (const auto& ratio = compared.ratio) {
    test.system_out = test.message = fmt::format("{}: {:.3f} times the old time ({:.3f} to {:.3f})",
                                                 test.type, ratio->median, ratio->low, ratio->high);
  }
  if (!compared.has_run) test.outcome = JunitOutcome::skipped;
  if (get_severity(compared) == Severity::failure) test.outcome = JunitOutcome::failure;
  return test;
}

std::string format_test_element(const JunitTest& test) {
  std::string children;
  if (test.outcome != JunitOutcome::passed) {
    children = fmt::format(
        R"(<{0} {1}message="{2}">{3}</{0}>)", get_name(test.outcome),
        test.outcome == JunitOutcome::skipped ? "" : fmt::format(R"(type="{}" )", test.type),
        escape_xml(test.message.substr(0, test.message.find('\n'))), escape_xml(test.message));
  }
  if (!test.system_out.empty())
    children += fmt::format("<system-out>{}</system-out>", escape_xml(test.system_out));
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.9f}\">{}</testcase>\n",
                     escape_xml(test.class_name), escape_xml(test.name), test.time_ns * 1e-9,
                     children);
}

template <class Case>
std::string format_junit_document(const std::vector<Case>& cases, const Run& context) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clbench\">\n";
  for (const DeviceInfo& device : context.devices) {
    std::string body;
    std::map<JunitOutcome, size_t> outcome_counts;
    size_t test_count = 0;
    const auto add_test = [&](const JunitTest& test) {
      body += format_test_element(test);
      ++outcome_counts[test.outcome];
      ++test_count;
    };
    for (const Case& entry : cases) {
      if (entry.device != device.index) continue;
      JunitTest test = make_junit_test(entry, context);
      if (context.devices.size() > 1) test.class_name += fmt::format(".device{}", device.index);
      add_test(test);
    }
    if (context.interrupted)
      add_test(
          {"clbench", "all cases", 0, JunitOutcome::error, "incomplete", "the run is incomplete"});
    text += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}  "
        "</testsuite>\n",
        escape_xml(format_device_heading(device)), test_count,
        outcome_counts[JunitOutcome::failure], outcome_counts[JunitOutcome::error],
        outcome_counts[JunitOutcome::skipped], body);
  }
  return text + "</testsuites>\n";
}

}  // namespace

std::string format_junit_report(const Report& report) {
  return report.run ? format_junit_document(report.run->cases, *report.run)
                    : format_junit_document(report.comparison->cases, report.get_context());
}

}  // namespace clbench
