// The commands of one run. A step refers to a buffer by its index in the plan.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "data/number.hpp"
#include "data/type.hpp"
#include "support/text.hpp"

namespace clbench {

using Extent = std::vector<size_t>;  // up to three dimensions

// Returns "64x4".
std::string format_extent(const Extent& extent);

enum class SamplerAddressing : uint8_t { none, clamp_to_edge, clamp, repeat, mirrored_repeat };
constexpr auto get_enumerator_names(SamplerAddressing /*tag*/) {
  return std::array{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
}

enum class SamplerFilter : uint8_t { nearest, linear };
constexpr auto get_enumerator_names(SamplerFilter /*tag*/) {
  return std::array{"nearest", "linear"};
}

// In elements.
struct BufferRange {
  size_t offset = 0;
  size_t count = 0;
};

// Arguments stay untyped until bind_arguments() matches them with the kernel's signature.
struct BufferArgument {
  size_t buffer_index;
  std::optional<BufferRange> range = std::nullopt;  // for a sub-buffer
};
struct NumberArgument {
  std::vector<Number> values;
  std::optional<Type> type;  // if the user stated one
};
struct NullArgument {};
struct LocalArgument {
  size_t bytes;
};
struct SamplerArgument {
  bool normalized = false;
  SamplerAddressing addressing = SamplerAddressing::clamp_to_edge;
  SamplerFilter filter = SamplerFilter::nearest;
};
struct BytesArgument {
  std::vector<std::byte> bytes;
};
using Argument = std::variant<BufferArgument, NumberArgument, NullArgument, LocalArgument,
                              SamplerArgument, BytesArgument>;

struct Launch {
  std::string kernel;
  Extent global;
  Extent local;  // empty: the driver chooses
  std::vector<Argument> args;
  StringList arg_names;  // empty: `args` are in the order of the signature
  Extent offset;
  std::string location;  // in the suite, for messages
};

struct Fill {
  size_t buffer_index;
  Number value;
};

// Copies a buffer or an image to another of the same byte size. One of them may be in pinned host
// memory.
struct Transfer {
  size_t source_index;
  size_t destination_index;
};

struct Step;
using Steps = std::vector<Step>;

struct Loop {
  size_t iteration_count = 0;
  // A function, because a loop with `until_zero` may allow far more iterations than it runs.
  std::function<Steps(size_t iteration)> make_body;
  bool body_varies = false;  // whether make_body depends on its argument
  // Buffers that exchange their memory after each iteration.
  std::vector<std::pair<size_t, size_t>> swaps;
  // The loop ends after an iteration that leaves the first element of this buffer 0.
  std::optional<size_t> until_zero;
};

// Returns the value that a buffer has at this point of a run. `scalar_index` counts components.
using BufferReader = std::function<Number(size_t buffer_index, size_t scalar_index)>;

// A step whose condition, sizes or arguments are read back from the device.
struct DeferredStep {
  // Returns the step, or no step if it is skipped. Depends only on the values that it reads. Throws
  // an InputError if they make the step invalid.
  std::function<Steps(const BufferReader&)> make_steps;
  // The step with placeholders for those values. It shows which kernels and buffers are used.
  Steps preview;
};

struct Step : std::variant<Launch, Fill, Transfer, Loop, DeferredStep> {
  using variant::variant;
};

}  // namespace clbench
