// The only view that other layers have of OpenCL. Tests replace these interfaces with fakes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/array.hpp"
#include "data/poison.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/timing.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

// A hash of the contents of a buffer, in which the order of the values counts. It is comparable
// only with other checksums of the same buffer.
using Checksum = uint64_t;

struct Download {
  Array values;
  Nanoseconds duration;
};

// An ExecutionPlan that is loaded on a device. A buffer index refers to the memory that has the
// buffer's name after the latest run, since a loop may swap names. Executions that exist at the
// same time share the memory of buffers with equal layouts.
class Execution {
 public:
  virtual ~Execution() = default;

  [[nodiscard]] virtual uint64_t get_device_bytes() const = 0;
  // Call it once for each buffer that has initial values, before the first run. Returns the time
  // of the transfer.
  virtual Outcome<Nanoseconds> upload(size_t buffer_index, const Array& values) = 0;
  // Gives the buffer other initial values, also in the executions that share its memory.
  virtual Outcome<> replace_initial_values(size_t buffer_index, const Array& values) = 0;
  virtual Outcome<Download> download(size_t buffer_index) = 0;
  // Reads each buffer once on the device, and transfers almost nothing.
  virtual Outcome<std::vector<Checksum>> compute_checksums(
      std::span<const size_t> buffer_indexes) = 0;

  // Every run first restores the initial values, and writes poison where there are none, or zeros
  // if `poison` is absent. It fails with Status::wrong only if a loop does not reach its
  // `until_zero` condition, or if a step reads back a value that was never written.
  virtual Outcome<> run(std::optional<Poison> poison) = 0;
  virtual Outcome<Timing> run_timed(CacheMode cache) = 0;
  // Times each command. The result is empty if the device's clock is unusable.
  virtual Outcome<std::vector<StepTime>> run_profiled(CacheMode cache) = 0;

  [[nodiscard]] virtual bool starts_as_poison(size_t buffer_index) const = 0;
  // Whether a fill, a swap or a non-const parameter may change the buffer.
  [[nodiscard]] virtual bool is_writable(size_t buffer_index) const = 0;
  // Whether the program has program-scope variables, which no run restores.
  [[nodiscard]] virtual bool has_program_variables() const = 0;
  // Returns the indexes of the buffers that are not writable, yet differ from their initial values.
  virtual Outcome<std::vector<size_t>> find_changed_inputs() = 0;
  // Returns one message for each buffer whose guard zones have changed.
  virtual Outcome<StringList> find_out_of_bounds_writes() = 0;
};

struct ClockInfo {
  std::string problem;        // why the host's clock is used; empty if the device's is
  Nanoseconds resolution{1};  // as the driver reports it
};

// An open device.
class Session {
 public:
  virtual ~Session() = default;

  // Recent programs are cached, so building one again costs nothing.
  virtual Outcome<BuildInfo> build(const Program& program) = 0;
  virtual Outcome<std::string> get_binary(const Program& program) = 0;
  // Builds a program with program-scope variables again if it has run, to initialize them.
  virtual Outcome<std::unique_ptr<Execution>> load(const ExecutionPlan& plan,
                                                   bool has_guard_zones) = 0;

  virtual Outcome<std::vector<SupportedImageFormat>> list_image_formats() = 0;

  // Validates the device's timestamps against the host's clock. Call it before any timed run.
  virtual Outcome<> calibrate_clock() = 0;
  [[nodiscard]] virtual ClockInfo get_clock_info() const = 0;
  // Times fixed kernels, by name, to show how fast the machine is at this moment.
  virtual Outcome<std::map<std::string, Nanoseconds>> run_control_kernels() = 0;
};

// The OpenCL platforms of this machine.
class Driver {
 public:
  virtual ~Driver() = default;

  // `should_list` is called before each platform is touched, because some abort the process.
  virtual DeviceEnumeration list_devices(
      const std::function<bool(size_t platform_index)>& should_list) = 0;
  // `device` is one of the latest list_devices().
  virtual Outcome<std::unique_ptr<Session>> open_session(const DeviceInfo& device) = 0;
};

std::unique_ptr<Driver> make_opencl_driver();

}  // namespace clbench
