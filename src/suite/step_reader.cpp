#include "suite/step_reader.hpp"

#include <memory>
#include <optional>
#include <vector>

#include "data/number.hpp"
#include "data/type.hpp"
#include "suite/json.hpp"
#include "suite/keys.hpp"
#include "suite/spec.hpp"
#include "suite/value_reader.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Kernel arguments

// Returns the only member of `json`, whose key is a type name or one of `keys`.
const Json& get_only_member(const Json& json, StringList keys) {
  keys.insert(keys.end(), Type::get_names().begin(), Type::get_names().end());
  json.reject_unknown_keys(keys);
  if (json.items.size() != 1)
    json.location.throw_error(R"(expected one key, as in {{"float": 2}})");
  return json.items[0];
}

TypedValueSpec read_typed_value(const Json& member) {
  return {Type::parse(member.key), read_values(member)};
}

StructSpec read_struct(const Json& json) {
  if (json.get_list().empty()) json.location.throw_error("a struct needs at least one field");
  return {read_each(json.get_list(), [](const Json& field) -> StructFieldSpec {
    const Json& member = get_only_member(field, {"struct"});
    if (member.key == "struct") return {read_struct(member)};
    return {read_typed_value(member)};
  })};
}

SubBufferSpec read_sub_buffer(const Json& json) {
  json.reject_unknown_keys(get_keys("sub_buffer"));
  return {.buffer = read_text_spec(json.get_member("buffer")),
          .offset = read_optional(json, "offset", read_value),
          .count = read_optional(json, "count", read_value)};
}

SamplerSpec read_sampler(const Json& json) {
  json.reject_unknown_keys(get_keys("sampler"));
  return {.is_normalized = read_or_default(json, "normalized", &Json::get_boolean),
          .addressing = read_optional(json, "addressing", read_text_spec),
          .filter = read_optional(json, "filter", read_text_spec)};
}

// Steps

LaunchSpec read_launch(const Json& json) {
  json.reject_unknown_keys(get_keys("launch"));
  const auto read_nullable = [](const Json& sizes) {
    return sizes.has_kind(Json::Kind::null) ? std::nullopt : std::optional(read_values(sizes));
  };
  LaunchSpec launch{.kernel = read_text_spec(json.get_member("kernel")),
                    .global = read_values(json.get_member("global")),
                    .local = read_or_default(json, "local", read_nullable),
                    .offset = read_or_default(json, "offset", read_nullable),
                    .location = json.location};
  if (const Json* args = json.find_member("args")) {
    launch.has_argument_names = args->has_kind(Json::Kind::object);
    launch.arguments = read_named(
        launch.has_argument_names ? args->get_members() : args->get_list(), read_argument_spec);
  }
  return launch;
}

FillSpec read_fill(const Json& json) {
  json.reject_unknown_keys(get_keys("fill"));
  return {read_text_spec(json.get_member("fill")), read_value(json.get_member("value"))};
}

CopySpec read_copy(const Json& json) {
  json.reject_unknown_keys(get_keys("copy"));
  return {read_text_spec(json.get_member("copy")), read_text_spec(json.get_member("to"))};
}

std::vector<SwapSpec> read_swaps(const Json& json) {
  return read_each(json.get_list(), [](const Json& pair) {
    if (!pair.has_kind(Json::Kind::list) || pair.items.size() != 2) {
      pair.location.throw_error(R"(expected pairs of buffer names, as in "swap": [["a", "b"]])");
    }
    return SwapSpec{read_text_spec(pair.items[0]), read_text_spec(pair.items[1]), pair.location};
  });
}

LoopSpec read_loop(const Json& json) {
  json.reject_unknown_keys(get_keys("loop"));
  return {
      .iteration_count =
          read_optional(json, "repeat", read_value).value_or(ValueSpec{Number(1), json.location}),
      .variable = read_optional(json, "as", read_text_spec),
      .body = std::make_shared<const StepListSpec>(read_steps(json.get_member("steps"))),
      .swaps = read_or_default(json, "swap", read_swaps),
      .until_zero = read_optional(json, "until_zero", read_text_spec)};
}

StepSpec read_step(const Json& json) {
  const std::optional<ValueSpec> condition = read_optional(json, "if", read_value);
  if (json.find_member("kernel")) return {read_launch(json), condition};
  if (json.find_member("fill")) return {read_fill(json), condition};
  if (json.find_member("copy")) return {read_copy(json), condition};
  // A conditional block is a loop of one iteration.
  if (json.find_member("repeat") || (condition && json.find_member("steps")))
    return {read_loop(json), condition};
  StringList keys;
  for (const char* form : {"launch", "fill", "copy", "loop"}) {
    keys.insert(keys.end(), get_keys(form).begin(), get_keys(form).end());
  }
  json.reject_unknown_keys(keys);
  json.location.throw_error(R"(a step needs a "kernel", a "fill", a "copy" or a "repeat")");
}

}  // namespace

StepListSpec read_steps(const Json& json) {
  return {read_each(json.get_list(), read_step), json.location};
}

ArgumentSpec read_argument_spec(const Json& json) {
  if (json.has_kind(Json::Kind::null)) return NullArgumentSpec{};
  if (json.has_kind(Json::Kind::list)) return read_values(json);
  if (!json.has_kind(Json::Kind::object)) return read_value(json);
  if (json.find_member("buffer")) return read_sub_buffer(json);
  const Json& form = get_only_member(json, {"buffer", "local", "sampler", "struct"});
  if (form.key == "local") return LocalMemorySpec{read_value(form)};
  if (form.key == "sampler") return read_sampler(form);
  if (form.key == "struct") return read_struct(form);
  return read_typed_value(form);
}

}  // namespace clbench
