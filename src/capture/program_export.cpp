#include "capture/program_export.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "capture/trace_format.hpp"
#include "capture/unique_names.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool is_word_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

std::string make_safe_file_name(const std::string& path) {
  constexpr size_t max_length = 100;
  std::string name = path.substr(path.rfind('/') + 1).substr(0, max_length);
  std::ranges::replace_if(
      name, [](char c) { return !is_word_character(c) && c != '.' && c != '-'; }, '_');
  return name.empty() || name.starts_with('.') ? "header" + name : name;
}

std::string rewrite_includes(const TracedFile& file, const StringList& file_names) {
  std::string text;
  size_t copied_size = 0;
  for (const TracedInclude& include : file.includes) {
    const std::string& name = file_names[include.file_index];
    if (file.text.substr(include.offset, include.length) == '<' + name + '>') continue;
    text += file.text.substr(copied_size, include.offset - copied_size) + '"' + name + '"';
    copied_size = include.offset + include.length;
  }
  return text + file.text.substr(copied_size);
}

// Returns the names of the functions and variables whose declarations start a line with `static`.
std::set<std::string> find_static_names(std::string_view text) {
  std::set<std::string> names;
  for (const auto range : std::views::split(text, '\n')) {
    std::string_view line(range);
    const size_t end = line.find_first_of("(=[;");
    if (!line.starts_with("static ") || end == std::string_view::npos) continue;
    line = line.substr(0, line.find_last_not_of(' ', end - 1) + 1);
    const std::string name(
        std::ranges::find_if_not(line | std::views::reverse, is_word_character).base(), line.end());
    if (!name.empty() && name != "__attribute__") names.insert(name);
  }
  return names;
}

std::string wrap_in_macros(const std::string& text, const std::vector<TracedMacro>& macros) {
  if (macros.empty()) return text;
  std::string wrapped = "// This unit was compiled separately. These macros apply to it alone.\n";
  for (const auto& [name, value] : macros) wrapped += fmt::format("#define {} {}\n", name, value);
  wrapped += text + '\n';
  for (const auto& [name, value] : macros)
    wrapped += fmt::format("#undef {}\n", name.substr(0, name.find('(')));
  return wrapped;
}

class ProgramExporter {
 public:
  ExportedProgram export_units(const std::vector<TracedUnit>& units, const std::string& name) && {
    exported_.macros = units.front().macros;
    StringList options;
    for (const TracedUnit& unit : units) {
      std::erase_if(exported_.macros, [&](const TracedMacro& macro) {
        return !std::ranges::contains(unit.macros, macro);
      });
      for (const std::string& option : unit.options) {
        if (!contains(options, option) || !option.starts_with("-cl-")) options.push_back(option);
      }
    }
    exported_.options = join(options, " ");
    for (const TracedUnit& unit : units) export_unit(unit, name);
    for (const Header& header : headers_ | std::views::values) {
      // A header that one unit includes several times must stay that way.
      std::string& text = exported_.files[header.file_name];
      if (header.unit_count > 1 && !header.is_repeated_in_unit && !text.contains("#pragma once"))
        text.insert(0, "#pragma once\n");
    }
    return std::move(exported_);
  }

 private:
  struct Header {
    std::string file_name;
    size_t unit_count = 0;
    bool is_repeated_in_unit = false;
  };

  Header& add_header(const TracedFile& file) {
    Header& header = headers_[{file.path, file.text}];
    if (header.unit_count++ == 0) {
      const Path name = make_safe_file_name(file.path);
      header.file_name = file_names_.add_name(name.stem(), name.extension());
    }
    return header;
  }

  void export_unit(const TracedUnit& unit, const std::string& name) {
    std::vector<size_t> include_counts(unit.files.size());
    for (const TracedFile& file : unit.files) {
      for (const TracedInclude& include : file.includes) ++include_counts[include.file_index];
    }
    StringList names(1);
    for (size_t index = 1; index < unit.files.size(); ++index) {
      Header& header = add_header(unit.files[index]);
      header.is_repeated_in_unit |= include_counts[index] > 1;
      names.push_back(header.file_name);
    }
    names.front() = exported_.sources.emplace_back(file_names_.add_name(name, ".cl"));
    for (const auto& [file, file_name] : std::views::zip(unit.files, names))
      exported_.files[file_name] = rewrite_includes(file, names);

    std::vector<TracedMacro> own_macros = unit.macros;
    std::erase_if(own_macros, [&](const TracedMacro& macro) {
      return std::ranges::contains(exported_.macros, macro);
    });
    for (const std::string& static_name : find_static_names(unit.files.front().text)) {
      if (!static_names_.insert(static_name).second)
        own_macros.push_back(
            {static_name, fmt::format("{}_unit{}", static_name, exported_.sources.size())});
    }
    std::string& source = exported_.files[names.front()];
    source = wrap_in_macros(source, own_macros);
  }

  ExportedProgram exported_;
  UniqueNames file_names_;
  std::map<std::pair<std::string_view, std::string_view>, Header> headers_;  // by path and text
  std::set<std::string> static_names_;
};

}  // namespace

ExportedProgram export_program(const TracedProgram& program, const std::string& name) {
  return ProgramExporter().export_units(program.units, name);
}

}  // namespace clbench
