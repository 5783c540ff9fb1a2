// Shows how far a search is, and its best configuration so far.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "cli/console.hpp"
#include "results/result.hpp"
#include "support/stopwatch.hpp"
#include "tuning/search_loop.hpp"

namespace clbench {

// A terminal gets one line that is updated. Any other standard error gets a line for each new best.
class SearchProgress {
 public:
  // `max_evaluation_count` is SIZE_MAX if it is unknown.
  SearchProgress(SearchRecord search, size_t max_evaluation_count)
      : search_(std::move(search)), max_evaluation_count_(max_evaluation_count) {}

  void update(const SearchLoop& loop);

 private:
  SearchRecord search_;
  size_t max_evaluation_count_;
  Stopwatch stopwatch_;
  StatusLine status_line_;
  std::string best_id_;
};

}  // namespace clbench
