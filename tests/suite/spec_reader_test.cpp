#include "suite/json.hpp"
#include "suite/keys.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

TEST(SpecReader, ErrorsNameTheLocationAndTheFix) {
  expect_located_error(R"({"workload": "scan", "parms": {}})", R"("parms")",
                       "unknown key 'parms'; did you mean 'params'?");
  expect_located_error(R"({"workload": "scan", "workload": "scan"})", R"("workload")",
                       "duplicate key 'workload'; remove one");
  expect_located_error(R"({"name": "a"})", "{", R"(a benchmark needs a "workload" or a "source")");
  expect_located_error(R"({"workload": "scan", "params": {"n": []}})", "[]",
                       "the list is empty; give at least one item");
  expect_located_error(make_kernel_benchmark("", R"({"global": 1})"), R"({"global")",
                       R"(a step needs a "kernel", a "fill", a "copy" or a "repeat")");
  expect_located_error(
      make_kernel_benchmark(R"("x": {"type": "int", "init": {"formula": "i", "file": "a"}})"),
      R"("file")", R"("init" takes one form; remove "formula" or "file")");
  expect_located_error(make_kernel_benchmark(R"("x": {"type": "int", "init": [1, null]})"), "null",
                       "expected a number or an expression");
  expect_located_error(make_kernel_benchmark(R"("x": {"type": "int", "tolerance": {"ulp": 1}})"),
                       R"("tolerance")", R"("tolerance" needs an "expect" beside it)");
}

TEST(SpecReader, RejectsScratchBesideExpect) {
  expect_located_error(
      make_kernel_benchmark(R"("x": {"type": "int", "expect": [1], "scratch": true})"),
      R"("scratch")",
      R"(the contents of a "scratch" buffer are not checked; remove "scratch" or "expect")");
}

TEST(SpecReader, HasExactlyTheKeysOfTheSchema) {
  const Json schema =
      Json::parse({"schema", read_text(SOURCE_DIR "/docs/suite.schema.json", 1000000)});
  for (const auto& [object, keys] : get_suite_keys()) {
    const Json& definition =
        object == "suite" ? schema : schema.get_member("$defs").get_member(object);
    StringList schema_keys;
    for (const Json& property : definition.get_member("properties").get_members())
      schema_keys.push_back(property.key);
    EXPECT_THAT(schema_keys, testing::UnorderedElementsAreArray(keys)) << object;
  }
}

}  // namespace
}  // namespace clbench
