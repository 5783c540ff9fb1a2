#include "results/run_union.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/status.hpp"
#include "results/case_failure.hpp"
#include "results/provenance.hpp"
#include "results/result.hpp"
#include "results/shard_position.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Times that were not measured interleaved can be this far apart by chance.
constexpr double cross_shard_tie_ratio = 1.3;

// Whether `later` shows that the failure `earlier` no longer holds. A wrong result that the same
// sources give only sometimes is still a fault.
bool resolves_failure(const CaseResult& later, const CaseResult& earlier,
                      bool have_sources_changed) {
  const bool has_unknown_file = later.suite_file.empty() != earlier.suite_file.empty();
  const bool is_same_suite =
      later.suite == earlier.suite && (has_unknown_file || later.suite_file == earlier.suite_file);
  if (has_failed(later)) return true;
  if (!is_same_suite || !has_run(later.status)) return false;
  if (earlier.status == Status::unchecked) return later.status == Status::passed;
  return earlier.status != Status::wrong ||
         (later.status == Status::passed && have_sources_changed);
}

class RunUnion {
 public:
  RunUnion(const Run& latest, std::set<std::string>& duplicate_ids)
      : union_{.version = latest.version, .started = latest.started, .host = latest.host},
        duplicate_ids_(duplicate_ids) {}

  // `run` must outlive the union.
  void add_run(const Run& run) {
    const std::map<size_t, size_t> device_indexes = add_devices(run);
    const Shard shard = run.shard.value_or(Shard());
    std::map<size_t, uint64_t> case_counts;  // by device
    for (CaseResult result : run.cases) {
      result.device = device_indexes.at(result.device);
      const uint64_t ordinal = case_counts[result.device]++;
      // A shard of version 0.2.0, which has no provenance, has every Nth case.
      const uint64_t position =
          run.provenance ? get_case_position(shard, ordinal) : ordinal * shard.count + shard.index;
      add_case(std::move(result), run, position);
    }
    for (SearchRecord search : run.searches) {
      search.device = device_indexes.at(search.device);
      std::erase_if(union_.searches, [&](const SearchRecord& earlier) {
        return earlier.device == search.device && earlier.group == search.group;
      });
      union_.searches.push_back(std::move(search));
    }
    for (TuningResult tuning : run.tuning_results) {
      tuning.device = device_indexes.at(tuning.device);
      tunings_[{tuning.device, tuning.group}].push_back(tuning);
    }
    for (const std::string& note : run.notes) {
      if (!contains(union_.notes, note)) union_.notes.push_back(note);
    }
  }

  Run finish_as_shards() {
    for (auto& [key, tunings] : tunings_) add_fastest_winner(tunings);
    std::ranges::stable_sort(union_.cases, {}, [&](const CaseResult& result) {
      return std::pair(result.device, entries_.at({result.device, result.id}).position);
    });
    return finish();
  }

  Run finish_as_history() {
    for (const auto& [key, tunings] : tunings_) {
      if (has_passed(tunings.back().device, tunings.back().winner))
        union_.tuning_results.push_back(tunings.back());
    }
    return finish();
  }

 private:
  using Key = std::pair<size_t, std::string>;  // a device, and a case's id or a tuning group
  struct Entry {
    size_t index;  // in union_.cases
    uint64_t position;
    const Run* run;
  };

  // Returns the index in the union of each device of `run`. Equal models on different hosts are
  // one device, so that the shards of a fleet fit together.
  std::map<size_t, size_t> add_devices(const Run& run) {
    std::map<size_t, size_t> indexes;
    std::set<size_t> used_indexes;
    for (DeviceInfo device : run.devices) {
      const size_t original_index = device.index;
      const auto match = std::ranges::find_if(union_.devices, [&](const DeviceInfo& other) {
        return other.is_same_model(device) && !used_indexes.contains(other.index);
      });
      if (match == union_.devices.end()) {
        while (std::ranges::contains(union_.devices, device.index, &DeviceInfo::index))
          ++device.index;
        union_.devices.push_back(device);
      } else {
        device.index = match->index;
        *match = device;
      }
      indexes[original_index] = device.index;
      used_indexes.insert(device.index);
    }
    return indexes;
  }

  void add_case(CaseResult result, const Run& run, uint64_t position) {
    const auto [found, is_new] = entries_.try_emplace({result.device, result.id},
                                                      Entry{union_.cases.size(), position, &run});
    if (is_new) {
      union_.cases.push_back(std::move(result));
      return;
    }
    duplicate_ids_.insert(result.id);
    Entry& entry = found->second;
    CaseResult& earlier = union_.cases[entry.index];
    const bool have_sources_changed =
        earlier.source_hash != result.source_hash ||
        earlier.build_options != result.build_options ||
        (entry.run->provenance && run.provenance &&
         find_changed_source(*entry.run->provenance, *run.provenance));
    if (has_failed(earlier) && !resolves_failure(result, earlier, have_sources_changed)) return;
    earlier = std::move(result);
    entry.run = &run;
  }

  [[nodiscard]] bool has_passed(size_t device, const std::string& id) const {
    const auto entry = entries_.find({device, id});
    return entry != entries_.end() && union_.cases[entry->second.index].status == Status::passed;
  }

  void add_fastest_winner(std::vector<TuningResult>& tunings) {
    std::erase_if(tunings, [&](const TuningResult& tuning) {
      return !has_passed(tuning.device, tuning.winner);
    });
    if (tunings.empty()) return;
    std::ranges::stable_sort(tunings, {}, &TuningResult::time_ns);
    TuningResult fastest = tunings.front();
    bool has_cross_shard_tie = false;
    for (const TuningResult& other : tunings) {
      if (other.winner == fastest.winner || other.time_ns > cross_shard_tie_ratio * fastest.time_ns)
        continue;
      has_cross_shard_tie = true;
      fastest.ties.push_back(other.winner);
      fastest.ties.insert(fastest.ties.end(), other.ties.begin(), other.ties.end());
    }
    if (has_cross_shard_tie) {
      union_.notes.push_back(
          fmt::format("the fastest cases of {} ran in different shards, so those within 30% count "
                      "as ties; run them together with --best to rank them",
                      fastest.group));
    }
    // One shard may have had no case of the group that passed.
    std::erase_if(union_.notes, [&](const std::string& note) {
      return note.starts_with(fastest.group + " has no best");
    });
    union_.tuning_results.push_back(std::move(fastest));
  }

  Run finish() {
    add_shares_of_peak(union_);
    return std::move(union_);
  }

  Run union_;
  std::set<std::string>& duplicate_ids_;
  std::map<Key, Entry> entries_;
  std::map<Key, std::vector<TuningResult>> tunings_;
};

}  // namespace

Run join_shards(std::vector<Run> shards, std::set<std::string>& duplicate_ids) {
  if (shards.size() == 1) return std::move(shards.front());
  RunUnion run_union(shards.back(), duplicate_ids);
  std::optional<Provenance> provenance = shards.back().provenance;
  for (const Run& shard : shards) {
    run_union.add_run(shard);
    if (!provenance || !shard.provenance) continue;
    provenance->sources.insert(shard.provenance->sources.begin(), shard.provenance->sources.end());
    provenance->selection = shard.shard.value_or(Shard()).selection;
  }
  Run run = run_union.finish_as_shards();
  run.provenance = std::move(provenance);
  return run;
}

Run overlay_runs(std::span<const Run> runs, std::set<std::string>& duplicate_ids) {
  if (runs.size() == 1) return runs.front();
  RunUnion run_union(runs.back(), duplicate_ids);
  for (const Run& run : runs) run_union.add_run(run);
  return run_union.finish_as_history();
}

}  // namespace clbench
