// All that is needed to run, verify and rate one case. Built-in workloads and users' benchmarks
// both become a Plan, and no later stage distinguishes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/array_file.hpp"
#include "data/comparator.hpp"
#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/program.hpp"
#include "plan/steps.hpp"
#include "plan/work_counters.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

constexpr size_t max_buffer_elements = size_t{1} << 48U;

// A condition on the outputs, which must hold for each index i of a buffer.
struct Predicate {
  std::string cache_key;  // of the expression, without the contents of `inputs`
  std::vector<LazyArray> inputs;
  // By index in `inputs`: the buffer whose contents after the run replace that array.
  std::map<size_t, std::string> outputs;
  // Returns 1 or 0 for each i below `count`. Throws an InputError where the condition is undefined.
  std::function<std::vector<uint8_t>(const ArrayList& arrays, size_t count)> evaluate;
  // Calls visit(index in `arrays`, index of the scalar) for each read, from several threads.
  std::function<void(const ArrayList& arrays, size_t count,
                     const std::function<void(size_t, size_t)>& visit)>
      visit_reads;
};

// The expected elements may be in any order. At most one member is set. If one is, they are the
// leading elements of the buffer, and the others are not checked.
struct AnyOrder {
  std::optional<LazyArray> selection;  // a byte for each element, which is 1 if it is expected
  std::optional<size_t> count;         // only this many leading expected elements count
  std::string count_buffer;            // the same, with the first expected value of this buffer

  [[nodiscard]] bool is_partial() const { return selection || count || !count_buffer.empty(); }
};

// The lazy form of an ExpectedOutput.
struct ExpectedOutputSpec {
  // Absent: the same buffer after the plan's reference has run, or none if has_only_predicate().
  std::optional<LazyArray> values;
  Tolerance tolerance;
  std::optional<LazyArray> indexes;
  std::optional<LazyArray> absolute_error_bounds;
  std::optional<LazyArray> dont_care_masks;
  // `indexes` is a sample that only saves time: the other elements must be written too.
  bool is_sampled = false;
  // For a formula: returns the values and error bounds at a sample of other indexes.
  std::function<ExpectedOutputSpec(const LazyArray& indexes)> make_sample;
  std::optional<AnyOrder> any_order;
  std::optional<Predicate> predicate;  // alone, or with `any_order`

  [[nodiscard]] bool has_only_predicate() const { return predicate && !any_order; }
  [[nodiscard]] bool is_reference() const { return !values && !has_only_predicate(); }
  // Whether `values` specify the whole buffer.
  [[nodiscard]] bool is_complete() const {
    return values && !indexes && !dont_care_masks && !(any_order && any_order->is_partial());
  }
};

struct Buffer {
  std::string name;
  Type type;
  size_t count = 0;
  std::optional<LazyArray> initial_values;  // absent: the buffer starts as poison
  std::optional<ExpectedOutputSpec> expected;
  std::optional<SaveTarget> save;
  Access access = Access::read_write;
  Extent image;                   // empty for a plain buffer
  bool is_scratch = false;        // its final contents have no meaning
  bool is_poisoned_once = false;  // it keeps its contents from one run to the next
  bool is_on_host = false;        // pinned host memory, for a Transfer
  // The `shape` and `row_length` of the SaveTarget, if a suite saves this buffer of a workload.
  Extent shape;
  size_t row_length = 1;
  ImageFormat image_format;  // only with `image`

  [[nodiscard]] BufferLayout get_layout() const;
  [[nodiscard]] size_t get_scalar_count() const { return count * type.width; }
  [[nodiscard]] size_t get_byte_size() const { return count * type.get_byte_size(); }
};

// Single-threaded host code that does the same work as the kernels.
struct Baseline {
  std::string name;
  std::vector<LazyArray> inputs;
  // Sets up one run, untimed, and returns the function to time.
  std::function<std::function<void()>(const ArrayList&)> prepare;
  // Replaces `prepare` for code in another process. Returns the times of its runs, in nanoseconds.
  std::function<std::vector<double>(const ArrayList&, Seconds time_limit)> measure;
};

// Kernels that compute expected values, from the initial values of the plan's buffers.
struct KernelReference {
  Program program;
  Steps steps;
  std::string cache_key;  // equal keys mean equal outputs
};

struct Plan;

using BufferValues = std::map<size_t, LazyArray>;  // by buffer index

// Untimed steps, whose outcome is the initial data of a plan. The expected values of a plan that
// has them are valid only after apply_setup().
struct Setup {
  std::vector<Buffer> buffers;  // as the steps take them; none has expected values
  Steps steps;
  // Plans the case again, with the values that the steps have written.
  std::function<Plan(const BufferValues&)> make_plan;
};

struct Plan {
  Program program;
  std::vector<Buffer> buffers;
  Steps steps;
  WorkCounters work;
  StringList required_extensions;
  std::string skip_reason;  // if not empty, why no device can run the plan
  std::optional<Baseline> baseline;
  std::optional<KernelReference> reference;
  std::optional<Setup> setup;
  // Plans that are verified but not timed, such as one on edge values.
  std::vector<Plan> validation_plans;
  std::string label;  // names a validation plan in messages
  std::vector<Path> input_files;
  // Set if `buffers` have formulas as expected values, which assume a default KernelArithmetic.
  // Returns the same buffers for another one.
  std::function<std::vector<Buffer>(const KernelArithmetic&)> replan_buffers;

  BufferArgument add_buffer(Buffer buffer) {
    buffers.push_back(std::move(buffer));
    return {buffers.size() - 1};
  }
  // `name` is that of one of `buffers`.
  [[nodiscard]] size_t get_buffer_index(const std::string& name) const;
  [[nodiscard]] ExecutionPlan get_execution_plan() const;
};

// Returns the byte size of every host array that the inputs and checks of `plan` need, by cache
// key.
std::map<std::string, size_t> get_host_array_sizes(const Plan& plan);

}  // namespace clbench
