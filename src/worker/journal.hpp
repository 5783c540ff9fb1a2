// An append-only file of finished cases, so that a killed run loses only the case that it was in.
// Its first line is the run without cases, as JSON; each further line is one case.
#pragma once

#include "results/result.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/unique_fd.hpp"

namespace clbench {

// Returns the journal's path for the output file `output`.
Path get_journal_path(const Path& output);
bool is_journal_path(const Path& path);

// Returns the run so far, marked as interrupted. A last line that was cut short is ignored. Throws
// an InputError.
Run read_journal(const Path& path);

// Its functions throw an InputError if the file cannot be written.
class Journal {
 public:
  // Opens or creates the file, and locks it against other runs.
  explicit Journal(Path path);

  // Whether the file held a run when it was opened.
  [[nodiscard]] bool has_earlier_run() const;
  // Replaces the contents with `run` and the cases that it has so far.
  void start(const Run& run);
  void append(const CaseResult& result);
  // Deletes the file, once the results are stored elsewhere.
  void remove();

 private:
  Path path_;
  UniqueFd fd_;
  Stopwatch since_sync_;
};

}  // namespace clbench
