#include <algorithm>
#include <cstddef>

#include "results/result.hpp"
#include "results/result_fixtures.hpp"
#include "support.hpp"
#include "support/files.hpp"
#include "worker/journal.hpp"

namespace clbench {
namespace {

TEST(Journal, KeepsEveryWholeLineWhereverItIsCut) {
  TestDirectory directory;
  const Path path = get_journal_path(directory.get_path() / "r.json");
  Journal journal(path);
  EXPECT_FALSE(journal.has_earlier_run());
  journal.start(make_run({make_result("a")}));
  journal.append(make_result("b"));
  const std::string text = read_text(path, 1 << 20);
  for (size_t size = text.find('\n') + 1; size <= text.size();
       size += size + 97 < text.size() ? 97 : 1) {
    const clbench::Run run = read_journal(directory.add_file("cut.journal", text.substr(0, size)));
    EXPECT_TRUE(run.interrupted);
    EXPECT_EQ(run.cases.size(), std::ranges::count(text.substr(0, size), '\n') - 1);
  }
}

TEST(Journal, IsLockedAgainstASecondRun) {
  const TestDirectory directory;
  Journal journal(directory.get_path() / "r.json.journal");
  journal.start(make_run({}));
  EXPECT_THAT(
      capture_error_message([&] { const Journal second(directory.get_path() / "r.json.journal"); }),
      HasSubstr("another clbench is writing"));
}

}  // namespace

}  // namespace clbench
