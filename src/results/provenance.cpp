#include "results/provenance.hpp"

#include <time.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"

namespace clbench {
namespace {

constexpr std::chrono::days max_time_between_shards{7};

std::chrono::seconds parse_start_time(const Run& run) {
  std::tm time{};
  strptime(run.started.c_str(), "%Y-%m-%dT%H:%M:%S", &time);
  return std::chrono::seconds(timegm(&time));
}

// For results without a Provenance. A benchmark's hash covers its sources and headers.
std::optional<std::string> find_changed_benchmark(const Run& first, const Run& second) {
  const auto collect_hashes = [](const Run& run) {
    std::map<std::pair<std::string, std::string>, std::set<std::string>> hashes;
    for (const CaseResult& result : run.cases) {
      if (result.workload.empty() && !result.source_hash.empty())
        hashes[{result.suite, result.name}].insert(result.source_hash);
    }
    return hashes;
  };
  const auto second_hashes = collect_hashes(second);
  for (const auto& [benchmark, hashes] : collect_hashes(first)) {
    const auto other = second_hashes.find(benchmark);
    if (other != second_hashes.end() && hashes.size() == 1 && other->second.size() == 1 &&
        hashes != other->second)
      return benchmark.second;
  }
  return std::nullopt;
}

std::optional<std::string> find_common_conflict(const Run& first, const Run& second) {
  if (first.version != second.version)
    return fmt::format("the versions of clbench are {} and {}", first.version, second.version);
  const auto changed_source = first.provenance && second.provenance
                                  ? find_changed_source(*first.provenance, *second.provenance)
                                  : find_changed_benchmark(first, second);
  if (changed_source) return fmt::format("the source {} differs", *changed_source);
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_changed_source(const Provenance& first, const Provenance& second) {
  for (const auto& [name, hash] : first.sources) {
    const auto other = second.sources.find(name);
    if (other != second.sources.end() && other->second != hash) return name;
  }
  return std::nullopt;
}

std::optional<std::string> find_shard_conflict(const Run& first, const Run& second) {
  if (auto conflict = find_common_conflict(first, second)) return conflict;
  if (first.provenance && second.provenance) {
    const std::string& run_id = first.provenance->run_id;
    if (run_id != second.provenance->run_id)
      return fmt::format("their --run-id is '{}' and '{}'", run_id, second.provenance->run_id);
    // A shard may be repeated with more time.
    Settings settings = first.provenance->settings;
    settings.timeout = second.provenance->settings.timeout;
    settings.max_time = second.provenance->settings.max_time;
    if (settings != second.provenance->settings) return "their settings differ";
    if (!run_id.empty()) return std::nullopt;
  }
  if (std::chrono::abs(parse_start_time(first) - parse_start_time(second)) >
      max_time_between_shards) {
    return fmt::format("they started more than {} days apart", max_time_between_shards.count());
  }
  return std::nullopt;
}

std::optional<std::string> find_resume_conflict(const Run& journaled, const Run& current) {
  if (!journaled.provenance || !current.provenance) return "it does not record its sources";
  if (auto conflict = find_common_conflict(journaled, current)) return conflict;
  if (journaled.provenance->selection != current.provenance->selection)
    return "the selection of cases differs";
  if (journaled.provenance->sources != current.provenance->sources)
    return "the source files differ";
  if (journaled.provenance->settings != current.provenance->settings) return "the settings differ";
  const auto is_same_device = [](const DeviceInfo& first, const DeviceInfo& second) {
    return first.index == second.index && first.is_same_model(second) &&
           first.driver == second.driver;
  };
  if (!std::ranges::equal(journaled.devices, current.devices, is_same_device))
    return "the device or its driver differs";
  return std::nullopt;
}

}  // namespace clbench
