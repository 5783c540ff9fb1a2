#include "cli/run_provenance.hpp"

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/run_context.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string compute_file_digest(const Path& path) {
  const File file = open_for_reading(path);
  std::string digests;
  std::vector<char> block(size_t{1} << 20U);
  while (const size_t byte_count = std::fread(block.data(), 1, block.size(), file.get()))
    digests += compute_digest({block.data(), byte_count});
  return compute_digest(digests);
}

}  // namespace

// A source is named by its suite and its path relative to that, so that checkouts may differ.
Provenance make_provenance(const PreparedCases& prepared, const Settings& settings,
                           const DeviceInfo& device, const std::string& run_id) {
  Provenance provenance{.run_id = run_id, .settings = settings};
  StringList suite_keys;
  for (const Suite& suite : prepared.suites) {
    std::string key = suite.get_name();
    while (contains(suite_keys, key)) key += "'";
    provenance.sources[suite_keys.emplace_back(key)] = compute_digest(suite.get_source().text);
  }
  std::string ids;
  for (const Case& benchmark_case : prepared.cases) {
    ids += benchmark_case.id + '\n';
    const Suite& suite = prepared.suites[benchmark_case.suite_index];
    const Plan plan = plan_case(suite, benchmark_case, device);
    for (const Path& file : plan.input_files) {
      const Path relative_path = absolute(file).lexically_normal().lexically_proximate(
          absolute(suite.get_source().directory / ".").lexically_normal());
      std::string& hash =
          provenance
              .sources[suite_keys[benchmark_case.suite_index] + ": " + relative_path.string()];
      if (hash.empty()) hash = compute_file_digest(file);
    }
    if (!suite.get_benchmarks()[benchmark_case.benchmark_index].workload) continue;
    for (const Source& source : plan.program.sources) {
      std::string& hash = provenance.sources["built-in: " + source.name];
      if (hash.empty()) hash = compute_digest(*source.text);
    }
  }
  provenance.selection = compute_digest(ids);
  return provenance;
}

}  // namespace clbench
