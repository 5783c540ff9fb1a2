#include "host/host_arrays.hpp"

#include <cstddef>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/cache_key.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "host/host_program.hpp"
#include "host/host_protocol.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "support/host_info.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

size_t get_total_byte_size(const std::vector<HostBuffer>& buffers) {
  size_t byte_count = 0;
  for (const HostBuffer& buffer : buffers)
    byte_count += buffer.get_scalar_count() * get_scalar_size(buffer.type.scalar);
  return byte_count;
}

struct HostCall {
  HostCall(HostProgram program, const std::vector<LazyArray>& inputs, HostRunnerPtr runner)
      : program(std::move(program)),
        runner(std::move(runner)),
        cache_key(this->program.get_cache_key()) {
    for (const LazyArray& input : inputs) cache_key += input.cache_key;
  }

  [[nodiscard]] HostOutputs run(const ArrayList& inputs, Seconds timing_duration = {}) const {
    if (!runner) throw std::logic_error(program.describe() + " was planned without a runner");
    return runner->run_program(program, inputs, cache_key, timing_duration);
  }
  [[nodiscard]] const std::string& get_cache_key() const { return cache_key; }

  HostProgram program;
  HostRunnerPtr runner;
  std::string cache_key;
};

void concatenate_outputs(Array& out, const ArrayList& inputs, const HostCall& call) {
  std::byte* destination = out.data();
  for (const Array& array : call.run(inputs).arrays) {
    std::memcpy(destination, array.data(), array.get_byte_size());
    destination += array.get_byte_size();
  }
}

void copy_slice(Array& out, const ArrayList& inputs, size_t byte_offset) {
  std::memcpy(out.data(), inputs.front()->data() + byte_offset, out.get_byte_size());
}

}  // namespace

HostOutputs HostRunner::run_program(const HostProgram& program, const ArrayList& inputs,
                                    const std::string& cache_key, Seconds timing_duration) {
  const std::string failure_key = make_cache_key(cache_key, program.timeout.count());
  if (!failures_.contains(failure_key)) {
    Outcome<HostOutputs> outputs = run_host_program(program, inputs, timing_duration, on_poll_);
    if (outputs) return *std::move(outputs);
    failures_.emplace(failure_key, std::move(outputs).error());
  }
  throw HostProgramError(failures_.at(failure_key));
}

std::vector<LazyArray> HostRunner::generate_arrays(const HostProgram& generator) {
  const std::string key = generator.get_cache_key();
  std::vector<LazyArray> result = generated_arrays_.get_or_create(key, [&] {
    ArrayList zeros;
    for (const HostBuffer& input : generator.inputs)
      zeros.push_back(make_prefaulted_array(input.type.scalar, input.get_scalar_count()));
    std::vector<LazyArray> arrays;
    for (Array& array : run_program(generator, zeros, key).arrays)
      arrays.push_back(make_list_array(std::move(array)));
    return arrays;
  });
  // The two most recent entries are those of a case and its second seed.
  size_t entry_count = 0;
  size_t byte_count = 0;
  generated_arrays_.evict_if([&](const std::string& /*key*/, const std::vector<LazyArray>& arrays) {
    constexpr size_t max_cached_bytes = size_t{256} << 20U;
    for (const LazyArray& array : arrays) byte_count += array.get_byte_size();
    return ++entry_count > 2 && byte_count > max_cached_bytes;
  });
  return result;
}

std::vector<LazyArray> make_generated_arrays(const HostProgram& generator,
                                             const HostRunnerPtr& runner) {
  // A case that cannot fit is skipped later, by its sizes.
  if (runner && get_total_byte_size(generator.outputs) <= query_host_info().memory_bytes)
    return runner->generate_arrays(generator);
  return make_reference_arrays(generator, {}, nullptr);
}

std::vector<LazyArray> make_reference_arrays(const HostProgram& reference,
                                             const std::vector<LazyArray>& inputs,
                                             const HostRunnerPtr& runner) {
  const HostCall call(reference, inputs, runner);
  const auto make_array = [&](Scalar scalar, size_t size) {
    return make_lazy_array("host program", scalar, size, inputs, concatenate_outputs, call);
  };
  if (reference.outputs.size() == 1) {
    const HostBuffer& output = reference.outputs.front();
    return {make_array(output.type.scalar, output.get_scalar_count())};
  }
  const LazyArray all_outputs = make_array(Scalar::u8, get_total_byte_size(reference.outputs));
  std::vector<LazyArray> arrays;
  size_t byte_offset = 0;
  for (const HostBuffer& output : reference.outputs) {
    arrays.push_back(make_lazy_array("slice", output.type.scalar, output.get_scalar_count(),
                                     {all_outputs}, copy_slice, byte_offset));
    byte_offset += arrays.back().get_byte_size();
  }
  return arrays;
}

Baseline make_reference_baseline(const HostProgram& reference, const std::vector<LazyArray>& inputs,
                                 const HostRunnerPtr& runner) {
  return {.name = std::get<CFunction>(reference.form).path.filename(),
          .inputs = inputs,
          .measure = [call = HostCall(reference, inputs, runner)](const ArrayList& arrays,
                                                                  Seconds time_limit) {
            return call.run(arrays, time_limit).call_times_ns;
          }};
}

}  // namespace clbench
