#include "plan/plan.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <fmt/format.h>

#include "data/lazy_array.hpp"
#include "plan/execution_plan.hpp"
#include "plan/steps.hpp"

namespace clbench {
namespace {

void collect_array_sizes(const std::optional<LazyArray>& array,
                         std::map<std::string, size_t>& sizes) {
  if (!array || !sizes.emplace(array->cache_key, array->get_byte_size()).second) return;
  for (const LazyArray& input : *array->inputs) collect_array_sizes(input, sizes);
}

}  // namespace

std::string format_extent(const Extent& extent) {
  return fmt::format("{}", fmt::join(extent, "x"));
}

std::string BufferLayout::get_cache_key() const {
  return fmt::format("({} {} {} {} {} {} {} {} {} {})", name, type.get_name(), count,
                     format_extent(image), std::to_underlying(image_format.channel_order),
                     std::to_underlying(image_format.channel_type), std::to_underlying(access),
                     is_poisoned_once, is_on_host, initial_values_key);
}

BufferLayout Buffer::get_layout() const {
  return {name,        type,
          count,       access,
          image,       is_poisoned_once,
          is_on_host,  initial_values ? initial_values->cache_key : "",
          image_format};
}

size_t Plan::get_buffer_index(const std::string& name) const {
  return std::ranges::find(buffers, name, &Buffer::name) - buffers.begin();
}

ExecutionPlan Plan::get_execution_plan() const {
  ExecutionPlan execution_plan{.program = program, .steps = steps};
  for (const Buffer& buffer : buffers) execution_plan.buffers.push_back(buffer.get_layout());
  return execution_plan;
}

std::map<std::string, size_t> get_host_array_sizes(const Plan& plan) {
  std::map<std::string, size_t> sizes;
  for (const Buffer& buffer : plan.buffers) {
    collect_array_sizes(buffer.initial_values, sizes);
    if (!buffer.expected) continue;
    collect_array_sizes(buffer.expected->values, sizes);
    collect_array_sizes(buffer.expected->indexes, sizes);
    collect_array_sizes(buffer.expected->absolute_error_bounds, sizes);
    collect_array_sizes(buffer.expected->dont_care_masks, sizes);
    if (const auto& any_order = buffer.expected->any_order)
      collect_array_sizes(any_order->selection, sizes);
    if (const auto& predicate = buffer.expected->predicate) {
      for (const LazyArray& input : predicate->inputs) collect_array_sizes(input, sizes);
    }
  }
  return sizes;
}

}  // namespace clbench
