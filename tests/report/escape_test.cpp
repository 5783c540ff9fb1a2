#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "report/escape.hpp"

namespace clbench::report_fixtures {
namespace {

TEST(Escape, MakePrintableReplacesControlsAndRemovesInvalidUtf8) {
  EXPECT_EQ(make_printable("a\x1b\x7f\u009b\u2028z"), "a\uFFFD\uFFFD\uFFFD\uFFFDz");
  EXPECT_EQ(make_printable("a\xFF\r\n\tµ שלום"), "a\n\tµ שלום");
}

TEST(Escape, XmlEscapesMarkupAndNewlines) {
  EXPECT_EQ(escape_xml("<a b=\"c\">&\n"), "&lt;a b=&quot;c&quot;&gt;&amp;&#10;");
}

TEST(Escape, MarkdownEscapesSyntaxAndMentions) {
  EXPECT_EQ(escape_markdown("a|b\n*c* @d <e>"), R"(a\|b \*c\* \@d &lt;e&gt;)");
}

}  // namespace
}  // namespace clbench::report_fixtures
