#include "worker/launch_sampling.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "plan/plan.hpp"
#include "plan/steps.hpp"

namespace clbench {
namespace {

constexpr size_t max_small_plan_bytes = size_t{2} << 20U;
constexpr double max_small_plan_work_items = 1 << 16;
// The fixed cost of a command, as a number of work-items.
constexpr double command_cost = 32;
constexpr size_t max_unfiltered_launches = 8;

// Takes the first iteration of a loop for all, and as the only one if the loop can end early.
double estimate_work_items(const Steps& steps) {
  double total = 0;
  for (const Step& step : steps) {
    total += command_cost;
    if (const auto* launch = std::get_if<Launch>(&step)) {
      total += std::ranges::fold_left(launch->global, 1.0, std::multiplies<>());
    } else if (const auto* loop = std::get_if<Loop>(&step); loop && loop->iteration_count > 0) {
      total += estimate_work_items(loop->make_body(0)) *
               (loop->until_zero ? 1 : double(loop->iteration_count));
    }
  }
  return total;
}

std::set<size_t> sample_iterations(const Loop& loop) {
  if (loop.iteration_count == 0) return {};
  if (loop.until_zero) return {0};  // the only one that is certain to run
  const size_t last = loop.iteration_count - 1;
  return {0, std::min<size_t>(1, last), last};
}

void append_sampled_launches(const Steps& steps, Steps preceding_steps,
                             std::vector<SampledLaunch>& launches) {
  for (const Step& step : steps) {
    if (const auto* launch = std::get_if<Launch>(&step)) {
      launches.push_back({preceding_steps, *launch});
    } else if (const auto* loop = std::get_if<Loop>(&step)) {
      for (const size_t iteration : sample_iterations(*loop)) {
        Steps steps_before_iteration = preceding_steps;
        if (iteration > 0) {
          Loop earlier_iterations = *loop;
          earlier_iterations.iteration_count = iteration;
          steps_before_iteration.emplace_back(std::move(earlier_iterations));
        }
        append_sampled_launches(loop->make_body(iteration), std::move(steps_before_iteration),
                                launches);
      }
    }
    preceding_steps.push_back(step);
  }
}

}  // namespace

std::set<size_t> SampledLaunch::get_buffer_indexes() const {
  std::set<size_t> indexes;
  for (const Argument& argument : launch.args) {
    if (const auto* buffer = std::get_if<BufferArgument>(&argument))
      indexes.insert(buffer->buffer_index);
  }
  return indexes;
}

void inline_setup(Plan& plan) {
  const std::optional<Setup> setup = std::exchange(plan.setup, std::nullopt);
  if (!setup) return;
  plan.steps.insert(plan.steps.begin(), setup->steps.begin(), setup->steps.end());
  for (size_t index = 0; index < plan.buffers.size(); ++index)
    plan.buffers[index].access = setup->buffers[index].access;
}

bool has_sampled_read_back(const Steps& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    const auto* loop = std::get_if<Loop>(&step);
    if (!loop) return std::holds_alternative<DeferredStep>(step);
    return std::ranges::any_of(sample_iterations(*loop), [&](size_t iteration) {
      return has_sampled_read_back(loop->make_body(iteration));
    });
  });
}

bool is_small_plan(const Plan& plan) {
  size_t byte_count = 0;
  for (const Buffer& buffer : plan.buffers) byte_count += buffer.get_byte_size();
  return byte_count <= max_small_plan_bytes &&
         (estimate_work_items(plan.steps) <= max_small_plan_work_items + command_cost ||
          has_sampled_read_back(plan.steps));
}

std::vector<SampledLaunch> sample_launches(const Steps& steps) {
  std::vector<SampledLaunch> launches;
  append_sampled_launches(steps, {}, launches);
  if (launches.size() <= max_unfiltered_launches) return launches;

  std::map<std::string, std::set<size_t>> indexes_by_kernel;
  for (size_t index = 0; index < launches.size(); ++index)
    indexes_by_kernel[launches[index].launch.kernel].insert(index);
  std::vector<SampledLaunch> kept_launches;
  for (size_t index = 0; index < launches.size(); ++index) {
    const std::set<size_t>& indexes = indexes_by_kernel[launches[index].launch.kernel];
    if (index == *indexes.begin() || index == *indexes.rbegin())
      kept_launches.push_back(std::move(launches[index]));
  }
  return kept_launches;
}

}  // namespace clbench
