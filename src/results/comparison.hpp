// The gate's verdicts on a baseline, OLD, and a candidate, NEW.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "results/interleaved.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace clbench {

// Why a case is Verdict::not_compared.
enum class NotComparedCause : uint8_t {
  old_failed,
  old_skipped,
  old_incomplete,
  old_reads_new,
  different_work,
  unverified_outputs,
  different_clocks,
  not_timed,

  interference
};
constexpr auto get_enumerator_names(NotComparedCause /*tag*/) {
  return std::array{"failed in OLD",
                    "skipped in OLD",
                    "absent from an incomplete OLD",
                    "with OLD reading NEW's files",
                    "with different work",
                    "with outputs that cannot be compared",
                    "on different clocks",
                    "not timed",

                    "failing only together"};
}

struct Obstacle {
  NotComparedCause cause;
  std::string message;
};

// The time of one kernel of a pipeline, in both versions; 0 in a version that lacks it.
struct StepChange {
  std::string kernel;
  double old_ns = 0;
  double new_ns = 0;
};

struct ComparedCase {
  std::string id;
  size_t device = 0;
  Verdict verdict = Verdict::not_compared;
  std::optional<NotComparedCause> cause;
  std::optional<Interval> ratio;  // NEW's time over OLD's
  std::optional<double> old_ns;
  std::optional<double> new_ns;
  std::vector<StepChange> steps;  // only for a run of several kernels
  std::string message;
  bool has_run = false;        // in NEW
  bool is_accepted = false;    // it passes the gate only through --accept
  bool is_regression = false;  // it fails the gate with exit code 3
};

// All that is known of one case. At least one side is present.
struct CaseEvidence {
  const CaseResult* baseline = nullptr;
  const CaseResult* candidate = nullptr;
  // If present, it decides unless the statuses already do.
  std::optional<Obstacle> obstacle;
  Agreement agreement;
  // Called only if both sides have run and have a time.
  std::function<TimeComparison()> compare_times;
};

struct Comparison {
  std::string old_name;
  std::string new_name;
  bool is_live = false;
  bool strict = false;  // `inconclusive` fails the gate too
  RegressionTest test;
  // --accept: whether the change to the case of this id is intended.
  std::function<bool(const std::string&)> is_accepted = [](const std::string& /*id*/) {
    return false;
  };
  Run context;  // the date, host, devices and notes of NEW; it holds no cases
  std::vector<ComparedCase> cases;

  void add_case(const CaseEvidence& evidence);

  // Also true if NEW is incomplete.
  [[nodiscard]] bool fails() const;
  // Whether any case ran in NEW or was accepted. If none did, the gate has shown nothing.
  [[nodiscard]] bool has_decided_cases() const;
  // Returns "1 slower, 3 same, 2 not_compared (not compared: 2 failed in OLD)".
  [[nodiscard]] std::string format_status_counts() const;
  // Returns one line for each verdict among the cases that needs a decision: what to do about it.
  [[nodiscard]] StringList get_advice() const;
};

}  // namespace clbench
