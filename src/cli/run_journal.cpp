#include "cli/run_journal.hpp"

#include <filesystem>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/output.hpp"
#include "results/provenance.hpp"
#include "results/result.hpp"
#include "results/result_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/journal.hpp"

namespace clbench {
namespace {

void resume_run(const Path& path, Run& run) {
  Run earlier = is_journal_path(path) ? read_journal(path) : read_run(path);
  if (const auto conflict = find_resume_conflict(earlier, run)) {
    throw_input_error("--resume: {} is of another run: {}; drop --resume to start again",
                      path.string(), *conflict);
  }
  run.started = earlier.started;
  run.cases = std::move(earlier.cases);
  log_note(fmt::format("resuming after {} from {}", format_count(run.cases.size(), "finished case"),
                       path.string()));
}

}  // namespace

RunJournal::RunJournal(const Output& output, bool should_resume, Run& run) {
  const std::optional<Path> output_path = output.get_main_output_path();
  if (!output_path) return;
  const Path path = get_journal_path(*output_path);
  journal_.emplace(path);
  if (!journal_->has_earlier_run()) {
    if (should_resume && !run.searches.empty() && is_result_file(*output_path)) {
      try {
        resume_run(*output_path, run);
      } catch (const InputError&) {
        remove();
        throw;
      }
    } else if (should_resume) {
      log_note(fmt::format("there is no {} to resume, so the run starts from its first case",
                           path.string()));
    }
  } else if (should_resume) {
    resume_run(path, run);
  } else {
    const Path backup_path = path.string() + ".old";
    std::filesystem::rename(path, backup_path);
    log_note(
        fmt::format("the journal of an unfinished run is kept as {}; to continue that run, rename "
                    "it back and give --resume",
                    backup_path.string()));
  }
  journal_->start(run);
}

void RunJournal::append(const CaseResult& result) {
  try {
    if (journal_) journal_->append(result);
  } catch (const InputError& error) {
    log_note(fmt::format("{}; the run goes on without its journal", error.what()));
    journal_->remove();
    journal_.reset();
  }
}

void RunJournal::remove() {
  if (journal_) journal_->remove();
}

}  // namespace clbench
