#include "tuning/search_strategy.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "space/parameter_space.hpp"
#include "support/error.hpp"
#include "tuning/model_search.hpp"
#include "tuning/unseen_configurations.hpp"

namespace clbench {
namespace {

class RandomSearch {
 public:
  static std::optional<Configuration> choose_next(UnseenConfigurations& unseen) {
    return unseen.draw_configuration();
  }
};

// Lists a prefix of the space, and a longer one whenever that is used up.
class ExhaustiveSearch {
 public:
  explicit ExhaustiveSearch(const ParameterSpace& space) : space_(space) {}

  std::optional<Configuration> choose_next(const UnseenConfigurations& unseen) {
    while (true) {
      for (; next_index_ < prefix_.size(); ++next_index_) {
        if (!unseen.is_seen(prefix_[next_index_])) return prefix_[next_index_];
      }
      if (is_complete_) return std::nullopt;
      extend_prefix();
    }
  }

 private:
  static constexpr uint64_t step_limit = uint64_t{1} << 28U;

  void extend_prefix() {
    if (max_steps_ >= step_limit) {
      throw_input_error(
          "the exhaustive strategy needs more than {} steps to find the next valid configuration; "
          "use --strategy auto, or list fewer values",
          step_limit);
    }
    max_steps_ *= 4;
    prefix_.clear();
    const auto append = [&](const Configuration& configuration) {
      prefix_.push_back(configuration);
      return true;
    };
    is_complete_ = space_.enumerate(append, max_steps_) == EnumerationEnd::complete;
  }

  const ParameterSpace& space_;
  std::vector<Configuration> prefix_;
  size_t next_index_ = 0;
  uint64_t max_steps_ = 256;
  bool is_complete_ = false;
};

// Applies the budget to the choices of `Search`, and keeps track of the seen configurations.
template <class Search>
class BudgetedSearch final : public SearchStrategy {
 public:
  BudgetedSearch(const ParameterSpace& space, const SearchOptions& options, Search search)
      : budget_(options.budget), unseen_(space, options.seed), search_(std::move(search)) {}

  std::optional<Configuration> propose() override {
    if (unseen_.get_seen_count() >= budget_) return std::nullopt;
    std::optional<Configuration> configuration = search_.choose_next(unseen_);
    if (configuration) unseen_.mark_seen(*configuration);
    return configuration;
  }

  void record(const Evaluation& evaluation) override {
    unseen_.mark_seen(evaluation.configuration);
    if constexpr (requires { search_.record(evaluation); }) search_.record(evaluation);
  }

  [[nodiscard]] std::optional<size_t> get_space_size() const override {
    return unseen_.get_space_size();
  }

 private:
  size_t budget_;
  UnseenConfigurations unseen_;
  Search search_;
};

}  // namespace

std::unique_ptr<SearchStrategy> make_search_strategy(const ParameterSpace& space,
                                                     const SearchOptions& options,
                                                     std::span<const Evaluation> previous) {
  const auto apply_budget = [&]<class Search>(Search search) {
    return std::make_unique<BudgetedSearch<Search>>(space, options, std::move(search));
  };
  switch (options.strategy) {
    case StrategyKind::automatic: return apply_budget(ModelSearch(space, previous));
    case StrategyKind::random: return apply_budget(RandomSearch());
    case StrategyKind::exhaustive: return apply_budget(ExhaustiveSearch(space));
  }
  std::unreachable();
}

}  // namespace clbench
