#include "suite/buffer_reader.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "suite/json.hpp"
#include "suite/keys.hpp"
#include "suite/spec.hpp"
#include "suite/value_reader.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool is_keyword(const Json& json, std::string_view keyword) {
  return json.has_kind(Json::Kind::string) && json.text == keyword;
}

// Returns the member of an "init" or "expect" object whose key names the form.
const Json& get_form_member(const Json& json, const std::string& object_kind) {
  json.reject_unknown_keys(get_keys(object_kind));
  const Json* form = nullptr;
  for (const Json& member : json.get_members()) {
    const bool has_order = json.find_member("order") != nullptr;
    if (member.key == "where" || member.key == "count") {
      if (has_order) continue;
      member.key_location.throw_error(R"("{}" needs "order": "any" beside it)", member.key);
    }
    if (member.key == "order" || (member.key == "predicate" && has_order)) continue;
    if (contains({"format", "key", "header", "decimal", "normalized", "sample"}, member.key)) {
      const char* required_key = member.key == "sample" ? "formula" : "file";
      if (!json.find_member(required_key)) {
        member.key_location.throw_error(R"("{}" needs a "{}" beside it)", member.key, required_key);
      }
    } else if (const Json* previous = std::exchange(form, &member)) {
      member.key_location.throw_error(R"("{}" takes one form; remove "{}" or "{}")", object_kind,
                                      previous->key, member.key);
    }
  }
  if (!form && !json.items.empty()) {
    json.items[0].key_location.throw_error(
        R"("order" needs a "values", a "file" or a "formula" beside it)");
  }
  if (!form) {
    json.location.throw_error("the object is empty; {}",
                              format_suggestion("", get_keys(object_kind)));
  }
  return *form;
}

DataFileSpec read_data_file(const Json& object) {
  const auto read_boolean = [](const Json& json) { return json.get_boolean(); };
  return {.path = read_text_spec(object.get_member("file")),
          .format = read_optional(object, "format", read_text_spec),
          .key = read_optional(object, "key", read_text_spec),
          .has_header = read_optional(object, "header", read_boolean),
          .decimal_mark = read_optional(object, "decimal", read_text_spec),
          .is_normalized = read_optional(object, "normalized", read_boolean).value_or(false),
          .shape = read_optional(object, "shape", read_values)};
}

DataFileSpec read_save(const Json& json) {
  if (!json.has_kind(Json::Kind::object)) return {read_text_spec(json)};
  json.reject_unknown_keys(get_keys("save"));
  return read_data_file(json);
}

ScalarListSpec read_scalar_list(const Json& json, bool allows_null) {
  const auto read_scalar = [&](const Json& item) -> std::optional<ValueSpec> {
    if (allows_null && item.has_kind(Json::Kind::null)) return std::nullopt;
    return read_value(item);
  };
  return {read_each(json.get_list(), read_scalar), json.location};
}

// `form` is the member of the "expect" object `json` that has the values.
AnyOrderSpec read_any_order(const Json& json, const Json& form) {
  const Json& order = json.get_member("order");
  if (order.get_string() != "any") {
    order.location.throw_error(R"(expected "any"; without "order", values are compared by index)");
  }
  if (json.find_member("sample"))
    order.key_location.throw_error(R"("order" does not apply to a "sample"; remove one)");
  AnyOrderSpec spec{.location = order.key_location,
                    .where = read_optional(json, "where", read_value),
                    .count = read_optional(json, "count", read_value),
                    .predicate = read_optional(json, "predicate", read_value)};
  if (spec.where && (spec.count || form.key != "formula"))
    spec.where->location.throw_error(R"("where" needs a "formula" beside it, and no "count")");
  if (form.key == "formula") {
    spec.values = FormulaSpec{read_value(form)};
  } else if (form.key == "file") {
    spec.values = read_data_file(json);
  } else if (is_keyword(form, "reference")) {
    spec.values = ReferenceOutputSpec{form.location};
  } else if (form.has_kind(Json::Kind::list)) {
    spec.values = read_scalar_list(form, /*allows_null=*/false);
  } else {
    form.location.throw_error(R"(with "order", "values" is a list or "reference")");
  }
  return spec;
}

template <class Distribution>
Distribution read_distribution(const Json& json, std::string_view usage) {
  const std::vector<Json>& parameters = json.get_list();
  if (parameters.size() != 2) json.location.throw_error("expected {}", usage);
  return {read_value(parameters[0]), read_value(parameters[1]), json.location};
}

ToleranceSpec read_tolerance(const Json& json) {
  json.reject_unknown_keys(get_keys("tolerance"));
  ToleranceSpec tolerance{.ulp = read_optional(json, "ulp", read_value),
                          .rel = read_optional(json, "rel", read_value),
                          .abs = read_optional(json, "abs", read_value)};
  if (tolerance.ulp.has_value() == (tolerance.rel || tolerance.abs)) {
    json.location.throw_error(R"(give either "ulp", or "rel" and "abs")");
  }
  return tolerance;
}

}  // namespace

BufferSpec read_complete_buffer(const Json& json) {
  require_identifier_key(json);
  BufferSpec buffer = read_buffer_spec(json);
  if (buffer.count && buffer.image) {
    buffer.count->location.throw_error(R"("image" replaces "count"; remove one)");
  }
  for (const char* key : {"channel_type", "channel_order"}) {
    if (buffer.image || !json.find_member(key)) continue;
    json.get_member(key).key_location.throw_error(R"("{}" needs an "image" beside it)", key);
  }
  if (buffer.tolerance && !buffer.expect) {
    json.get_member("tolerance")
        .key_location.throw_error(R"("tolerance" needs an "expect" beside it)");
  }
  if (buffer.is_scratch && buffer.expect) {
    json.get_member("scratch").key_location.throw_error(
        R"(the contents of a "scratch" buffer are not checked; remove "scratch" or "expect")");
  }
  return buffer;
}

WorkloadBufferSpec read_workload_buffer(const Json& json) {
  json.reject_unknown_keys(get_keys("workload_buffer"));
  return {read_optional(json, "init", read_init_spec), read_optional(json, "save", read_save)};
}

InitSpec read_init_spec(const Json& json) {
  if (is_keyword(json, "permutation")) return PermutationSpec{json.location};
  if (is_keyword(json, "generator")) return GeneratorOutputSpec{json.location};
  if (json.has_kind(Json::Kind::list)) return read_scalar_list(json, /*allows_null=*/false);
  if (!json.has_kind(Json::Kind::object)) return read_value(json);
  const Json& form = get_form_member(json, "init");
  if (form.key == "uniform") return read_distribution<UniformSpec>(form, "[low, high]");
  if (form.key == "normal") return read_distribution<NormalSpec>(form, "[mean, deviation]");
  if (form.key == "formula") return FormulaSpec{read_value(form)};
  return read_data_file(json);
}

ExpectSpec read_expect_spec(const Json& json) {
  if (is_keyword(json, "reference")) return ReferenceOutputSpec{json.location};
  if (json.has_kind(Json::Kind::list)) return read_scalar_list(json, /*allows_null=*/true);
  if (!json.has_kind(Json::Kind::object)) return read_value(json);
  const Json& form = get_form_member(json, "expect");
  if (json.find_member("order")) return read_any_order(json, form);
  if (form.key == "predicate") return PredicateSpec{read_value(form)};
  if (form.key == "values") {
    if (!form.has_kind(Json::Kind::object)) return read_expect_spec(form);
    form.location.throw_error(R"(expected a number, a list or "reference")");
  }
  if (form.key == "formula") {
    return FormulaSpec{read_value(form), read_optional(json, "sample", read_value)};
  }
  return read_data_file(json);
}

BufferSpec read_buffer_spec(const Json& json) {
  json.reject_unknown_keys(get_keys("buffer"));
  return {.type = read_text_spec(json.get_member("type")),
          .count = read_optional(json, "count", read_value),
          .image = read_optional(json, "image", read_values),
          .channel_type = read_optional(json, "channel_type", read_text_spec),
          .channel_order = read_optional(json, "channel_order", read_text_spec),
          .access = read_optional(json, "access", read_text_spec),
          .init = read_optional(json, "init", read_init_spec),
          .expect = read_optional(json, "expect", read_expect_spec),
          .tolerance = read_optional(json, "tolerance", read_tolerance),
          .save = read_optional(json, "save", read_save),
          .is_scratch = read_or_default(json, "scratch", &Json::get_boolean),
          .location = json.location};
}

}  // namespace clbench
