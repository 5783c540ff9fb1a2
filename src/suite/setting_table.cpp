#include "suite/setting_table.hpp"

#include <cstdint>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "plan/settings.hpp"
#include "support/enum_names.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr uint64_t max_soak_seeds = 1000000;

// The flag sets `member` to `value_if_set`.
SettingDefinition define_flag(SettingDefinition setting, bool Settings::* member,
                              bool value_if_set = true) {
  setting.kind = SettingDefinition::Kind::flag;
  setting.get_value = [=](const Settings& settings) {
    return Number(int(settings.*member == value_if_set));
  };
  setting.set_value = [=](Settings& settings, const Value& value) {
    settings.*member = (std::get<Number>(value).to_double() != 0) == value_if_set;
  };
  return setting;
}

SettingDefinition define_integer(SettingDefinition setting, uint64_t Settings::* member,
                                 uint64_t minimum, uint64_t maximum) {
  setting.kind = SettingDefinition::Kind::number;
  setting.value_name = "N";
  setting.get_value = [=](const Settings& settings) { return Number(settings.*member); };
  setting.set_value = [=](Settings& settings, const Value& value) {
    settings.*member = std::get<Number>(value).to_integer_in_range(minimum, maximum);
  };
  return setting;
}

SettingDefinition define_duration(SettingDefinition setting, Seconds Settings::* member) {
  setting.kind = SettingDefinition::Kind::number;
  setting.value_name = "SECONDS";
  setting.get_value = [=](const Settings& settings) {
    const Number seconds = Number::from_real((settings.*member).count(), true);
    const auto integer = seconds.try_to_integer();
    return integer ? Number::from_integer(*integer) : seconds;
  };
  setting.set_value = [=](Settings& settings, const Value& value) {
    settings.*member = Seconds(std::get<Number>(value).to_positive_double());
  };
  return setting;
}

template <NamedEnum Enum>
SettingDefinition define_choice(SettingDefinition setting, Enum Settings::* member) {
  setting.kind = SettingDefinition::Kind::choice;
  setting.value_name = join(get_enum_names<Enum>(), "|");
  setting.get_value = [=](const Settings& settings) { return get_name(settings.*member); };
  setting.set_value = [=](Settings& settings, const Value& value) {
    settings.*member = parse_enumerator<Enum>(std::get<std::string>(value));
  };
  return setting;
}

}  // namespace

std::string SettingDefinition::format_help(const Settings& defaults) const {
  return fmt::format(fmt::runtime(help), format_value(get_value(defaults)));
}

const std::vector<SettingDefinition>& get_setting_definitions() {
  static const std::vector<SettingDefinition> definitions{
      define_flag(
          {"--check-only", "", "Verify the outputs of each case, and take no timing samples"},
          &Settings::check_only),
      define_choice(
          {"--cache", "cache",
           "cold flushes the device's caches before each sample; hot does not (default {})"},
          &Settings::cache),
      define_integer(
          {"--samples", "samples",
           "Take exactly N timing samples of each case (default: until the median is stable)"},
          &Settings::samples, 1, max_samples),
      define_duration({"--max-time", "max_time", "Stop sampling a case after SECONDS (default {})"},
                      &Settings::max_time),
      define_duration({"--timeout", "timeout",
                       "Fail a case if one build or one run takes over SECONDS (default {})"},
                      &Settings::timeout),
      define_integer({"--seed", "seed", "Seed the random input data with N (default {})"},
                     &Settings::seed, 0, UINT64_MAX),
      define_integer({"--soak", "", "Verify each case on the input data of N seeds (default {})"},
                     &Settings::soak, 1, max_soak_seeds),
      define_flag({"--cpu-baseline", "cpu_baseline",
                   "Also time host code: a built-in workload's, or a reference in C or C++; no "
                   "effect in compare"},
                  &Settings::cpu_baseline),
      define_flag({"--no-guards", "", "Omit the guard zones that detect out-of-bounds writes"},
                  &Settings::guards, false),
      define_flag({"--sanitize", "",
                   "Also run each case on Oclgrind, and fail it for a data race, invalid access, "
                   "uninitialized value or divergent barrier"},
                  &Settings::sanitize),
      define_choice(
          {"--tuning", "", "Configure the built-in kernels for this device type (default {})"},
          &Settings::tuning),
  };
  return definitions;
}

StringList get_setting_keys() {
  StringList keys;
  for (const SettingDefinition& definition : get_setting_definitions()) {
    if (!definition.key.empty()) keys.push_back(definition.key);
  }
  return keys;
}

}  // namespace clbench
