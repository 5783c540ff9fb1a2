// The JSON that clbench writes.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace clbench {

using JsonValue = nlohmann::ordered_json;

// Indents `json`, with each list of numbers on one line. Invalid UTF-8 is replaced.
[[nodiscard]] std::string format_json(const JsonValue& json);

}  // namespace clbench
