// The journal of `run`, `exec` and `tune`, and --resume.
#pragma once

#include <optional>

#include "cli/output.hpp"
#include "results/result.hpp"
#include "worker/journal.hpp"

namespace clbench {

class RunJournal {
 public:
  // Starts the journal of `run` beside an output file; without one there is no journal. If
  // `should_resume`, `run` first gets the cases of an earlier journal; a run with searches also
  // continues a finished result. Throws an InputError if that is of another run.
  RunJournal(const Output& output, bool should_resume, Run& run);

  // A journal that cannot be written is given up with a note, since the run can still finish.
  void append(const CaseResult& result);
  // Call it once the complete result is written.
  void remove();

 private:
  std::optional<Journal> journal_;
};

}  // namespace clbench
