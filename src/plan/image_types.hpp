// Derives the type of each image of a plan from the parameters that take it.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"

namespace clbench {

// The functions fail with launch_error if an image would need two types.
class ImageTypes {
 public:
  // The arguments of `launch` are bound.
  Outcome<> add_launch(const Launch& launch, const KernelInfo& kernel,
                       std::span<const BufferLayout> buffers);
  void add_swap(std::pair<size_t, size_t> buffer_indexes) { swaps_.insert(buffer_indexes); }
  // Gives each remaining image the type of one that it is swapped with, or else the default.
  Outcome<> complete(std::span<const BufferLayout> buffers);

  // Call complete() first.
  [[nodiscard]] ImageType get_type(size_t buffer_index) const { return types_.at(buffer_index); }

 private:
  std::map<size_t, ImageType> types_;  // by buffer index
  std::set<std::pair<size_t, size_t>> swaps_;
};

}  // namespace clbench
