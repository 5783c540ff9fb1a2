// The one definition of each member of Settings, as a command-line option and as a key of a
// suite's "settings".
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "plan/settings.hpp"
#include "support/text.hpp"

namespace clbench {

struct SettingDefinition {
  // The Value of a flag is 0 or 1, and that of a choice is a string.
  enum class Kind : uint8_t { flag, number, choice };

  std::string option;  // "--max-time"
  std::string key;     // "max_time"; empty if a suite cannot set it
  std::string help;    // "{}" stands for the default value
  Kind kind = Kind::flag;
  std::string value_name;  // in the help: "SECONDS"
  std::function<Value(const Settings&)> get_value;
  std::function<void(Settings&, const Value&)> set_value;  // throws an InputError

  [[nodiscard]] std::string format_help(const Settings& defaults) const;
};

// In the order of the help.
const std::vector<SettingDefinition>& get_setting_definitions();
// The keys that a suite's "settings" may have.
StringList get_setting_keys();

}  // namespace clbench
