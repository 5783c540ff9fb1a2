// A built-in workload is a function from parameters and a DeviceInfo to a Plan.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

class WorkloadRequest;

struct Parameter {
  std::string name;
  Value default_value;
  std::string description;
  StringList choices;  // empty for a number
};

struct Workload {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  StringList inputs;
  StringList outputs;
  Plan (*make_plan)(const WorkloadRequest&);

  const Parameter* find_parameter(std::string_view requested) const;
};

const std::vector<Workload>& get_workloads();
const Workload& find_workload(const std::string& name);  // throws an InputError

class ParameterError : public InputError {
 public:
  ParameterError(std::string parameter, const std::string& message)
      : InputError(message), parameter(std::move(parameter)) {}
  std::string parameter;
};

// The values that a suite gives for a workload's inputs.
class UserData {
 public:
  virtual ~UserData() = default;
  virtual bool has(const std::string& buffer) const = 0;
  // The element count of `buffer`, if a file or a list determines it.
  virtual std::optional<size_t> get_count(const std::string& buffer, Type type) const = 0;
  virtual LazyArray get_initial_values(const Buffer& buffer) const = 0;
};

// The parameters, device and user data of one case. The parameter getters throw a ParameterError.
class WorkloadRequest {
 public:
  WorkloadRequest(const Workload& workload, const Case& benchmark_case, const DeviceInfo& device,
                  const UserData& data)
      : workload_(workload), case_(benchmark_case), device_(device), data_(data) {}

  bool has_parameter(const std::string& parameter) const {
    return case_.params.contains(parameter);
  }
  std::string get_choice(const std::string& parameter) const;
  Type get_type(const std::string& parameter = "type") const {
    return Type::parse(get_choice(parameter));
  }
  size_t get_integer(const std::string& parameter, size_t low = 1,
                     size_t high = max_buffer_elements) const;
  // Returns `parameter`, the length of the inputs `buffers`. If the case does not set it, the
  // length of the user's data takes precedence over the default.
  size_t get_length(const std::string& parameter, const StringList& buffers, Type type) const;

  const UserData& get_user_data() const { return data_; }
  RandomStream make_stream(std::string_view buffer) const { return {case_.settings.seed, buffer}; }
  // A read-only buffer with the user's values, or else the generated ones.
  Buffer make_input_buffer(const std::string& name, Type type, size_t count,
                           const std::function<LazyArray(RandomStream)>& generate) const;

  const DeviceInfo& get_device() const { return device_; }
  // Whether to use the GPU form of the kernels instead of the CPU form.
  bool uses_gpu_tuning() const;
  // Whether kernels may use NVIDIA's warp instructions, and rely on its scheduling.
  bool uses_nvidia_ptx() const;

 private:
  const Value& get_value(const std::string& parameter) const;

  const Workload& workload_;
  const Case& case_;
  const DeviceInfo& device_;
  const UserData& data_;
};

}  // namespace clbench
