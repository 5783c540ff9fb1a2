#include "suite/evaluation.hpp"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "data/data_file.hpp"
#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {

std::string evaluate_text(const TextSpec& spec, const Scope& scope) {
  if (spec.text.contains('\0')) spec.location.throw_error("a string cannot contain a NUL");
  if (!spec.text.contains("${")) return spec.text;
  return spec.location.attach_to_errors(
      [&] { return format_value(evaluate(parse_template(spec.text), scope)); });
}

std::string evaluate_text(const ValueSpec& spec, const Scope& scope) {
  return evaluate_text(TextSpec{std::get<std::string>(spec.value), spec.location}, scope);
}

Expression parse_value(const ValueSpec& spec, const Scope& scope) {
  if (std::holds_alternative<Number>(spec.value)) return make_constant(spec.value);
  return spec.location.attach_to_errors(
      [&] { return parse_expression(evaluate_text(spec, scope)); });
}

Number evaluate_number(const ValueSpec& spec, const Scope& scope) {
  if (const auto* number = std::get_if<Number>(&spec.value)) return *number;
  return spec.location.attach_to_errors(
      [&] { return evaluate_as_number(parse_value(spec, scope), scope); });
}

std::vector<Number> evaluate_numbers(const ValueListSpec& spec, const Scope& scope) {
  std::vector<Number> numbers;
  numbers.reserve(spec.items.size());
  for (const ValueSpec& item : spec.items) numbers.push_back(evaluate_number(item, scope));
  return numbers;
}

uint64_t evaluate_unsigned(const ValueSpec& spec, const Scope& scope, uint64_t minimum,
                           uint64_t maximum) {
  return spec.location.attach_to_errors(
      [&] { return evaluate_number(spec, scope).to_integer_in_range(minimum, maximum); });
}

double evaluate_non_negative(const std::optional<ValueSpec>& spec, const Scope& scope) {
  if (!spec) return 0;
  const Number number = evaluate_number(*spec, scope);
  if (!std::isfinite(number.to_double()) || number.to_double() < 0) {
    spec->location.throw_error("expected a finite number of 0 or more, but found {}",
                               number.to_string());
  }
  return number.to_double();
}

Extent evaluate_extent(const ValueListSpec& spec, const Scope& scope, uint64_t minimum) {
  if (spec.items.empty() || spec.items.size() > 3) {
    spec.location.throw_error("expected one, two or three sizes");
  }
  Extent extent;
  double product = 1;
  for (const ValueSpec& item : spec.items) {
    extent.push_back(evaluate_unsigned(item, scope, minimum, max_buffer_elements));
    product *= double(extent.back());
  }
  if (product > double(max_buffer_elements)) {
    spec.location.throw_error("the product of these sizes is over the limit of 2^48");
  }
  return extent;
}

Path evaluate_path(const TextSpec& spec, const Scope& scope, const Path& directory) {
  const std::string text = evaluate_text(spec, scope);
  if (text.empty()) spec.location.throw_error("the path is empty");
  return directory / text;
}

DataFile evaluate_data_file(const DataFileSpec& spec, const Scope& scope, const Path& directory) {
  const Path path = evaluate_path(spec.path, scope, directory);
  const std::optional<FileFormat> format =
      spec.format ? spec.format->location.attach_to_errors(
                        [&] { return parse_file_format(evaluate_text(*spec.format, scope)); })
                  : find_format_by_extension(path);
  if (!format) {
    spec.path.location.throw_error(
        R"(the file extension names no format; use {}, or write {{"file": ..., "format": "txt"}})",
        data_file_extensions);
  }
  DataFile file{.path = path,
                .format = *format,
                .has_header = spec.has_header,
                .is_normalized = spec.is_normalized};
  if (spec.key) file.key = evaluate_text(*spec.key, scope);
  if (spec.decimal_mark) {
    const std::string mark = evaluate_text(*spec.decimal_mark, scope);
    if (mark != "." && mark != ",") {
      spec.decimal_mark->location.throw_error(R"("decimal" is "." or ",", not '{}')",
                                              truncate_text(mark));
    }
    file.decimal_mark = mark.front();
  }
  return file;
}

}  // namespace clbench
