#include "plan/headers.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <regex>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "plan/program.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Appends the file name of each #include in `text`, and of each #define that an #include may use.
void append_included_names(std::string_view text, StringList& names) {
  constexpr size_t max_line_length = 1024;
  static const std::regex directive(
      R"(#\s*(?:include\s*["<]([^">]+)|define\s+\w+\s+["<]([^">]+\.(?:h|hpp|cl|clh|inc))[">]))");
  for (size_t offset = text.find('#'); offset != std::string_view::npos;
       offset = text.find('#', offset + 1)) {
    std::string_view line = text.substr(offset, max_line_length);
    line = line.substr(0, line.find('\n'));
    std::cmatch match;
    if (std::regex_search(line.begin(), line.end(), match, directive,
                          std::regex_constants::match_continuous)) {
      names.push_back(match[match[1].matched ? 1 : 2]);
    }
  }
}

}  // namespace

void find_headers(Program& program) {
  std::vector<Source> files = program.sources;
  std::set<Path> visited;
  for (size_t index = 0; index < files.size(); ++index) {
    StringList names;
    append_included_names(*files[index].text, names);
    if (index == 0) append_included_names(program.format_define_lines(), names);
    std::vector<Path> directories = program.include_directories;
    // A header's own directory is searched first. A source reaches the compiler as a string.
    if (index >= program.sources.size())
      directories.insert(directories.begin(), Path(files[index].name).parent_path());
    for (const std::string& name : names) {
      std::error_code ignored;
      const auto directory = std::ranges::find_if(directories, [&](const Path& candidate) {
        return is_regular_file(candidate / name, ignored);
      });
      if (directory != directories.end() &&
          visited.insert(canonicalize_path(*directory / name)).second) {
        files.push_back(read_source(*directory / name));
      }
    }
  }
  program.headers.assign(files.begin() + std::ssize(program.sources), files.end());
}

}  // namespace clbench
