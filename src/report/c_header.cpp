// The winners of a run's searches, as macros for OpenCL C, C and C++.
#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/search_view.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string format_c_comment(const std::string& text) {
  std::string line = format_single_line(text);
  boost::replace_all(line, "*/", "* /");
  boost::replace_all(line, "/*", "/ *");
  return fmt::format("/* {} */\n", line);
}

// The column names and values of a recorded space may be any text.
bool is_valid_macro(const std::string& name, const std::string& value) {
  const auto is_word_character = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::ranges::all_of(name, is_word_character) &&
         (name[0] < '0' || name[0] > '9') && !value.contains("/*") &&
         !value.substr(0, value.find_last_not_of(' ') + 1).ends_with('\\');
}

std::string format_winner_macros(const SearchView& search, const Run& run) {
  const std::string subject = fmt::format("{} on {}", search.record->group,
                                          run.get_device(search.record->device).get_title());
  if (!search.winner) return format_c_comment(subject) + "#error \"this search has no winner\"\n";
  std::string text =
      format_c_comment(fmt::format("{}: {}", subject, format_time(search.winner->time_ns)));
  for (const std::string& name : search.record->tuned_parameters) {
    const std::string value = format_single_line(format_parameter(search.winner->params, name));
    text += is_valid_macro(name, value)
                ? fmt::format("#define {} {}\n", name, value)
                : format_c_comment(fmt::format("not a valid macro: {} = {}", name, value));
  }
  return text;
}

}  // namespace

std::string format_header_report(const Report& report) {
  const Run& run = report.get_context();
  const std::vector<SearchView> searches = collect_searches(run);
  std::string text = format_c_comment(fmt::format(
      "Written by clbench {}{}.", run.version, run.interrupted ? ", from an incomplete run" : ""));
  if (searches.empty())
    return text + "#error \"the result has no search; use clbench tune or --best\"\n";
  if (searches.size() == 1) return text + format_winner_macros(searches[0], run);
  text +=
      format_c_comment("Define CLBENCH_WINNER as the index of a search below; the default is 0.");
  text += "#ifndef CLBENCH_WINNER\n#define CLBENCH_WINNER 0\n#endif\n";
  for (size_t index = 0; index < searches.size(); ++index) {
    text += fmt::format("\n#{} CLBENCH_WINNER == {}\n{}", index == 0 ? "if" : "elif", index,
                        format_winner_macros(searches[index], run));
  }
  return text + "\n#else\n#error \"CLBENCH_WINNER is not the index of a search\"\n#endif\n";
}

}  // namespace clbench
