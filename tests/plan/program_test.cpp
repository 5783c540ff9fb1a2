#include <algorithm>
#include <memory>

#include "plan/program.hpp"

namespace clbench {
namespace {

TEST(Program, MapsEachLineOfItsTextToItsSource) {
  const auto make_text = [](const char* contents) {
    return std::make_shared<const std::string>(contents);
  };
  const Program program{{{"a.cl", make_text("one\ntwo")}, {"b.cl", make_text("three\r\nfour\n")}},
                        {{"N", "zero"}}};
  const std::string text = program.get_text();
  const auto locate_word = [&](const char* word) {
    return program.map_line_to_source(1 +
                                      std::ranges::count(text.substr(0, text.find(word)), '\n'));
  };
  EXPECT_EQ(locate_word("zero"), "<defines>");
  EXPECT_EQ(locate_word("one"), "a.cl:1");
  EXPECT_EQ(locate_word("two"), "a.cl:2");
  EXPECT_EQ(locate_word("four"), "b.cl:2");
}

}  // namespace

}  // namespace clbench
