// One combination of a benchmark's parameters.
#pragma once

#include <cstddef>
#include <string>

#include "data/number.hpp"
#include "plan/settings.hpp"
#include "support/text.hpp"

namespace clbench {

struct Case {
  size_t suite_index = 0;
  size_t benchmark_index = 0;
  std::string name;  // of the benchmark
  std::string id;
  Params params;  // evaluated; a workload's defaults are not among them
  Settings settings;
  StringList overridden_parameters;  // those that --set replaced
  bool saves_outputs = true;         // whether it writes its "save" files
  bool is_stored = false;            // its result is kept, so a later comparison may use it
};

// Returns "name/KEY=VALUE/...", sorted by key.
inline std::string make_case_id(std::string name, const Params& params) {
  for (const auto& [key, value] : params) name += "/" + key + "=" + format_value(value);
  return name;
}

}  // namespace clbench
