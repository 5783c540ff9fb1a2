// Parses the diagnostics that Oclgrind logs, and formats them with the user's own source lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "plan/plan.hpp"

namespace clbench {

// One instruction that a diagnostic refers to. A data race has two.
struct DiagnosticLocation {
  std::string file;  // as the compiler's debug information has it; empty if it has none
  size_t line = 0;
  std::string entity;       // "work-item (3,0,0)"
  std::string instruction;  // LLVM IR
};

struct Diagnostic {
  // `fatal_error` is a failure of Oclgrind itself, and says nothing about the kernel.
  enum class Kind : uint8_t { data_race, fatal_error, other };

  Kind kind = Kind::other;
  std::string title;  // without the simulator's address
  std::string kernel;
  std::vector<DiagnosticLocation> locations;
  size_t count = 1;  // of the diagnostics that were folded into this one
};

// In the order of their first occurrence.
using Diagnostics = std::vector<Diagnostic>;

// Folds diagnostics that differ only in addresses and work-items, and drops Oclgrind's known false
// positives.
class OclgrindLog {
 public:
  // `text` may end anywhere in a line.
  void append(std::string_view text);
  // Counts each occurrence since the last take_diagnostics().
  [[nodiscard]] size_t get_occurrence_count() const { return occurrence_count_; }
  Diagnostics take_diagnostics();

 private:
  void parse_line(std::string_view line);
  void parse_detail(std::string_view detail);
  void finish_diagnostic();

  std::string incomplete_line_;
  Diagnostic current_;
  DiagnosticLocation next_location_;
  bool expects_source_text_ = false;
  bool expects_fatal_error_cause_ = false;
  Diagnostics diagnostics_;
  size_t occurrence_count_ = 0;
};

// Oclgrind's own quotation ignores #line, so the source text is taken from the programs of `plan`.
std::string format_diagnostics(const Diagnostics& diagnostics, const Plan& plan);

}  // namespace clbench
