// The steps of a plan, with their arguments bound to the kernels, ready to be enqueued many times.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "opencl/api.hpp"
#include "opencl/compiler.hpp"
#include "opencl/context.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/image_types.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"

namespace clbench {

struct BoundLaunch {
  Launch launch;
  cl::Kernel kernel;
  const KernelInfo* info;
  std::vector<cl::Sampler> samplers;  // in the order of their arguments
};

struct Command;
using Commands = std::vector<Command>;

struct BoundLoop {
  Loop loop;
  std::deque<Commands> iterations;  // the first ones; only one if the body does not vary
};

// Remembers the commands that the values of earlier runs led to, so that a timed run seldom plans
// and binds. The keys of both maps are the values that the step has read so far.
struct BoundDeferredStep {
  DeferredStep step;
  std::map<std::string, std::pair<size_t, size_t>> next_reads;  // the arguments of a BufferReader
  std::map<std::string, Commands> commands;
};

struct Command : std::variant<BoundLaunch, Fill, Transfer, BoundLoop, BoundDeferredStep> {
  using variant::variant;
};

class CommandList {
 public:
  CommandList(const Context& context, std::vector<BufferLayout> buffers,
              std::shared_ptr<const CompiledProgram> compiled)
      : context_(context), buffers_(std::move(buffers)), compiled_(std::move(compiled)) {}

  // Call it once. Fails if a launch does not match its kernel, or is over a limit of the device.
  Outcome<> bind(const Steps& steps);

  [[nodiscard]] const CompiledProgram& get_program() const { return *compiled_; }
  Commands& get_commands() { return commands_; }
  // Returns the body of `loop` for `iteration`. Past a limit, bodies are not cached but are bound
  // into `temporary`.
  Outcome<Commands*> get_iteration(BoundLoop& loop, size_t iteration, Commands& temporary);
  // Returns the commands of `step` for the values that `read` gives, cached or in `temporary`.
  Outcome<Commands*> resolve_step(BoundDeferredStep& step, const BufferReader& read,
                                  Commands& temporary);
  [[nodiscard]] bool is_writable(size_t buffer_index) const {
    return writable_buffers_.contains(buffer_index) || has_unbound_iterations_;
  }
  [[nodiscard]] ImageType get_image_type(size_t buffer_index) const {
    return image_types_.get_type(buffer_index);
  }

 private:
  Outcome<Commands> bind_steps(const Steps& steps);
  Outcome<Command> bind_step(const Launch& launch);
  Outcome<Command> bind_step(const Fill& fill);
  Outcome<Command> bind_step(const Transfer& transfer);
  Outcome<Command> bind_step(const Loop& loop);
  Outcome<Command> bind_step(const DeferredStep& step);

  const Context& context_;
  std::vector<BufferLayout> buffers_;
  std::shared_ptr<const CompiledProgram> compiled_;
  std::set<size_t> writable_buffers_;
  ImageTypes image_types_;
  size_t command_count_ = 0;  // of all commands that were bound
  bool is_binding_preview_ = false;
  bool has_unbound_iterations_ = false;
  Commands commands_;
};

}  // namespace clbench
