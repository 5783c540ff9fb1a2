#include "worker/oclgrind_log.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_formatted_diagnostics = 5;
constexpr size_t max_quoted_length = 160;

std::string_view trim_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

// Returns the text after the first `separator`; empty if there is none.
std::string_view get_text_after(std::string_view text, std::string_view separator) {
  const size_t offset = text.find(separator);
  return offset == std::string_view::npos ? "" : text.substr(offset + separator.size());
}

// `text` is "Global(3,0,0) Local(3,0,0) Group(0,0,0)", or only its last part.
std::string parse_entity(std::string_view text) {
  const bool is_work_item = text.contains("Global(");
  const std::string_view indexes = get_text_after(text, "(");
  return fmt::format("{} ({})", is_work_item ? "work-item" : "work-group",
                     indexes.substr(0, indexes.find(')')));
}

bool is_false_positive(const Diagnostic& diagnostic) {
  const auto has_instruction = [&](std::string_view opcode, std::string_view text = "") {
    return std::ranges::any_of(diagnostic.locations, [&](const DiagnosticLocation& location) {
      return location.instruction.contains(opcode) && location.instruction.contains(text);
    });
  };
  // Copying a struct is no use of its padding, or of its members that have no value yet.
  if (diagnostic.title.starts_with("Uninitialized value written"))
    return has_instruction("call ", "@llvm.memcpy");
  if (diagnostic.kind != Diagnostic::Kind::data_race) return false;
  // OpenCL C 1.2 has no atomic load. A compare-and-swap loop starts with a plain load, and a
  // volatile load is the usual way to read a value that atomic functions change.
  const bool has_atomic_call =
      has_instruction("call ", "atomic_") || has_instruction("call ", "atom_");
  return (has_instruction("= load ") && has_instruction("call ", "_cmpxchg")) ||
         (has_instruction("= load volatile ") && has_atomic_call);
}

bool should_fold(const Diagnostic& first, const Diagnostic& second) {
  // A title such as "Index (9) exceeds static array size (8)" varies from its first parenthesis.
  const auto get_title_prefix = [](std::string_view title) {
    return title.substr(0, title.find('('));
  };
  const auto is_same_line = [](const DiagnosticLocation& left, const DiagnosticLocation& right) {
    return left.line == right.line && left.file == right.file;
  };
  return first.kernel == second.kernel &&
         get_title_prefix(first.title) == get_title_prefix(second.title) &&
         std::ranges::is_permutation(first.locations, second.locations, is_same_line);
}

// The compiler drops the directories that a path shares with the working directory, and knows
// some include directories only by descriptor. So this returns the source whose path has the most
// trailing components in common with `file`; null if none has its file name.
const Source* find_source(const std::vector<Source>& sources, const Path& file) {
  const Source* best_source = nullptr;
  std::ptrdiff_t best_count = 0;
  const std::vector<Path> file_components(file.begin(), file.end());
  for (const Source& source : sources) {
    const Path path(source.name);
    if (path == file) return &source;
    const std::vector<Path> components(path.begin(), path.end());
    const auto mismatch = std::ranges::mismatch(std::views::reverse(components),
                                                std::views::reverse(file_components));
    if (const auto count = mismatch.in1 - components.rbegin(); count > best_count) {
      best_source = &source;
      best_count = count;
    }
  }
  return best_source;
}

void append_sources(const Program& program, std::vector<Source>& sources) {
  sources.insert(sources.end(), program.sources.begin(), program.sources.end());
  sources.insert(sources.end(), program.headers.begin(), program.headers.end());
}

// `line` counts from 1.
std::string_view get_source_line(std::string_view text, size_t line) {
  for (; line > 1 && !text.empty(); --line) text = get_text_after(text, "\n");
  return trim_blanks(text.substr(0, text.find('\n')));
}

std::string format_diagnostic_location(const DiagnosticLocation& location,
                                       const std::vector<Source>& sources) {
  const std::string entity = location.entity.empty() ? "" : ", " + location.entity;
  if (location.line == 0) return "  unknown line" + entity;
  const Source* source = find_source(sources, location.file);
  if (!source) return fmt::format("  {}:{}{}", location.file, location.line, entity);
  return fmt::format(
      "  {}:{}{}: {}", source->name, location.line, entity,
      truncate_text(get_source_line(*source->text, location.line), max_quoted_length));
}

}  // namespace

void OclgrindLog::append(std::string_view text) {
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    parse_line(std::exchange(incomplete_line_, {}).append(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  incomplete_line_ += text;
}

// A diagnostic is an unindented title, followed by details that are indented with a tab.
void OclgrindLog::parse_line(std::string_view line) {
  if (std::exchange(expects_source_text_, false) && line.starts_with("\t  ")) return;
  if (trim_blanks(line).empty()) return;
  if (line.starts_with('\t')) {
    parse_detail(line.substr(1));
  } else if (std::exchange(expects_fatal_error_cause_, false)) {
    current_.title = fmt::format("fatal error in Oclgrind: {}", line);
  } else {
    finish_diagnostic();
    current_.title = line.substr(0, line.find(" address 0x"));
    if (line.contains(" data race ")) current_.kind = Diagnostic::Kind::data_race;
    expects_fatal_error_cause_ = line.starts_with("OCLGRIND FATAL ERROR");
    if (expects_fatal_error_cause_) current_.kind = Diagnostic::Kind::fatal_error;
  }
}

void OclgrindLog::parse_detail(std::string_view detail) {
  if (detail.starts_with("Kernel:")) {
    current_.kernel = trim_blanks(get_text_after(detail, ":"));
  } else if (detail.starts_with("Entity:") || detail.starts_with("First entity:") ||
             detail.starts_with("Second entity:") || detail.starts_with("Work-group:") ||
             detail.starts_with("Work-item:")) {
    next_location_.entity = parse_entity(detail);
  } else if (detail.starts_with("At line ")) {
    const std::string_view number = get_text_after(detail, "At line ");
    std::from_chars(number.begin(), number.end(), next_location_.line);
    std::string_view file = get_text_after(detail, " of ");
    if (file.ends_with(':')) file.remove_suffix(1);
    next_location_.file = file;
    current_.locations.push_back(std::exchange(next_location_, {}));
    expects_source_text_ = true;
  } else if (detail.starts_with("Debugging information") || detail == "(location unknown)") {
    current_.locations.push_back(std::exchange(next_location_, {}));
  } else if (detail.starts_with("Only ")) {
    current_.title += fmt::format(": only {}", get_text_after(detail, " "));
  } else if (detail.starts_with("  ")) {
    next_location_.instruction = trim_blanks(detail);
  }
}

void OclgrindLog::finish_diagnostic() {
  Diagnostic diagnostic = std::exchange(current_, {});
  next_location_ = {};
  // Other output, such as the compiler's count of warnings, names no kernel.
  if (diagnostic.kernel.empty() && diagnostic.kind != Diagnostic::Kind::fatal_error) return;
  if (is_false_positive(diagnostic)) return;
  ++occurrence_count_;
  const auto earlier = std::ranges::find_if(
      diagnostics_, [&](const Diagnostic& other) { return should_fold(other, diagnostic); });
  if (earlier == diagnostics_.end()) {
    diagnostics_.push_back(std::move(diagnostic));
  } else {
    ++earlier->count;
  }
}

Diagnostics OclgrindLog::take_diagnostics() {
  // A worker that is killed while it logs a race may leave out the instruction that clears it.
  const bool is_truncated =
      current_.kind == Diagnostic::Kind::data_race && current_.locations.size() < 2;
  if (!is_truncated) finish_diagnostic();
  return std::exchange(*this, {}).diagnostics_;
}

std::string format_diagnostics(const Diagnostics& diagnostics, const Plan& plan) {
  std::vector<Source> sources;
  append_sources(plan.program, sources);
  if (plan.reference) append_sources(plan.reference->program, sources);
  StringList lines;
  for (const Diagnostic& diagnostic : diagnostics | std::views::take(max_formatted_diagnostics)) {
    std::string& title = lines.emplace_back(diagnostic.title);
    if (!diagnostic.kernel.empty()) title += ", in kernel " + diagnostic.kernel;
    if (diagnostic.count > 1) title += fmt::format(" ({} times)", diagnostic.count);
    for (const DiagnosticLocation& location : diagnostic.locations)
      lines.push_back(format_diagnostic_location(location, sources));
  }
  if (diagnostics.size() > max_formatted_diagnostics) {
    lines.push_back(
        "and " + format_count(diagnostics.size() - max_formatted_diagnostics, "more diagnostic"));
  }
  return join(lines, "\n");
}

}  // namespace clbench
