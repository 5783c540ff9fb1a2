#include "worker/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/types.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "results/result.hpp"
#include "results/result_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json_text.hpp"
#include "support/stopwatch.hpp"
#include "support/unique_fd.hpp"

namespace clbench {
namespace {

constexpr std::string_view journal_extension = ".journal";
constexpr size_t max_journal_bytes = size_t{2} << 30U;
// A sync takes longer than a tiny case, so cases that end within this time share one.
constexpr Seconds sync_interval{0.1};

std::string format_line(const JsonValue& json) {
  return json.dump(-1, ' ', false, JsonValue::error_handler_t::replace) + '\n';
}

[[noreturn]] void throw_write_error(const Path& path) {
  throw_input_error("cannot write {}: {}", path.string(), std::strerror(errno));
}

UniqueFd open_locked(const Path& path) {
  UniqueFd fd(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (fd.get() < 0) throw_write_error(path);
  // Some network file systems have no locks, which is no reason to stop.
  if (flock(fd.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw_input_error("another clbench is writing {}; give each run an output file of its own",
                      path.string());
  }
  return fd;
}

}  // namespace

Path get_journal_path(const Path& output) {
  return output.string() + std::string(journal_extension);
}

bool is_journal_path(const Path& path) { return path.extension() == journal_extension; }

Run read_journal(const Path& path) {
  const std::string text = read_text(path, max_journal_bytes);
  size_t line_end = text.find('\n');
  Run run = parse_run(std::string_view(text).substr(0, line_end), path.string());
  run.interrupted = true;
  for (size_t line_number = 2; line_end != std::string::npos; ++line_number) {
    const size_t line_start = line_end + 1;
    line_end = text.find('\n', line_start);
    if (line_end == std::string::npos) break;
    run.cases.push_back(
        parse_case_result(std::string_view(text).substr(line_start, line_end - line_start), run,
                          fmt::format("{}:{}", path.string(), line_number)));
  }
  return run;
}

Journal::Journal(Path path) : path_(std::move(path)), fd_(open_locked(path_)) {}

bool Journal::has_earlier_run() const { return lseek(fd_.get(), 0, SEEK_END) > 0; }

void Journal::start(const Run& run) {
  Run header = run;
  header.cases.clear();
  std::string text = format_line(header);
  for (const CaseResult& result : run.cases) text += format_line(result);
  write_file(path_, text);  // atomic, so that a resumed run's cases are never lost
  fd_ = open_locked(path_);
}

void Journal::append(const CaseResult& result) {
  const std::string line = format_line(result);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(fd_.get(), rest.data(), rest.size());
    if (written < 0) throw_write_error(path_);
    rest.remove_prefix(size_t(written));
  }
  if (since_sync_.get_elapsed() < sync_interval) return;
  if (fdatasync(fd_.get()) != 0) throw_write_error(path_);
  since_sync_ = {};
}

void Journal::remove() { unlink(path_.c_str()); }

}  // namespace clbench
