#include <algorithm>

#include <fmt/core.h>

#include "data/number.hpp"
#include "plan/settings.hpp"
#include "suite/setting_table.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

TEST(SettingTable, EachSettingChangesItsOwnValueOnly) {
  for (const SettingDefinition& setting : get_setting_definitions()) {
    Value value = Number(setting.kind == SettingDefinition::Kind::flag ? 1 : 7);
    if (setting.kind == SettingDefinition::Kind::choice)
      value = setting.value_name.substr(setting.value_name.rfind('|') + 1);
    Settings settings;
    setting.set_value(settings, value);
    EXPECT_NE(settings, Settings()) << setting.option;
    for (const SettingDefinition& other : get_setting_definitions()) {
      EXPECT_EQ(format_value(other.get_value(settings)),
                format_value(&other == &setting ? value : other.get_value({})))
          << setting.option;
    }
  }
}

TEST(SettingTable, HelpShowsTheCommandsDefault) {
  const auto max_time =
      std::ranges::find(get_setting_definitions(), "max_time", &SettingDefinition::key);
  EXPECT_THAT(max_time->format_help({.max_time = Seconds(2.5)}), HasSubstr("(default 2.5)"));
}

TEST(SettingTable, RejectsInvalidValuesInASuite) {
  const auto expect_setting_error = [](const std::string& key, const std::string& value,
                                       const std::string& message) {
    expect_located_error(
        fmt::format(R"({{"workload": "scan", "settings": {{"{}": {}}}}})", key, value), value,
        message);
  };
  expect_setting_error("cache", R"("cole")", "unknown value 'cole'; did you mean 'cold'?");
  expect_setting_error("samples", "0", "0 is below the minimum of 1");
  expect_setting_error("timeout", "0", "expected a finite number above 0, but found 0");
  expect_setting_error("cpu_baseline", "1", "expected true or false, but found a number");
}

}  // namespace
}  // namespace clbench
