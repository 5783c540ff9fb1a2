#include "plan/program.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <regex>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_source_bytes = size_t{16} << 20U;

class SourceCache {
 public:
  std::shared_ptr<const std::string> read(const Path& path) {
    const std::scoped_lock lock(mutex_);
    auto& text = texts_[path];
    if (text) return text;
    std::string contents = read_text(path, max_source_bytes);
    if (contents.contains('\0')) {
      throw_input_error("{} holds a NUL byte; a kernel source must be UTF-8 text", path.string());
    }
    return text = std::make_shared<const std::string>(std::move(contents));
  }

 private:
  std::mutex mutex_;
  std::map<Path, std::shared_ptr<const std::string>> texts_;
};

SourceCache source_cache;

std::string format_string_literal(std::string text) {
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "\"", "\\\"");
  boost::replace_all(text, "\n", "\\n");
  return '"' + text + '"';
}

}  // namespace

Source read_source(const Path& path) { return {path.string(), source_cache.read(path)}; }

void Program::define(const std::string& name, const std::string& value) {
  const auto is_identifier_character = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
  };
  const auto end = std::ranges::find_if_not(name, is_identifier_character);
  const bool has_parameters = end != name.end() && *end == '(' && name.back() == ')';
  if (end == name.begin() || std::isdigit(name[0]) || (end != name.end() && !has_parameters)) {
    throw_input_error("'{}' is not a macro name; use letters, digits and _", truncate_text(name));
  }
  if ((name + value).find_first_of("\r\n") != std::string::npos || value.ends_with('\\')) {
    throw_input_error("the value of {} must be one line", truncate_text(name));
  }
  std::erase_if(defines, [&](const auto& entry) { return entry.first == name; });
  defines.emplace_back(name, value);
}

void Program::add_include_directory(const Path& path) {
  std::error_code ignored;
  if (!is_directory(path, ignored))
    throw_input_error("the include path {} is not a directory", path.string());
  include_directories.push_back(absolute(path));
}

void Program::set_options(const std::string& text, const Path& base_directory) {
  static const std::regex include_option(R"re((?:^|\s)-I\s?(?:"([^"]{1,4096})"|(\S{1,4096})))re");
  for (std::sregex_iterator match(text.begin(), text.end(), include_option), end; match != end;
       ++match) {
    add_include_directory(base_directory / match->str((*match)[1].matched ? 1 : 2));
  }
  options = std::regex_replace(text, include_option, "");
}

void Program::add_file(const Path& path) {
  sources.push_back(read_source(path));
  const Path directory = absolute(path).parent_path();
  if (!std::ranges::contains(include_directories, directory))
    include_directories.push_back(directory);
}

std::vector<Path> Program::get_files() const {
  std::vector<Path> paths;
  for (const Source& source : sources) paths.emplace_back(source.name);
  for (const Source& header : headers) paths.emplace_back(header.name);
  return paths;
}

std::string Program::format_define_lines() const {
  std::string lines;
  for (const auto& [name, value] : defines) lines += fmt::format("#define {} {}\n", name, value);
  return lines;
}

std::string Program::format_preamble() const {
  // Drivers reject -W options, and leave this warning off.
  std::string text =
      "#ifdef __clang__\n#pragma clang diagnostic warning \"-Wuninitialized\"\n#endif\n";
  // A driver that caches binaries by the source text alone must still notice an edited header.
  if (!headers.empty()) text += fmt::format("#define CLBENCH_SOURCES_{}\n", compute_source_hash());
  text += "#line 1 \"<defines>\"\n";
  return text + format_define_lines();
}

std::string Program::get_text() const {
  std::string text = format_preamble();
  for (const Source& source : sources) {
    text += fmt::format("#line 1 {}\n{}\n\n", format_string_literal(source.name), *source.text);
  }
  return text;
}

std::string Program::map_line_to_source(size_t line) const {
  const size_t preamble_line_count = std::ranges::count(format_preamble(), '\n');
  line -= std::min(line, preamble_line_count);
  for (const Source& source : sources) {
    // Each source has a #line directive before it, and two newlines after it.
    const size_t line_count = std::ranges::count(*source.text, '\n') + 3;
    if (line > 0 && line <= line_count) return fmt::format("{}:{}", source.name, line - 1);
    line -= std::min(line, line_count);
  }
  return "<defines>";
}

std::string Program::compute_source_hash() const {
  std::string digests;
  for (const Source& source : sources) digests += compute_digest(*source.text);
  for (const Source& header : headers) digests += compute_digest(*header.text);
  return compute_digest(digests);
}

std::string Program::format_build_options() const {
  StringList parts;
  for (const auto& [name, value] : defines) parts.push_back(fmt::format("-D{}={}", name, value));
  if (!options.empty()) parts.push_back(options);
  return join(parts, " ");
}

std::string Program::get_cache_key() const {
  std::string identity = get_text() + '\n' + options;
  for (const Path& directory : include_directories) identity += '\n' + directory.string();
  return compute_digest(identity);
}

}  // namespace clbench
