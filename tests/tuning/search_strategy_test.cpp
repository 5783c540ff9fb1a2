#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include "space/parameter_space.hpp"
#include "space/space_fixtures.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {
namespace {

using TimeFunction = std::function<std::optional<double>(const Configuration&)>;

std::vector<Evaluation> run_strategy(const ParameterSpace& space, const SearchOptions& options,
                                     const TimeFunction& get_time, size_t pending_count = 1,
                                     const std::vector<Evaluation>& previous = {}) {
  const auto strategy = make_search_strategy(space, options, previous);
  std::vector<Evaluation> evaluations;
  std::deque<Configuration> pending;
  while (true) {
    const std::optional<Configuration> proposal = strategy->propose();
    if (proposal) pending.push_back(*proposal);
    if (pending.empty()) return evaluations;
    if (proposal && pending.size() < pending_count) continue;
    strategy->record(evaluations.emplace_back(pending.front(), get_time(pending.front())));
    pending.pop_front();
  }
}

std::vector<Configuration> get_configurations(const std::vector<Evaluation>& evaluations) {
  std::vector<Configuration> configurations;
  for (const Evaluation& evaluation : evaluations)
    configurations.push_back(evaluation.configuration);
  return configurations;
}

// The least time is 1, at {2, 5, 3}.
std::optional<double> get_bowl_time(const Configuration& entries) {
  return 1 + 0.1 * (std::abs(int(entries[0]) - 2) + std::abs(int(entries[1]) - 5) +
                    std::abs(int(entries[2]) - 3));
}

double find_best_time(const std::vector<Evaluation>& evaluations) {
  double best_time = HUGE_VAL;
  for (const Evaluation& evaluation : evaluations)
    best_time = std::min(best_time, evaluation.time.value_or(HUGE_VAL));
  return best_time;
}

TEST(SearchStrategy, EachTakesASmallSpaceWholeAndOnce) {
  const ParameterSpace space(
      make_dimensions(3, 3),
      {{{0, 1}, [](const Configuration& entries) { return entries[0] != entries[1]; }}});
  const TimeFunction always_fail = [](const Configuration& /*entries*/) { return std::nullopt; };
  const TimeFunction constant_time = [](const Configuration& /*entries*/) { return 1.0; };
  for (const auto kind :
       {StrategyKind::automatic, StrategyKind::random, StrategyKind::exhaustive}) {
    for (const TimeFunction& get_time : {TimeFunction(get_bowl_time), always_fail, constant_time}) {
      auto configurations =
          get_configurations(run_strategy(space, {.strategy = kind}, get_time, 4));
      std::ranges::sort(configurations);
      EXPECT_EQ(space.try_list(99), configurations);
    }
    EXPECT_EQ(run_strategy(space, {.strategy = kind, .budget = 5}, get_bowl_time, 8).size(), 5);
    EXPECT_EQ(make_search_strategy(space, {.strategy = kind})->get_space_size(), 18);
  }
}

TEST(SearchStrategy, TheExhaustiveOrderIsThatOfTheSpace) {
  const ParameterSpace space(make_dimensions(4, 7), {});
  EXPECT_EQ(space.try_list(9999),
            get_configurations(
                run_strategy(space, {.strategy = StrategyKind::exhaustive}, get_bowl_time)));
}

TEST(SearchStrategy, ARecordedConfigurationCountsAndIsNotProposed) {
  const ParameterSpace space(make_dimensions(1, 5), {});
  const auto strategy =
      make_search_strategy(space, {.strategy = StrategyKind::exhaustive, .budget = 2});
  strategy->record({{0}, 1.0});
  EXPECT_EQ(strategy->propose(), Configuration{1});
  EXPECT_FALSE(strategy->propose());
}

TEST(SearchStrategy, TheSeedDecidesTheProposals) {
  const ParameterSpace space(make_dimensions(3, 8), {});
  const auto search = [&](uint64_t seed) {
    return get_configurations(run_strategy(space, {.budget = 16, .seed = seed}, get_bowl_time, 4));
  };
  const std::vector<Configuration> first = search(1);
  EXPECT_EQ(first, search(1));
  EXPECT_NE(first, search(2));
}

TEST(SearchStrategy, TheModelFindsTheOptimumAndAvoidsFailures) {
  const ParameterSpace space(make_dimensions(3, 10), {});
  const auto get_time = [](const Configuration& entries) {
    return entries[0] >= 4 ? std::nullopt : get_bowl_time(entries);
  };
  const std::vector<Evaluation> evaluations = run_strategy(space, {.budget = 45}, get_time);
  EXPECT_LE(find_best_time(evaluations), 1.1);
  // 60% of the space fails.
  EXPECT_LE(std::count_if(evaluations.begin() + 20, evaluations.end(),
                          [](const Evaluation& evaluation) { return !evaluation.time; }),
            5);
}

TEST(SearchStrategy, StartsFromTheValidWinnersOfThePreviousSize) {
  const ParameterSpace space(make_dimensions(3, 10),
                             {{{0}, [](const Configuration& entries) { return entries[0] < 9; }}});
  std::vector<Evaluation> previous = run_strategy(
      space, {.strategy = StrategyKind::random, .budget = 30, .seed = 1}, get_bowl_time);
  previous.push_back({{2, 5, 4}, 0.9});
  previous.push_back({{9, 0, 0}, 0.1});
  const auto evaluations = run_strategy(space, {.budget = 8}, get_bowl_time, 1, previous);
  EXPECT_EQ(evaluations[0].configuration, (Configuration{2, 5, 4}));
  // The mean time of the space is 1.85.
  for (const Evaluation& evaluation : evaluations) EXPECT_LT(evaluation.time, 1.85);
}

TEST(SearchStrategy, SearchesASpaceThatCannotBeListed) {
  const ParameterSpace space = make_paired_space();
  const auto configurations =
      get_configurations(run_strategy(space, {.budget = 12}, get_bowl_time));
  EXPECT_EQ(ConfigurationSet(configurations.begin(), configurations.end()).size(), 12);
  for (const Configuration& configuration : configurations)
    EXPECT_TRUE(space.contains(configuration));
}

}  // namespace
}  // namespace clbench
