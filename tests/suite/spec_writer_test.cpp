#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "data/cache_key.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/expand.hpp"
#include "suite/keys.hpp"
#include "suite/planning.hpp"
#include "suite/spec_writer.hpp"
#include "suite/suite.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "support/json_text.hpp"

namespace clbench {
namespace {

// Each describe() overload covers every field that a suite can influence, except source locations.
std::string describe(const BufferArgument& argument) {
  const BufferRange range = argument.range.value_or(BufferRange());
  return make_cache_key(argument.buffer_index, range.offset, range.count);
}
std::string describe(const NumberArgument& argument) {
  return make_cache_key(argument.values, argument.type);
}
std::string describe(const NullArgument& /*argument*/) { return ""; }
std::string describe(const LocalArgument& argument) { return make_cache_key(argument.bytes); }
std::string describe(const SamplerArgument& sampler) {
  return make_cache_key(sampler.normalized, sampler.addressing, sampler.filter);
}
std::string describe(const BytesArgument& argument) { return make_cache_key(argument.bytes); }
std::string describe(const Steps& steps);

std::string describe(const Launch& launch) {
  std::string text =
      make_cache_key(launch.kernel, launch.global, launch.local, launch.offset, launch.arg_names);
  for (const Argument& argument : launch.args) {
    text += make_cache_key(argument.index(),
                           std::visit([](const auto& form) { return describe(form); }, argument));
  }
  return text;
}
std::string describe(const Fill& fill) { return make_cache_key(fill.buffer_index, fill.value); }
std::string describe(const Transfer& transfer) {
  return make_cache_key(transfer.source_index, transfer.destination_index);
}
std::string describe(const Loop& loop) {
  return make_cache_key(
      loop.iteration_count, loop.body_varies, loop.swaps, loop.until_zero,
      loop.iteration_count > 0 ? describe(loop.make_body(loop.iteration_count - 1)) : "");
}
std::string describe(const DeferredStep& step) { return describe(step.preview); }
std::string describe(const Steps& steps) {
  std::string text;
  for (const Step::variant& step : steps)
    text += std::visit([](const auto& form) { return describe(form); }, step);
  return text;
}
std::string describe(const std::optional<LazyArray>& array) {
  return array ? array->cache_key : "";
}

std::string describe(const Plan& plan) {
  std::string text = make_cache_key(plan.program, describe(plan.steps), plan.work.items,
                                    plan.work.bytes, plan.work.flops, plan.required_extensions);
  if (plan.setup) text += describe(plan.setup->steps);
  if (plan.reference)
    text += make_cache_key(plan.reference->program, describe(plan.reference->steps));
  for (const Buffer& buffer : plan.buffers) {
    text += make_cache_key(buffer.get_layout(), buffer.is_scratch);
    if (buffer.save)
      text += make_cache_key(buffer.save->file.path.string(), buffer.save->file.format);
    if (!buffer.expected) continue;
    const Tolerance& tolerance = buffer.expected->tolerance;
    text += make_cache_key(describe(buffer.expected->values), describe(buffer.expected->indexes),
                           tolerance.rule, tolerance.ulp, tolerance.rel, tolerance.abs);
  }
  return text;
}

Suite rewrite_suite(const Suite& suite) {
  SuiteSource source = suite.get_source();
  source.text = format_json(write_spec(suite.get_spec()));
  return Suite(source);
}

// Compares all cases, and the plans of up to 20 that `rng` chooses.
void expect_round_trip(const Suite& suite, std::mt19937_64& rng) {
  const DeviceInfo device{.type = DeviceType::cpu,
                          .local_memory_bytes = 65536,
                          .max_work_group_size = 1024,
                          .fp64 = true};
  Suites suites{suite, rewrite_suite(suite)};
  bind_device_properties(suites, [&] { return std::vector{device}; });
  const Suite& original = suites[0];
  const Suite& copy = suites[1];
  EXPECT_EQ(copy.get_name(), original.get_name());
  EXPECT_EQ(rewrite_suite(copy).get_source().text, copy.get_source().text);
  const Overrides overrides{.defaults = {.seed = rng()}};
  const std::vector<Case> expected = expand_cases({original}, overrides);
  const std::vector<Case> actual = expand_cases({copy}, overrides);
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t index = 0; index < expected.size(); ++index) {
    ASSERT_EQ(actual[index].id, expected[index].id);
    ASSERT_EQ(actual[index].settings, expected[index].settings) << expected[index].id;
    if (rng() % expected.size() >= 20) continue;
    EXPECT_EQ(describe(plan_case(copy, actual[index], device)),
              describe(plan_case(original, expected[index], device)))
        << expected[index].id;
  }
}

constexpr const char* every_form_path = SOURCE_DIR "/tests/suite/every_form.json";

TEST(SpecWriter, EverySuiteRoundTripsToTheSameCasesAndPlans) {
  std::set<Path> paths{every_form_path};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SOURCE_DIR "/suites")) {
    if (entry.path().extension() == ".json") paths.insert(entry.path());
  }
  ASSERT_GE(paths.size(), 11);
  std::mt19937_64 rng(5);
  for (const Path& path : paths) {
    SCOPED_TRACE(path);
    expect_round_trip(Suite(find_suite(path)), rng);
  }
}

constexpr const char* more_forms_path = SOURCE_DIR "/tests/suite/more_forms.json";

TEST(SpecWriter, WritesTheJsonThatWasRead) {
  const Suite suite(find_suite(more_forms_path));
  EXPECT_EQ(
      nlohmann::json::parse(rewrite_suite(suite).get_source().text),
      nlohmann::json::parse(suite.get_source().text, nullptr, true, /*ignore_comments=*/true));
}

TEST(SpecWriter, WritesEveryKey) {
  const std::string text = rewrite_suite(Suite(find_suite(every_form_path))).get_source().text +
                           rewrite_suite(Suite(find_suite(more_forms_path))).get_source().text;
  for (const auto& [object, keys] : get_suite_keys()) {
    for (const std::string& key : keys)
      EXPECT_EQ(text.contains('"' + key + "\":"), key != "$schema") << key;
  }
}

TEST(SpecWriter, NumbersKeepTheirValueAndTheirDecimalPoint) {
  std::mt19937_64 rng(6);
  for (int trial = 0; trial < 200; ++trial) {
    const std::string literal = fmt::format("{}{}e{}", int64_t(rng()) >> rng() % 64,
                                            trial % 2 == 0 ? ".0" : "", int(rng() % 60) - 30);
    const Suite suite = make_test_suite(fmt::format(
        R"({{"workload": "scan", "name": "${{x}} ${{x * 0}}", "let": {{"x": {}}}}})", literal));
    ASSERT_EQ(expand_cases({rewrite_suite(suite)}, {}).at(0).id, expand_cases({suite}, {}).at(0).id)
        << literal;
  }
}

}  // namespace
}  // namespace clbench
