// The part of a Plan that a device needs: no initial or expected values, and no work counters.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "data/type.hpp"
#include "plan/image_format.hpp"
#include "plan/program.hpp"
#include "plan/steps.hpp"

namespace clbench {

enum class Access : uint8_t { read_write, read, write };
constexpr auto get_enumerator_names(Access /*tag*/) {
  return std::array{"read_write", "read", "write"};
}

// The fields mean the same as those of Buffer.
struct BufferLayout {
  std::string name;
  Type type;
  size_t count = 0;
  Access access = Access::read_write;
  Extent image;
  bool is_poisoned_once = false;
  bool is_on_host = false;
  std::string initial_values_key;  // empty if the buffer starts as poison
  ImageFormat image_format;

  [[nodiscard]] bool has_initial_values() const { return !initial_values_key.empty(); }
  [[nodiscard]] size_t get_byte_size() const { return count * type.get_byte_size(); }
  // The byte size of `argument`, which refers to this buffer.
  [[nodiscard]] size_t get_byte_size(const BufferArgument& argument) const {
    return argument.range ? argument.range->count * type.get_byte_size() : get_byte_size();
  }
  // Equal keys mean equal fields.
  [[nodiscard]] std::string get_cache_key() const;
};

// Whether a value that equals the poison can be taken as unwritten. A kernel may well compute the
// poison of 8 or 16 bits.
[[nodiscard]] inline bool has_distinctive_poison(Scalar scalar) {
  return get_scalar_size(scalar) >= 4;
}

struct ExecutionPlan {
  Program program;
  std::vector<BufferLayout> buffers;
  Steps steps;
};

}  // namespace clbench
