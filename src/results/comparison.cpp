#include "results/comparison.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "plan/timing.hpp"
#include "results/case_failure.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct Decision {
  Verdict verdict;
  std::string message;
  std::optional<NotComparedCause> cause;
};

Decision make_not_compared(const Obstacle& obstacle) {
  return {Verdict::not_compared, obstacle.message, obstacle.cause};
}

std::string format_status(const CaseResult& result) {
  return result.message.empty() ? get_name(result.status)
                                : fmt::format("{}: {}", get_name(result.status), result.message);
}

std::optional<std::string> find_dropped_check(const CaseResult& baseline,
                                              const CaseResult& candidate) {
  if (candidate.status != Status::passed &&
      (baseline.status == Status::passed || baseline.status == Status::wrong)) {
    return "it is no longer checked";
  }
  for (const Check& check : baseline.checks) {
    if (!std::ranges::contains(candidate.checks, check.buffer, &Check::buffer))
      return fmt::format("'{}' is no longer checked", check.buffer);
  }
  return std::nullopt;
}

// Decides the cases in which not both sides have run, or in which NEW is checked less.
std::optional<Decision> decide_by_status(const CaseEvidence& evidence) {
  const CaseResult* baseline = evidence.baseline;
  const CaseResult* candidate = evidence.candidate;
  if (!candidate) return Decision{Verdict::missing, "NEW lacks it"};
  if (has_failed(*candidate)) return Decision{Verdict::failed, format_status(*candidate)};
  const bool is_skipped = candidate->status == Status::skipped;
  if (!baseline) {
    if (evidence.obstacle) return make_not_compared(*evidence.obstacle);
    return Decision{Verdict::added, is_skipped ? format_status(*candidate) : ""};
  }
  if (is_skipped)
    return Decision{baseline->status == Status::skipped ? Verdict::skipped : Verdict::missing,
                    format_status(*candidate)};
  if (const auto dropped_check = find_dropped_check(*baseline, *candidate))
    return Decision{Verdict::missing, *dropped_check};
  if (has_run(baseline->status)) return std::nullopt;
  const std::string message = "in OLD, " + format_status(*baseline);
  if (baseline->status == Status::wrong) {
    if (evidence.obstacle) return make_not_compared(*evidence.obstacle);
    return Decision{Verdict::fixed, message};
  }
  return make_not_compared({baseline->status == Status::skipped ? NotComparedCause::old_skipped
                                                                : NotComparedCause::old_failed,
                            message});
}

// Decides the cases in which both sides have run, but their times say nothing.
std::optional<Decision> decide_by_agreement(const CaseEvidence& evidence) {
  if (evidence.obstacle) return make_not_compared(*evidence.obstacle);
  const std::string& message = evidence.agreement.message;
  switch (evidence.agreement.kind) {
    case Agreement::Kind::different_work:
      return make_not_compared({NotComparedCause::different_work, message});
    case Agreement::Kind::unverified:
      return make_not_compared({NotComparedCause::unverified_outputs, message});
    case Agreement::Kind::different_outputs: return Decision{Verdict::failed, message};
    case Agreement::Kind::same_outputs: break;
  }
  if (evidence.baseline->time && evidence.candidate->time) return std::nullopt;
  return make_not_compared({NotComparedCause::not_timed, "it was checked, but not timed"});
}

void apply_decision(const Decision& decision, ComparedCase& compared) {
  compared.verdict = decision.verdict;
  compared.message = decision.message;
  compared.cause = decision.cause;
}

std::vector<StepChange> match_steps(const CaseResult& baseline, const CaseResult& candidate) {
  std::vector<StepChange> steps;
  for (const StepTime& step : baseline.steps) steps.push_back({step.kernel, step.time_ns});
  for (const StepTime& step : candidate.steps) {
    const auto found = std::ranges::find(steps, step.kernel, &StepChange::kernel);
    (found == steps.end() ? steps.emplace_back(step.kernel) : *found).new_ns = step.time_ns;
  }
  if (steps.size() == 1) steps.clear();
  return steps;
}

// Names the kernels that account for a tenth or more of the added time, the largest first.
StringList describe_slower_steps(std::vector<StepChange> steps) {
  const auto get_increase = [](const StepChange& step) {
    return std::max(step.new_ns - step.old_ns, 0.0);
  };
  std::ranges::sort(steps, std::greater(), get_increase);
  const double total_increase =
      std::ranges::fold_left(steps | std::views::transform(get_increase), 0.0, std::plus());
  StringList lines;
  for (const StepChange& step : steps) {
    if (get_increase(step) <= total_increase / 10) break;
    lines.push_back(fmt::format("kernel {}: {} in OLD, {} in NEW", step.kernel,
                                step.old_ns > 0 ? format_time(step.old_ns) : "absent",
                                format_time(step.new_ns)));
  }
  return lines;
}

void add_time_comparison(const CaseEvidence& evidence, ComparedCase& compared) {
  const TimeComparison times = evidence.compare_times();
  compared.ratio = times.ratio;
  compared.verdict = times.verdict;
  compared.cause.reset();
  if (times.new_ns) {
    compared.new_ns = times.new_ns;
    compared.old_ns = *times.new_ns / times.ratio.median;
  }
  compared.steps = match_steps(*evidence.baseline, *evidence.candidate);
  StringList lines =
      times.verdict == Verdict::slower ? describe_slower_steps(compared.steps) : StringList();
  if (!compared.message.empty()) lines.push_back(compared.message);
  compared.message = join(lines, "\n");
}

const char* get_verdict_advice(Verdict verdict) {
  switch (verdict) {
    case Verdict::slower:
      return "NEW takes longer than the threshold allows. Fix the kernel, or raise --threshold if "
             "the cost is intended.";
    case Verdict::inconclusive:
      return "the samples show neither a change nor its absence. Compare live on an idle machine, "
             "or raise --max-time.";
    case Verdict::not_compared:
      return R"(nothing shows that NEW is as fast. Remove the cause; mark a temporary buffer "scratch": true; or, if the change is intended, name the case in --accept.)";
    case Verdict::missing:
      return "NEW no longer runs or checks what OLD did. Restore that, or name the case in "
             "--accept.";
    case Verdict::failed:
      return R"(NEW fails; reproduce that with `clbench run`. If its outputs are meant to differ from OLD's, name the case in --accept, or mark a temporary buffer "scratch": true.)";
    case Verdict::faster:
    case Verdict::same:
    case Verdict::added:
    case Verdict::fixed:
    case Verdict::skipped: return nullptr;
  }
  std::unreachable();
}

}  // namespace

void Comparison::add_case(const CaseEvidence& evidence) {
  const CaseResult* baseline = evidence.baseline;
  const CaseResult* candidate = evidence.candidate;
  const CaseResult& either = candidate ? *candidate : *baseline;
  ComparedCase compared{
      .id = either.id, .device = either.device, .has_run = candidate && has_run(candidate->status)};
  if (baseline && baseline->time) compared.old_ns = baseline->time->median;
  if (candidate && candidate->time) compared.new_ns = candidate->time->median;
  const bool is_intended = is_accepted(compared.id);

  // An accepted change of outputs or checks does not excuse a slowdown on the same work.
  const bool are_times_comparable = baseline && candidate && has_run(baseline->status) &&
                                    compared.has_run && compared.old_ns && compared.new_ns &&
                                    !evidence.obstacle &&
                                    evidence.agreement.kind != Agreement::Kind::different_work;
  const std::optional<Decision> decision =
      decide_by_status(evidence).or_else([&] { return decide_by_agreement(evidence); });
  if (decision) {
    apply_decision(*decision, compared);
    const bool is_acceptable =
        compared.verdict == Verdict::missing ||
        (compared.verdict == Verdict::failed && compared.has_run && !has_failed(*candidate)) ||
        (compared.verdict == Verdict::not_compared &&
         compared.cause != NotComparedCause::interference);
    compared.is_accepted = is_intended && is_acceptable;
    if (compared.is_accepted) compared.message.insert(0, "accepted: ");
    if (compared.is_accepted && compared.verdict == Verdict::failed) {
      compared.verdict = Verdict::not_compared;
      compared.cause = NotComparedCause::not_timed;
    }
  }
  if (!decision || (compared.is_accepted && are_times_comparable)) {
    if (!decision) compared.message = evidence.agreement.message;
    const bool was_missing = compared.verdict == Verdict::missing;
    add_time_comparison(evidence, compared);
    if (was_missing && compared.verdict != Verdict::slower) compared.verdict = Verdict::missing;
    compared.is_accepted &= compared.verdict != Verdict::slower;
  }

  if (is_live && candidate) {
    for (const std::string& note : candidate->notes)
      compared.message += (compared.message.empty() ? "" : "\n") + note;
  }

  const bool needs_acceptance =
      compared.verdict == Verdict::missing || compared.verdict == Verdict::not_compared;
  compared.is_regression = compared.verdict == Verdict::slower ||
                           (needs_acceptance && !compared.is_accepted) ||
                           (compared.verdict == Verdict::inconclusive && strict);
  cases.push_back(std::move(compared));
}

bool Comparison::fails() const {
  return context.interrupted || std::ranges::any_of(cases, [](const ComparedCase& compared) {
           return compared.is_regression || compared.verdict == Verdict::failed;
         });
}

bool Comparison::has_decided_cases() const {
  return std::ranges::any_of(
      cases, [](const ComparedCase& compared) { return compared.has_run || compared.is_accepted; });
}

std::string Comparison::format_status_counts() const {
  std::string text = format_counts(cases, &ComparedCase::verdict);
  std::vector<NotComparedCause> causes;
  for (const ComparedCase& compared : cases) {
    if (compared.cause) causes.push_back(*compared.cause);
  }
  if (!causes.empty())
    text += fmt::format(" (not compared: {})", format_counts(causes, std::identity()));
  const auto accepted_count = std::ranges::count_if(cases, &ComparedCase::is_accepted);
  if (accepted_count > 0) text += fmt::format("; {} accepted", accepted_count);
  return context.interrupted ? text + "; NEW is incomplete" : text;
}

StringList Comparison::get_advice() const {
  std::set<Verdict> verdicts;
  for (const ComparedCase& compared : cases) {
    if (!compared.is_accepted) verdicts.insert(compared.verdict);
  }
  StringList lines;
  for (const Verdict verdict : verdicts) {
    if (const char* advice = get_verdict_advice(verdict))
      lines.push_back(fmt::format("{}: {}", get_name(verdict), advice));
  }
  return lines;
}

}  // namespace clbench
