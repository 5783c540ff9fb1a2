// A space whose times were measured earlier, for `tune --replay`.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/number.hpp"
#include "space/parameter_space.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {

class RecordedSpace {
 public:
  // `text` is a CSV table with a column for each parameter and the column time_ms, which is empty
  // for a failed configuration. Throws an InputError that names `file_name` and the line.
  [[nodiscard]] static RecordedSpace parse(std::string_view text, const std::string& file_name);

  // A configuration without a row is not in the space.
  [[nodiscard]] const ParameterSpace& get_space() const { return space_; }
  [[nodiscard]] size_t get_size() const { return times_ns_->size(); }
  [[nodiscard]] Params get_params(const Configuration& configuration) const;
  // The least time of all rows; absent if all of them failed.
  [[nodiscard]] std::optional<double> find_optimum_ns() const;

  // Runs a search with `pending_count` proposals ahead of the results. Returns its evaluations in
  // order, with times in nanoseconds.
  [[nodiscard]] std::vector<Evaluation> replay(const SearchOptions& options,
                                               size_t pending_count = 1) const;

 private:
  using TimeTable = std::map<Configuration, std::optional<double>>;

  RecordedSpace(const std::vector<Dimension>& dimensions, TimeTable times_ns);

  std::shared_ptr<const TimeTable> times_ns_;
  ParameterSpace space_;
};

}  // namespace clbench
