// The tables of one search.
#pragma once

#include <cstddef>

#include "report/report_model.hpp"
#include "report/search_view.hpp"

namespace clbench {

// Ranks the passed configurations: the finalists by their times in the final round, then the
// others. Has the winner and its ties even if they are more than `max_row_count`.
[[nodiscard]] Table make_ranking_table(const SearchView& search, size_t max_row_count);
// Counts the other configurations by status, with the first case of each status and its message.
[[nodiscard]] Table make_unranked_table(const SearchView& search);

}  // namespace clbench
