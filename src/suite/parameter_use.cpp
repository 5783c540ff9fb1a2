#include "suite/parameter_use.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "data/number.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "suite/host_planner.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/spec.hpp"
#include "suite/spec_writer.hpp"
#include "suite/suite.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct TemplateWords {
  std::set<std::string> evaluated;  // inside ${...}
  std::set<std::string> literal;
};

TemplateWords find_template_words(std::string_view text) {
  TemplateWords words;
  while (!text.empty()) {
    const size_t open = std::min(text.find("${"), text.size());
    const size_t close = std::min(text.find('}', open), text.size());
    collect_identifiers(text.substr(0, open), words.literal);
    collect_identifiers(text.substr(open, close - open), words.evaluated);
    text.remove_prefix(close);
  }
  return words;
}

void collect_program_names(const ProgramSpec& program, std::set<std::string>& names) {
  const auto collect = [&](const TextSpec& spec) {
    names.merge(find_template_words(spec.text).evaluated);
  };
  std::ranges::for_each(program.sources, collect);
  std::ranges::for_each(program.include_directories, collect);
  std::ranges::for_each(program.defines, collect, &NamedSpec<TextSpec>::spec);
  if (program.options) collect(*program.options);
}

// Returns "defines", followed by each -DNAME=VALUE in "options".
NamedSpecs<TextSpec> get_all_macros(const ProgramSpec& program) {
  NamedSpecs<TextSpec> macros = program.defines;
  if (!program.options) return macros;
  std::string previous;
  for (const std::string& word : split_whitespace(program.options->text)) {
    const bool follows_option = std::exchange(previous, word) == "-D";
    const size_t start = follows_option ? 0 : 2;
    const size_t separator = word.find('=');
    if ((!follows_option && !word.starts_with("-D")) || separator == std::string::npos) continue;
    macros.push_back({word.substr(start, separator - start),
                      {word.substr(separator + 1), program.options->location}});
  }
  return macros;
}

void reject_unused_sweeps(const Suite& suite, const BenchmarkSpec& benchmark,
                          const ParameterOverrides& overrides) {
  std::set<std::string> used_names = find_effective_names(
      benchmark, find_generator_names(benchmark, suite.get_source().directory));
  for (const SettingSpec& setting : suite.get_spec().settings)
    collect_identifiers(format_value(setting.value.value), used_names);
  for (const auto& [name, texts] : overrides) {
    if (used_names.contains(name)) collect_identifiers(join(texts), used_names);
  }
  std::map<std::string, std::set<std::string>> values_by_name;
  for (const ParameterGroupSpec& group : benchmark.parameter_groups) {
    for (const auto& [name, list, location] : group) {
      if (used_names.contains(name) || may_be_unused(name)) continue;
      std::set<std::string>& values = values_by_name[name];
      if (const auto found = overrides.find(name); found != overrides.end()) {
        values.insert(found->second.begin(), found->second.end());
      } else {
        for (const ValueSpec& item : list.items) values.insert(format_value(item.value));
      }
      if (values.size() < 2) continue;
      location.throw_error(
          R"('{0}' has several values, but nothing uses it; pass it to the kernel, as in )"
          R"("defines": {{"{0}": "${{{0}}}"}}, or rename it to '_{0}' if it only labels cases)",
          name);
    }
  }
}

}  // namespace

std::set<std::string> find_effective_names(const BenchmarkSpec& benchmark,
                                           std::set<std::string> names) {
  // The strings of a program are text, so they are taken out of the search for all words.
  auto form = std::get<KernelBenchmarkSpec>(benchmark.form);
  collect_program_names(std::exchange(form.program, {}), names);
  if (form.reference) collect_program_names(std::exchange(form.reference->program, {}), names);
  names.merge(
      find_identifiers(BenchmarkSpec{.form = std::move(form), .settings = benchmark.settings}));
  // Each name under "tune" is a macro, and "where" decides which values it takes.
  for (const NamedSpec<ValueListSpec>& parameter : benchmark.tuned_parameters) {
    names.insert(parameter.name);
    for (const ValueSpec& item : parameter.spec.items)
      collect_identifiers(format_value(item.value), names);
  }
  if (!benchmark.tuned_parameters.empty()) {
    for (const ValueSpec& condition : benchmark.where)
      collect_identifiers(format_value(condition.value), names);
  }
  for (size_t previous_size = 0; std::exchange(previous_size, names.size()) < names.size();) {
    for (const NamedSpec<ValueSpec>& let : benchmark.lets) {
      if (names.contains(let.name)) collect_identifiers(format_value(let.spec.value), names);
    }
    for (const ParameterGroupSpec& group : benchmark.parameter_groups) {
      for (const NamedSpec<ValueListSpec>& parameter : group) {
        if (!names.contains(parameter.name)) continue;
        for (const ValueSpec& item : parameter.spec.items)
          collect_identifiers(format_value(item.value), names);
      }
    }
  }
  return names;
}

void reject_unevaluated_macros(const ProgramSpec& program, const std::set<std::string>& names) {
  const NamedSpecs<TextSpec> macros = get_all_macros(program);
  const StringList function_names = get_function_names();
  for (const auto& [macro, value, location] : macros) {
    if (value.text.starts_with('"')) continue;  // a string literal
    std::set<std::string> words = find_template_words(value.text).literal;
    // The compiler knows the other macros, and the parameters of a function-like macro.
    std::set<std::string> macro_parameters;
    if (macro.contains('(')) collect_identifiers(macro.substr(macro.find('(')), macro_parameters);
    std::erase_if(words, [&](const std::string& word) {
      return macro_parameters.contains(word) || (word != macro && find_named_spec(macros, word)) ||
             (!names.contains(word) && contains(function_names, word));
    });
    if (words.empty() || !std::ranges::includes(names, words)) continue;
    value.location.throw_error(
        "the macro {0} would get the text '{1}', not the value of '{1}'; write ${{{1}}} for the "
        "value, or ${{'{1}'}} for the text",
        macro, *words.begin());
  }
}

void check_parameter_use(const Suite& suite, const BenchmarkSpec& benchmark,
                         const ParameterOverrides& overrides) {
  const auto* form = std::get_if<KernelBenchmarkSpec>(&benchmark.form);
  if (!form) return;
  std::set<std::string> names;
  for (const NamedSpec<ValueSpec>& let : benchmark.lets) names.insert(let.name);
  for (const ParameterGroupSpec& group : benchmark.parameter_groups) {
    for (const NamedSpec<ValueListSpec>& parameter : group) names.insert(parameter.name);
  }
  reject_unevaluated_macros(form->program, names);
  if (form->reference) {
    // The reference also has the benchmark's macros.
    ProgramSpec program = form->reference->program;
    program.defines.insert(program.defines.end(), form->program.defines.begin(),
                           form->program.defines.end());
    if (!program.options) program.options = form->program.options;
    reject_unevaluated_macros(program, names);
  }
  reject_unused_sweeps(suite, benchmark, overrides);
}

}  // namespace clbench
