#include <string>

#include <nlohmann/json.hpp>

#include "capture/suite_text.hpp"
#include "suite/evaluation.hpp"
#include "suite/spec.hpp"
#include "suite/spec_writer.hpp"
#include "support.hpp"
#include "support/json_text.hpp"

namespace clbench {
namespace {

TEST(SuiteText, ShortObjectsTakeOneLine) {
  const KernelBenchmarkSpec kernels{.buffers = {{"x", {.type = {"int"}}}}};
  const SuiteSpec suite{.benchmarks = {{.form = kernels, .name = TextSpec{std::string(90, 'a')}}}};
  const std::string text = format_suite(suite);
  EXPECT_THAT(text, HasSubstr("\n    \"buffers\": { \"x\": { \"type\": \"int\" } },\n"));
  EXPECT_EQ(JsonValue::parse(text), write_spec(suite));
}

TEST(SuiteText, ALiteralTextIsNotEvaluated) {
  EXPECT_EQ(evaluate_text(make_literal_text("a${b}$"), {}), "a${b}$");
}

}  // namespace
}  // namespace clbench
