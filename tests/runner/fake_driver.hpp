// A Driver whose kernels are host functions, so that the runner is tested without OpenCL.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/poison.hpp"
#include "opencl/session.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/timing.hpp"
#include "runner/activity.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

// One run of a fake kernel, on the buffers of its plan.
struct FakeRun {
  std::vector<Array>& buffers;
  size_t run_index;  // within the execution
  Timing timing{std::chrono::microseconds(100)};
  StringList out_of_bounds_writes;
  Outcome<> outcome;
};

// What the devices of a FakeDriver do, and what they were asked to do.
struct FakeMachine {
  std::vector<DeviceInfo> devices{{.name = "fake",
                                   .type = DeviceType::cpu,
                                   .memory_bytes = 1 << 30,
                                   .max_allocation_bytes = 1 << 30}};
  std::map<std::string, std::function<void(FakeRun&)>>
      kernels;  // by the name in a plan's last step
  std::function<Outcome<BuildInfo>(const DeviceInfo&, const Program&)> build =
      [](const DeviceInfo& /*device*/, const Program& /*program*/) { return BuildInfo(); };
  StringList launch_log;  // "kernel on device"
  size_t cache_flush_count = 0;
  StringList download_log;  // the names of the buffers
  bool has_program_variables = false;
};

// A transfer takes 1 ns a byte.
class FakeExecution final : public Execution {
 public:
  FakeExecution(FakeMachine& machine, std::string device_name, ExecutionPlan plan)
      : machine_(machine), device_name_(std::move(device_name)), plan_(std::move(plan)) {
    for (const BufferLayout& layout : plan_.buffers)
      buffers_.emplace_back(layout.type.scalar, layout.count * layout.type.width);
  }

  [[nodiscard]] uint64_t get_device_bytes() const override {
    return buffers_.front().get_byte_size();
  }

  Outcome<Nanoseconds> upload(size_t buffer_index, const Array& values) override {
    initial_values_.insert_or_assign(buffer_index, copy_array(values));
    buffers_[buffer_index] = copy_array(values);
    return Nanoseconds(values.get_byte_size());
  }

  Outcome<> replace_initial_values(size_t buffer_index, const Array& values) override {
    return upload(buffer_index, values).transform([](Nanoseconds /*duration*/) {});
  }

  Outcome<std::vector<Checksum>> compute_checksums(
      std::span<const size_t> buffer_indexes) override {
    std::vector<Checksum> checksums;
    for (const size_t index : buffer_indexes)
      checksums.push_back(std::hash<std::string_view>()(buffers_[index].as_chars()));
    return checksums;
  }

  Outcome<Download> download(size_t buffer_index) override {
    machine_.download_log.push_back(plan_.buffers[buffer_index].name);
    return Download{copy_array(buffers_[buffer_index]),
                    Nanoseconds(buffers_[buffer_index].get_byte_size())};
  }

  Outcome<> run(std::optional<Poison> poison) override {
    return run_kernel(poison).transform([](const Timing& /*timing*/) {});
  }

  Outcome<Timing> run_timed(CacheMode cache) override {
    machine_.cache_flush_count += cache == CacheMode::cold ? 1 : 0;
    return run_kernel(Poison::first);
  }

  Outcome<std::vector<StepTime>> run_profiled(CacheMode /*cache*/) override { return {}; }
  [[nodiscard]] bool starts_as_poison(size_t buffer_index) const override {
    return !plan_.buffers[buffer_index].has_initial_values();
  }
  [[nodiscard]] bool is_writable(size_t buffer_index) const override {
    return plan_.buffers[buffer_index].access != Access::read;
  }
  [[nodiscard]] bool has_program_variables() const override {
    return machine_.has_program_variables;
  }
  Outcome<std::vector<size_t>> find_changed_inputs() override {
    std::vector<size_t> indexes;
    for (const auto& [index, values] : initial_values_) {
      if (!is_writable(index) && values.as_chars() != buffers_[index].as_chars())
        indexes.push_back(index);
    }
    return indexes;
  }
  Outcome<StringList> find_out_of_bounds_writes() override { return out_of_bounds_writes_; }

 private:
  static Array copy_array(const Array& values) { return copy_with_stride(values, 1, 1); }

  Outcome<Timing> run_kernel(std::optional<Poison> poison) {
    for (size_t index = 0; index < buffers_.size(); ++index) {
      if (starts_as_poison(index)) {
        buffers_[index].fill_bits(poison ? get_poison_bits(*poison, buffers_[index].scalar()) : 0);
      } else if (is_writable(index)) {
        buffers_[index] = copy_array(initial_values_.at(index));
      }
    }
    const std::string& kernel = std::get<Launch>(plan_.steps.back()).kernel;
    machine_.launch_log.push_back(kernel + " on " + device_name_);
    FakeRun fake_run{buffers_, run_count_++};
    machine_.kernels.at(kernel)(fake_run);
    if (!fake_run.out_of_bounds_writes.empty())
      out_of_bounds_writes_ = fake_run.out_of_bounds_writes;
    return fake_run.outcome.transform([&] { return fake_run.timing; });
  }

  FakeMachine& machine_;
  std::string device_name_;
  ExecutionPlan plan_;
  std::vector<Array> buffers_;
  std::map<size_t, Array> initial_values_;
  StringList out_of_bounds_writes_;
  size_t run_count_ = 0;
};

class FakeSession final : public Session {
 public:
  FakeSession(FakeMachine& machine, DeviceInfo device)
      : machine_(machine), device_(std::move(device)) {}

  Outcome<BuildInfo> build(const Program& program) override {
    return machine_.build(device_, program);
  }
  Outcome<std::string> get_binary(const Program& /*program*/) override { return "binary"; }
  Outcome<std::unique_ptr<Execution>> load(const ExecutionPlan& plan,
                                           bool /*has_guard_zones*/) override {
    return std::make_unique<FakeExecution>(machine_, device_.name, plan);
  }
  Outcome<std::vector<SupportedImageFormat>> list_image_formats() override { return {}; }
  Outcome<> calibrate_clock() override { return {}; }
  [[nodiscard]] ClockInfo get_clock_info() const override { return {"the fake clock stopped"}; }
  Outcome<std::map<std::string, Nanoseconds>> run_control_kernels() override {
    return {{{"compute", Nanoseconds(1000)}}};
  }

 private:
  FakeMachine& machine_;
  DeviceInfo device_;
};

class FakeDriver final : public Driver {
 public:
  explicit FakeDriver(FakeMachine& machine) : machine_(machine) {}

  DeviceEnumeration list_devices(const std::function<bool(size_t)>& should_list) override {
    return {should_list(0) ? machine_.devices : std::vector<DeviceInfo>()};
  }
  Outcome<std::unique_ptr<Session>> open_session(const DeviceInfo& device) override {
    return std::make_unique<FakeSession>(machine_, device);
  }

 private:
  FakeMachine& machine_;
};

struct RecordingMonitor final : ActivityMonitor {
  void begin_activity(const Activity& activity) override { activities.push_back(activity); }
  void set_active_case(size_t index) override { active_case_index = index; }
  void set_printf_forwarding(bool is_enabled) override {
    printf_forwarding_count += is_enabled ? 1 : 0;
  }

  std::vector<Activity> activities;
  size_t active_case_index = 0;
  size_t printf_forwarding_count = 0;
};

// The kernel y = 2 * x, for a plan whose first buffers are x and y, of int.
inline void double_input(FakeRun& run) {
  for (size_t index = 0; index < run.buffers[0].size(); ++index)
    run.buffers[1].as<int>()[index] = 2 * run.buffers[0].as<int>()[index];
}

}  // namespace clbench
