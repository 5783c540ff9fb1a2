// Finds and parses suites.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "data/array_file.hpp"
#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "host/host_arrays.hpp"
#include "plan/device_info.hpp"
#include "suite/spec.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workloads/workload.hpp"

namespace clbench {

struct SuiteSource {
  std::string name;  // as messages show it
  std::string text;
  Path directory;  // the base of the suite's relative paths
  Path file;       // empty unless `text` was read from a file
};

// `target` is a suite file, else a bundled suite, else a workload. Throws an InputError.
[[nodiscard]] SuiteSource find_suite(const std::string& target);
[[nodiscard]] SuiteSource find_bundled_suite(const std::string& name);
[[nodiscard]] StringList get_bundled_suite_names();
// Returns the names of the bundled suites and of the workloads.
[[nodiscard]] StringList get_target_names();

// A BenchmarkSpec with its workload and its "let" names resolved.
struct Benchmark {
  const BenchmarkSpec* spec = nullptr;  // owned by the Suite
  const Workload* workload = nullptr;   // null for the user's kernels
  Scope scope;  // the workload's defaults, the "let" names and the device's properties
  std::set<std::string> identifiers;  // the words in the strings of a workload benchmark

  // Returns `scope` with a case's parameters added.
  [[nodiscard]] Scope make_scope(const Params& params) const;
  // Returns the first definition of `name` in "params", or null.
  [[nodiscard]] const NamedSpec<ValueListSpec>* find_parameter(const std::string& name) const;
};

// Copies share the spec and the cache of data files.
class Suite {
 public:
  // Checks the structure of the suite; its values are checked when a case is planned. Throws a
  // LocatedError.
  explicit Suite(const SuiteSource& source);

  [[nodiscard]] const SuiteSource& get_source() const { return source_; }
  [[nodiscard]] const std::string& get_name() const { return name_; }
  [[nodiscard]] const SuiteSpec& get_spec() const { return *spec_; }
  [[nodiscard]] const std::vector<Benchmark>& get_benchmarks() const { return benchmarks_; }
  [[nodiscard]] DataFileCache& get_data_files() const { return *data_files_; }

  // Only the plans of a suite with a runner can be executed, if they have host programs.
  void set_host_runner(const HostRunnerPtr& runner) { host_runner_ = runner; }
  [[nodiscard]] const HostRunnerPtr& get_host_runner() const { return host_runner_; }
  // Whether the text has a name such as device_compute_units, which is unknown until set_device().
  [[nodiscard]] bool uses_device_properties() const { return uses_device_properties_; }
  void set_device(const DeviceInfo& device);

 private:
  SuiteSource source_;
  std::shared_ptr<const SuiteSpec> spec_;
  std::string name_;
  std::vector<Benchmark> benchmarks_;
  bool uses_device_properties_ = false;
  std::shared_ptr<DataFileCache> data_files_ = std::make_shared<DataFileCache>();
  HostRunnerPtr host_runner_;
};

using Suites = std::vector<Suite>;

// Gives the suites the least value of each property among the devices, so that their cases are
// valid on all of them. Calls `get_devices` only if a suite uses a property.
void bind_device_properties(Suites& suites,
                            const std::function<std::vector<DeviceInfo>()>& get_devices);

}  // namespace clbench
