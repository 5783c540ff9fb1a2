#include <nlohmann/json.hpp>

#include "support.hpp"
#include "support/json_text.hpp"

namespace clbench {
namespace {

TEST(JsonText, KeepsAListOfNumbersOnOneLine) {
  EXPECT_EQ(format_json(JsonValue::parse(R"({"a": [1, 2], "b": ["x"], "c": {}})")),
            "{\n  \"a\": [1,2],\n  \"b\": [\n    \"x\"\n  ],\n  \"c\": {}\n}\n");
}

}  // namespace
}  // namespace clbench
