#include "workloads/kernel_sources.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "plan/program.hpp"
#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct KernelFile {
  Source source;  // without its #include lines
  StringList dependencies;
};

KernelFile parse_kernel_file(std::string name, std::string_view text) {
  constexpr std::string_view directive = "#include \"";
  StringList dependencies;
  std::string body;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const size_t closing_quote = line.find('"', directive.size());
    if (line.starts_with(directive) && closing_quote != std::string_view::npos) {
      dependencies.emplace_back(line.substr(directive.size(), closing_quote - directive.size()));
    } else {
      body += line;
    }
    body += '\n';
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return {{std::move(name), std::make_shared<const std::string>(std::move(body))},
          std::move(dependencies)};
}

std::map<std::string, KernelFile> parse_embedded_kernel_files() {
  constexpr std::string_view directory = "kernels/";
  std::map<std::string, KernelFile> files;
  for (const auto& [path, text] : get_embedded_files()) {
    if (!path.starts_with(directory)) continue;
    const std::string name(path.substr(directory.size()));
    files.emplace(name, parse_kernel_file(name, text));
  }
  return files;
}

KernelFile load_kernel_file(const std::string& name) {
  const char* directory = std::getenv("CLBENCH_KERNEL_DIR");
  if (directory != nullptr && *directory != '\0') {
    const Source source = read_source(Path(directory) / name);
    return parse_kernel_file(source.name, *source.text);
  }
  static const std::map<std::string, KernelFile> embedded_files = parse_embedded_kernel_files();
  return embedded_files.at(name);
}

void append_kernel_sources(const StringList& names, std::set<std::string>& visited_names,
                           std::vector<Source>& sources) {
  for (const std::string& name : names) {
    if (!visited_names.insert(name).second) continue;
    KernelFile file = load_kernel_file(name);
    append_kernel_sources(file.dependencies, visited_names, sources);
    sources.push_back(std::move(file.source));
  }
}

}  // namespace

std::vector<Source> load_kernel_sources(const StringList& names) {
  std::set<std::string> visited_names;
  std::vector<Source> sources;
  append_kernel_sources(names, visited_names, sources);
  return sources;
}

}  // namespace clbench
