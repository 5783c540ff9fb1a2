#include <string>

#include "suite/json.hpp"
#include "support.hpp"

namespace clbench {
namespace {

std::string capture_parse_error(const std::string& text) {
  return capture_error_message([&] { Json::parse({"a.json", text}); });
}

TEST(Json, LocatesKeysAndValuesAfterComments) {
  const Json root = Json::parse({"a.json", "// é\n{ /* é */ \"a\": [1, 22]}"});
  EXPECT_EQ(root.get_member("a").key_location.to_string(), "a.json:2:11");
  EXPECT_EQ(root.get_member("a").get_list()[1].location.to_string(), "a.json:2:20");
}

TEST(Json, AnErrorShowsTheLineAndACaret) {
  EXPECT_EQ(capture_parse_error(R"({"a": 1, "a": 2})"),
            "a.json:1:10: duplicate key 'a'; remove one\n"
            R"(  {"a": 1, "a": 2})"
            "\n           ^");
  EXPECT_THAT(capture_parse_error("[1,]"),
              HasSubstr("a.json:1:4: invalid JSON: a comma must not follow the last item"));
  EXPECT_THAT(capture_parse_error(std::string(65, '[')),
              HasSubstr("a.json:1:65: nested deeper than the limit of 64"));
}

}  // namespace
}  // namespace clbench
