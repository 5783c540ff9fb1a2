// Helpers with which the workloads describe their programs, buffers and launches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/steps.hpp"
#include "support/text.hpp"
#include "workloads/workload.hpp"

namespace clbench {

// Selects the form of the kernels. The GPU form has many work-items that each load 16 bytes at a
// time. The CPU form has few work-items, each of which processes a long range in 16-lane vectors.
class TuningPolicy {
 public:
  explicit TuningPolicy(const WorkloadRequest& request)
      : is_gpu_(request.uses_gpu_tuning()),
        is_nvidia_(request.uses_nvidia_ptx()),
        device_(request.get_device()) {}

  bool is_gpu() const { return is_gpu_; }
  bool is_nvidia() const { return is_nvidia_; }
  size_t get_compute_unit_count() const { return std::max<size_t>(device_.compute_units, 1); }
  // The local memory available to one work-group.
  size_t get_local_memory_bytes() const;
  // The number of SIMD lanes of a work-item.
  size_t get_simd_width() const { return is_gpu_ ? 1 : 16; }
  // The number of elements of `element_bytes` in a vector, the unit of loads and stores.
  size_t get_vector_length(size_t element_bytes) const { return is_gpu_ ? 16 / element_bytes : 16; }
  // The OpenCL type in which a vector of `count` scalars is loaded and stored.
  std::string get_word_type(Scalar scalar, size_t count) const;
  // The largest work-group size that suits the device, up to `requested`, a power of two.
  size_t get_work_group_size(size_t requested = 256) const;
  // The number of vectors per work-item, for an array of `vector_count`.
  size_t get_vectors_per_thread(size_t vector_count) const;

  // Makes a program of `files` in kernels/, and of the files that they include. `bytes` is the
  // memory traffic of one run, which decides whether stores are non-temporal.
  Program make_program(const StringList& files, double bytes = 0) const;
  // Makes a launch of at least `items` work-items, in work-groups of the default size.
  Launch make_launch(const std::string& kernel, size_t items, std::vector<Argument> args) const;

 private:
  bool is_gpu_;
  bool is_nvidia_;
  const DeviceInfo& device_;
};

Launch make_group_launch(const std::string& kernel, size_t groups, size_t group_size,
                         std::vector<Argument> args);
inline NumberArgument make_number_argument(Number value) { return {{value}}; }

void define_number(Program& program, const std::string& name, size_t value);
void append_build_option(Program& program, std::string_view option);
// Defines the macros of common/real.cl.
void define_real(Program& program, Scalar scalar);
// Defines the macros of common/group_scan.cl.
void define_group_scan(Program& program, size_t threads, Scalar accumulator,
                       bool is_product = false);
// Defines the macros `name` and `name`_WORD, the arguments of DECLARE_VECTOR for `count` scalars.
void define_vector_type(Program& program, const std::string& name, const TuningPolicy& policy,
                        Scalar scalar, size_t count);
Scalar get_unsigned_scalar(Scalar scalar);

Buffer make_output_buffer(const std::string& name, Type type, size_t count,
                          ExpectedOutputSpec expected);
Buffer make_scratch_buffer(const std::string& name, Type type, size_t count);
// Refers to the buffer `name`, which `plan` must have.
BufferArgument get_buffer_argument(const Plan& plan, std::string_view name);

// The names of the integer types, followed by those of the reals.
StringList get_number_type_names();

}  // namespace clbench
