#include "results/merge.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "results/provenance.hpp"
#include "results/result.hpp"
#include "results/run_union.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// One unsharded result, or the shards of one run.
using RunGroup = std::vector<NamedRun>;

bool have_same_split(const Run& first, const Run& second) {
  return first.shard && second.shard && first.shard->selection == second.shard->selection &&
         first.shard->count == second.shard->count;
}

bool can_join(const RunGroup& group, const Run& run) {
  return std::ranges::all_of(group, [&](const NamedRun& member) {
    if (!have_same_split(member.run, run) || find_shard_conflict(member.run, run)) return false;
    // A repeated index starts the next run, unless it is a retry or the same file again.
    return member.run.shard->index != run.shard->index || member.run.interrupted ||
           member.run.started == run.started;
  });
}

// `runs` is ordered by date.
std::vector<RunGroup> group_runs(std::vector<NamedRun> runs) {
  std::vector<RunGroup> groups;
  for (NamedRun& next : runs) {
    auto latest_first = std::views::reverse(groups);
    const auto group = std::ranges::find_if(
        latest_first, [&](const RunGroup& candidate) { return can_join(candidate, next.run); });
    if (group == latest_first.end()) {
      groups.emplace_back().push_back(std::move(next));
      continue;
    }
    std::erase_if(*group, [&](const NamedRun& member) {
      return member.run.interrupted && member.run.shard->index == next.run.shard->index;
    });
    group->push_back(std::move(next));
  }
  return groups;
}

StringList find_gaps(const RunGroup& group) {
  constexpr size_t max_listed_shards = 100;
  StringList gaps;
  std::set<uint64_t> indexes;
  for (const auto& [name, run] : group) {
    if (run.interrupted) gaps.push_back(fmt::format("{} is incomplete", name));
    if (run.shard) indexes.insert(run.shard->index);
  }
  const uint64_t shard_count = group.front().run.shard.value_or(Shard{.count = 0}).count;
  StringList missing;
  for (uint64_t index = 1; index <= shard_count && missing.size() < max_listed_shards; ++index) {
    if (!indexes.contains(index)) missing.push_back(fmt::format("{}/{}", index, shard_count));
  }
  if (!missing.empty())
    gaps.push_back(
        fmt::format("missing shards: {}, of the run of {}", join(missing), group.front().name));
  return gaps;
}

// Whether `later` is complete, and holds every case that `group` would have held.
bool is_superseded_by(const RunGroup& group, const RunGroup& later) {
  const Run& run = group.front().run;
  const Run& later_run = later.front().run;
  const auto get_selection = [](const Run& source) {
    return source.shard ? source.shard->selection
                        : source.provenance.value_or(Provenance()).selection;
  };
  return find_gaps(later).empty() && !get_selection(run).empty() &&
         get_selection(run) == get_selection(later_run);
}

StringList find_problems(const std::vector<RunGroup>& groups) {
  StringList problems;
  for (auto group = groups.begin(); group != groups.end(); ++group) {
    const StringList gaps = find_gaps(*group);
    const std::span later_groups(group + 1, groups.end());
    if (gaps.empty() || std::ranges::any_of(later_groups, [&](const RunGroup& later) {
          return is_superseded_by(*group, later);
        }))
      continue;
    problems.insert(problems.end(), gaps.begin(), gaps.end());
    for (const RunGroup& later : later_groups) {
      const auto conflict = have_same_split(group->front().run, later.front().run)
                                ? find_shard_conflict(group->front().run, later.front().run)
                                : std::nullopt;
      if (conflict)
        problems.push_back(fmt::format("{} and {} are not shards of one run: {}",
                                       group->front().name, later.front().name, *conflict));
    }
  }
  return problems;
}

}  // namespace

MergedRun merge_runs(std::vector<NamedRun> runs) {
  // A resumed run keeps its date, and must follow the partial result that it completes.
  std::ranges::stable_sort(runs, {}, [](const NamedRun& named) {
    return std::pair(named.run.started, !named.run.interrupted);
  });
  std::vector<RunGroup> groups = group_runs(std::move(runs));
  MergedRun merged{.problems = find_problems(groups)};

  std::set<std::string> duplicate_ids;
  for (RunGroup& group : groups) {
    const bool has_gaps = !find_gaps(group).empty();
    std::vector<Run> shards;
    for (NamedRun& member : group) shards.push_back(std::move(member.run));
    merged.history.emplace_back(join_shards(std::move(shards), duplicate_ids)).interrupted =
        has_gaps;
  }
  merged.run = overlay_runs(merged.history, duplicate_ids);
  merged.run.interrupted = !merged.problems.empty();

  if (!duplicate_ids.empty()) {
    merged.warnings.push_back(fmt::format(
        "{} in several results; the latest is shown, unless it would hide a failure: {}",
        format_count(duplicate_ids.size(), "duplicate case"),
        truncate_text(join({duplicate_ids.begin(), duplicate_ids.end()}), 300)));
  }
  for (const StringList* notes : {&merged.problems, &merged.warnings})
    merged.run.notes.insert(merged.run.notes.end(), notes->begin(), notes->end());
  return merged;
}

}  // namespace clbench
