#include "plan/image_types.hpp"

#include <cstddef>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "plan/bind.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "support/enum_names.hpp"

namespace clbench {

Outcome<> ImageTypes::add_launch(const Launch& launch, const KernelInfo& kernel,
                                 std::span<const BufferLayout> buffers) {
  for (const auto& [index, parameter] : std::views::enumerate(kernel.parameters)) {
    const auto* argument = std::get_if<BufferArgument>(&launch.args[index]);
    if (!argument || buffers[argument->buffer_index].image.empty()) continue;
    const std::optional<ImageType> required =
        parameter.is_pointer() ? ImageType::image1d_buffer : find_image_type(parameter.type_name);
    if (!required) continue;
    const ImageType type = types_.try_emplace(argument->buffer_index, *required).first->second;
    if (type == *required) continue;
    return make_argument_error(
        launch, kernel, index,
        fmt::format(R"('{}' is an {} in the other steps; "copy" it to a second buffer)",
                    buffers[argument->buffer_index].name, get_name(type)));
  }
  return {};
}

Outcome<> ImageTypes::complete(std::span<const BufferLayout> buffers) {
  for (size_t previous_size = 0; std::exchange(previous_size, types_.size()) < types_.size();) {
    for (auto [known, other] : swaps_) {
      if (!types_.contains(known)) std::swap(known, other);
      if (!types_.contains(known)) continue;
      const ImageType type = types_[known];
      if (types_.try_emplace(other, type).first->second == type) continue;
      return make_failure(Status::launch_error,
                          fmt::format("'{}' is an {} and '{}' is an {}, so they cannot be swapped",
                                      buffers[known].name, get_name(type), buffers[other].name,
                                      get_name(types_[other])));
    }
  }
  for (const auto& [index, buffer] : std::views::enumerate(buffers)) {
    if (!buffer.image.empty())
      types_.try_emplace(index, get_default_image_type(buffer.image.size()));
  }
  return {};
}

}  // namespace clbench
