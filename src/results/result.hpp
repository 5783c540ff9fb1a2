// What a run found. Reports and comparisons need nothing else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "data/number.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "plan/timing.hpp"
#include "plan/work_counters.hpp"
#include "results/statistics.hpp"
#include "support/enum_names.hpp"  // IWYU pragma: keep
#include "support/host_info.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

struct Phases {
  Nanoseconds build{};
  Nanoseconds prepare{};  // computing inputs and expected values
  Nanoseconds upload{};
  Nanoseconds download{};  // of the outputs, once
  Nanoseconds check{};
};

struct CpuBaseline {
  std::string name;
  double time_ns = 0;
  double speedup = 0;
  double speedup_with_transfers = 0;
};

// What the gate needs to know of a buffer to tell whether two versions did the same work. Each
// hash covers contents alone, and is empty where it does not apply.
struct BufferFingerprint {
  std::string name;
  std::string scalar_type;
  uint64_t scalar_count = 0;
  bool is_scratch = false;
  std::string input_hash;
  std::string output_hash;     // after the first run
  std::string expected_hash;   // only if the check is not a sample
  std::string predicate_hash;  // only if a predicate is the whole check
};

// make_case_result() builds every one that is not read from a file.
struct CaseResult {
  std::string id;
  std::string suite;
  std::string suite_file;  // as given on the command line; empty for a bundled suite
  std::string name;        // of the benchmark
  std::string workload;
  size_t device = 0;
  Params params;
  Settings settings;

  Status status = Status::crashed;  // never a pass by default
  std::string message;
  StringList notes;

  std::optional<Summary> time;
  Samples samples_ns;
  Samples extra_samples_ns;  // taken beyond settings.samples, for a later comparison
  std::optional<ClockSource> clock;
  // The times of the control kernels, taken between the samples, by name.
  std::map<std::string, Samples> controls_ns;
  std::optional<Phases> phases;
  std::vector<StepTime> steps;
  uint64_t device_bytes = 0;
  WorkCounters work;
  std::optional<double> share_of_peak;
  std::optional<CpuBaseline> cpu;

  std::vector<Check> checks;
  std::vector<BufferFingerprint> buffers;
  std::string printf_output;
  std::string build_log;
  std::string build_options;
  std::string source_hash;

  std::string group;  // of the search that the case is an evaluation of; empty outside a search
  std::vector<uint32_t> value_indexes;  // for `tune`: into each list of values under "tune"

  // Returns `amount` for each second of the median time; 0 if the case has no time.
  [[nodiscard]] double get_rate(double amount) const {
    return time ? amount / time->median * 1e9 : 0;
  }
};

// One search of `tune` or --best. Its evaluations are the cases with its `group` and `device`, in
// their order.
struct SearchRecord {
  std::string group;  // the id of its cases, without the tuned parameters
  size_t device = 0;
  StringList tuned_parameters;
  std::string strategy;
  double configuration_count = 0;  // of the valid ones, which may be an estimate
};

// A configuration that was timed in the final round of a search.
struct Finalist {
  std::string id;
  Summary time;  // in that round
};

// The winner of a search. Results of version 0.2.0 have the members up to `ties`.
struct TuningResult {
  std::string group;
  size_t device = 0;
  std::string winner;
  double time_ns = 0;
  StringList ties;
  Params params;  // all those of the winner, not only the tuned ones
  std::string build_options;
  // The winner, then its ties and the others by time. Empty if there was no final round.
  std::vector<Finalist> finalists;
};

struct Shard {
  uint64_t index = 1;  // from 1
  uint64_t count = 1;
  uint64_t total_cases = 0;  // of all shards, on one device
  std::string selection;     // a hash of their ids
};

// What a run was made from. Results are parts of one run only if these agree.
struct Provenance {
  std::string run_id;                          // from --run-id
  std::string selection;                       // a hash of the ids of its cases
  Settings settings;                           // the defaults, with the command line applied
  std::map<std::string, std::string> sources;  // a hash of each suite, kernel, header and data file
};

struct Run {
  std::string version;
  std::string started;
  HostInfo host;
  std::vector<DeviceInfo> devices;
  std::vector<CaseResult> cases;
  std::vector<SearchRecord> searches;
  std::vector<TuningResult> tuning_results;  // of the searches that have a winner
  std::optional<Shard> shard;
  std::optional<Provenance> provenance;
  bool interrupted = false;  // cases are missing, for whatever cause
  StringList notes;

  // Throws an InputError if no device has this index.
  [[nodiscard]] const DeviceInfo& get_device(size_t index) const;
  // Returns "3 passed, 1 wrong".
  [[nodiscard]] std::string format_status_counts() const;
};

// Counts the items by the enumerator that `project` gives: "3 passed, 1 wrong".
template <class Range, class Projection>
std::string format_counts(Range&& items, Projection project) {
  std::map<std::decay_t<decltype(std::invoke(project, *items.begin()))>, size_t> counts;
  for (const auto& item : items) ++counts[std::invoke(project, item)];
  StringList parts;
  for (const auto& [value, count] : counts)
    parts.push_back(std::to_string(count) + " " + get_name(value));
  return parts.empty() ? "no cases" : join(parts);
}

// Returns an empty run on this machine that starts now.
Run start_run();

// Gives each case its share of the best bandwidth or FLOP/s that the run measured on its device.
void add_shares_of_peak(Run& run);

}  // namespace clbench
