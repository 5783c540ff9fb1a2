#include "suite/exec_data_file.hpp"

#include <cstddef>
#include <optional>
#include <string>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "data/data_file.hpp"
#include "suite/exec_arguments.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool parse_file_flag(const std::string& name, const std::string& value) {
  if (value == "true" || value == "false") return value == "true";
  throw_input_error("expected {0}=true or {0}=false, not '{1}'", name, truncate_text(value));
}

void apply_file_option(const std::string& option, DataFileSpec& spec) {
  const size_t equals_sign = option.find('=');
  if (equals_sign == std::string::npos) {
    if (spec.key) throw_input_error("the file has two keys; separate column names with commas");
    spec.key = {option};
    return;
  }
  const std::string name = option.substr(0, equals_sign);
  const std::string value = option.substr(equals_sign + 1);
  require_choice(name, {"key", "header", "decimal", "normalized", "shape"}, "file option");
  if (name == "key") spec.key = {value};
  if (name == "header") spec.has_header = parse_file_flag(name, value);
  if (name == "decimal") spec.decimal_mark = {value};
  if (name == "normalized") spec.is_normalized = parse_file_flag(name, value);
  if (name == "shape") spec.shape = parse_exec_values(value);
}

}  // namespace

std::optional<DataFileSpec> parse_exec_data_file(const std::string& text) {
  if (find_format_by_extension(text)) return DataFileSpec{{text}};
  for (size_t colon = text.find(':'); colon != std::string::npos;
       colon = text.find(':', colon + 1)) {
    DataFileSpec spec{{text.substr(0, colon)}};
    if (!find_format_by_extension(spec.path.text)) continue;
    StringList options;
    boost::split(options, text.substr(colon + 1), boost::is_any_of(":"));
    for (const std::string& option : options) apply_file_option(option, spec);
    return spec;
  }
  return std::nullopt;
}

}  // namespace clbench
