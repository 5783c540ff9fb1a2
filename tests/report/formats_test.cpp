#include <cstdint>
#include <string>

#include <boost/locale/encoding_utf.hpp>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "report/formats.hpp"
#include "report_fixtures.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "support/error.hpp"

namespace clbench::report_fixtures {
namespace {

TEST(Formats, TheLongestExtensionSelectsTheFormat) {
  EXPECT_EQ(find_format_by_path("a.gbench.json").name, "gbench");
  EXPECT_EQ(find_format_by_path("a.JSON").name, "json");
  EXPECT_THROW(find_format_by_path("a.txt"), InputError);
}

TEST(Formats, NoFormatWritesAControlCharacterUnescaped) {
  for (const char32_t code_point : {0x07, 0x0D, 0x1B, 0x7F, 0x85, 0x9B, 0x61C, 0x200F, 0x2028,
                                    0x202A, 0x202E, 0x2066, 0x2069, 0xFFFF}) {
    const std::string control =
        boost::locale::conv::utf_to_utf<char>(std::u32string(1, code_point));
    const std::string text = "a" + control + "b";
    CaseResult result = make_passed_case(text);
    result.suite = result.message = result.printf_output = result.build_options =
        result.source_hash = result.work.unit = text;
    result.notes = {text};
    result.params[text] = text;
    result.steps = {{.kernel = text, .time_ns = 1, .launches = 1}};
    auto run = make_run({result});
    run.started = run.version = run.host.name = run.host.cpu = run.devices[0].name =
        run.devices[0].driver = text;
    run.notes = {text};
    run.tuning_results = {{.group = text,
                           .winner = text,
                           .time_ns = 1,
                           .ties = {text},
                           .params = result.params,
                           .build_options = text}};
    run.searches = {{.group = text, .tuned_parameters = {text}, .strategy = text}};
    result.group = text;
    result.value_indexes = {0};
    run.cases.push_back(result);
    result.params[text] = text + text;
    run.cases.push_back(result);
    Comparison comparison = make_regressed_comparison(text);
    comparison.old_name = comparison.new_name = comparison.cases[0].message = text;
    for (const std::string& name : get_format_names()) {
      const Format& format = find_format_by_name(name);
      const std::string output = format.write({.run = &run, .history = {run, run}}) +
                                 format.write({.comparison = &comparison});
      EXPECT_FALSE(output.contains(control)) << name << ", code point " << uint32_t{code_point};
    }
  }
}

}  // namespace
}  // namespace clbench::report_fixtures
