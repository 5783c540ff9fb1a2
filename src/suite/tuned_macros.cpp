#include "suite/tuned_macros.hpp"

#include <set>
#include <string>

#include "data/number.hpp"
#include "expression/parser.hpp"
#include "plan/program.hpp"
#include "suite/spec.hpp"

namespace clbench {

Program define_tuned_macros(const ParameterGroupSpec& tuned, const Params& params) {
  Program program;
  for (const NamedSpec<ValueListSpec>& parameter : tuned) {
    parameter.name_location.attach_to_errors(
        [&] { program.define(parameter.name, format_value(params.at(parameter.name))); });
  }
  return program;
}

Program remove_unused_tuned_macros(const ParameterGroupSpec& tuned, Program program) {
  if (tuned.empty()) return program;
  std::set<std::string> words;
  collect_identifiers(program.options, words);
  for (const Source& source : program.sources) collect_identifiers(*source.text, words);
  for (const Source& header : program.headers) collect_identifiers(*header.text, words);
  for (const auto& [name, value] : program.defines) collect_identifiers(value, words);
  std::erase_if(program.defines, [&](const auto& define) {
    return find_named_spec(tuned, define.first) && !words.contains(define.first);
  });
  return program;
}

}  // namespace clbench
