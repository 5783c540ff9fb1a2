#include "workloads/workload.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/driver_quirks.hpp"
#include "plan/execution_plan.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/registry.hpp"

namespace clbench {

const std::vector<Workload>& get_workloads() {
  static const std::vector<Workload> all{make_elementwise_workload(),  make_reduce_workload(),
                                         make_scan_workload(),         make_radix_sort_workload(),
                                         make_batched_sort_workload(), make_random_workload(),
                                         make_monte_carlo_workload(),  make_peak_workload()};
  return all;
}

const Workload& find_workload(const std::string& name) {
  StringList known;
  for (const Workload& workload : get_workloads()) {
    if (workload.name == name) return workload;
    known.push_back(workload.name);
  }
  throw_input_error("unknown workload '{}'; {}", truncate_text(name),
                    format_suggestion(name, known));
}

const Parameter* Workload::find_parameter(std::string_view requested) const {
  for (const Parameter& candidate : parameters) {
    if (candidate.name == requested) return &candidate;
  }
  return nullptr;
}

const Value& WorkloadRequest::get_value(const std::string& parameter) const {
  return has_parameter(parameter) ? case_.params.at(parameter)
                                  : workload_.find_parameter(parameter)->default_value;
}

std::string WorkloadRequest::get_choice(const std::string& parameter) const {
  std::string text = format_value(get_value(parameter));
  const StringList& choices = workload_.find_parameter(parameter)->choices;
  if (contains(choices, text)) return text;
  throw ParameterError(parameter,
                       fmt::format("{} has no {} '{}'; {}", workload_.name, parameter,
                                   truncate_text(text), format_suggestion(text, choices)));
}

size_t WorkloadRequest::get_integer(const std::string& parameter, size_t low, size_t high) const {
  try {
    const auto* number = std::get_if<Number>(&get_value(parameter));
    if (!number)
      throw_input_error("'{}' is not a number or an expression",
                        truncate_text(format_value(get_value(parameter))));
    return number->to_integer_in_range(low, high);
  } catch (const InputError& error) {
    throw ParameterError(parameter, fmt::format("for {}, {}", parameter, error.what()));
  }
}

size_t WorkloadRequest::get_length(const std::string& parameter, const StringList& buffers,
                                   Type type) const {
  for (const std::string& buffer : has_parameter(parameter) ? StringList() : buffers) {
    if (const auto count = data_.get_count(buffer, type)) return *count;
  }
  return get_integer(parameter);
}

Buffer WorkloadRequest::make_input_buffer(
    const std::string& name, Type type, size_t count,
    const std::function<LazyArray(RandomStream)>& generate) const {
  Buffer buffer{.name = name, .type = type, .count = count, .access = Access::read};
  buffer.initial_values =
      data_.has(name) ? data_.get_initial_values(buffer) : generate(make_stream(name));
  return buffer;
}

bool WorkloadRequest::uses_gpu_tuning() const {
  constexpr size_t min_work_group_size = 256;
  const Tuning tuning = case_.settings.tuning;
  return (tuning == Tuning::automatic ? device_.type == DeviceType::gpu : tuning != Tuning::cpu) &&
         device_.max_work_group_size >= min_work_group_size;
}

bool WorkloadRequest::uses_nvidia_ptx() const {
  return uses_gpu_tuning() && case_.settings.tuning != Tuning::portable &&
         get_driver_quirks(device_).supports_warp_ptx;
}

}  // namespace clbench
