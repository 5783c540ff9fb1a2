#include <string_view>

#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

TEST(Text, RequireChoiceSuggestsANearNameOrListsAll) {
  const auto capture_choice_error = [](std::string_view input) {
    return capture_error_message([&] { require_choice(input, {"cold", "hot"}, "mode"); });
  };
  EXPECT_EQ(capture_choice_error("hot"), "");
  EXPECT_EQ(capture_choice_error("cole"), "unknown mode 'cole'; did you mean 'cold'?");
  EXPECT_EQ(capture_choice_error("freezing"), "unknown mode 'freezing'; choose from cold, hot");
}

TEST(Text, TruncatesOnACharacterBoundary) {
  EXPECT_EQ(truncate_text("aéb", 2), "a...");
  EXPECT_EQ(count_characters("aéb"), 3);
}

TEST(Text, FormatsThreeSignificantDigitsWithAUnit) {
  EXPECT_EQ(format_rate(2.5e9, "B/s"), "2.50 GB/s");
  EXPECT_EQ(format_time(999.6), "1.00 µs");
  EXPECT_EQ(format_bytes(512), "512 B");
  EXPECT_EQ(format_bytes(1536), "1.50 KiB");
}

}  // namespace
}  // namespace clbench
