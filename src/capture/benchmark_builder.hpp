// Describes a recorded launch as a benchmark.
#pragma once

#include <string>
#include <variant>

#include "capture/data_store.hpp"
#include "capture/trace_format.hpp"
#include "plan/signature.hpp"
#include "suite/spec.hpp"
#include "support/text.hpp"

namespace clbench {

struct CapturedBenchmark {
  std::string name;
  KernelBenchmarkSpec spec;
  // The buffers that the signature lets the kernel write, although their contents did not change.
  StringList unchanged_writable_buffers;
  StringList notes;  // sentences for the user
};

// Returns `values`, which are a value, a list or a file, as the alternative of another variant.
template <class Target, class Source>
[[nodiscard]] Target convert_values(const Source& values) {
  if (const auto* value = std::get_if<ValueSpec>(&values)) return *value;
  if (const auto* list = std::get_if<ScalarListSpec>(&values)) return *list;
  return std::get<DataFileSpec>(values);
}

// `kernel` is the signature of the launched kernel. The result has no program yet. Throws an
// InputError with the reason if a suite cannot express the launch.
[[nodiscard]] CapturedBenchmark build_benchmark(const std::string& name, const TracedLaunch& launch,
                                                const KernelInfo& kernel, DataStore& data);

}  // namespace clbench
