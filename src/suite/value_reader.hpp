// Reads the containers and the leaves that all parts of a suite are made of. Each function throws
// a LocatedError.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "expression/parser.hpp"
#include "suite/json.hpp"
#include "suite/spec.hpp"
#include "support/text.hpp"

namespace clbench {

// Containers. `read` converts one JSON value into a spec.

template <class Read>
using ReadResult = std::remove_cvref_t<std::invoke_result_t<Read, const Json&>>;

template <class Read>
std::optional<ReadResult<Read>> read_optional(const Json& object, std::string_view key, Read read) {
  const Json* member = object.find_member(key);
  if (!member) return std::nullopt;
  return std::invoke(read, *member);
}

template <class Read>
ReadResult<Read> read_or_default(const Json& object, std::string_view key, Read read) {
  return read_optional(object, key, read).value_or(ReadResult<Read>());
}

template <class Read>
std::vector<ReadResult<Read>> read_each(std::span<const Json> items, Read read) {
  std::vector<ReadResult<Read>> specs;
  specs.reserve(items.size());
  for (const Json& item : items) specs.push_back(read(item));
  return specs;
}

template <class Read>
NamedSpecs<ReadResult<Read>> read_named(std::span<const Json> members, Read read) {
  return read_each(members, [&](const Json& member) {
    return NamedSpec<ReadResult<Read>>{member.key, read(member), member.key_location};
  });
}

// Reads the optional object `key`, whose own keys the user chooses.
template <class Read>
NamedSpecs<ReadResult<Read>> read_named_members(const Json& object, std::string_view key,
                                                Read read) {
  return read_or_default(object, key,
                         [&](const Json& json) { return read_named(json.get_members(), read); });
}

inline std::span<const Json> get_nonempty_list(const Json& json) {
  if (json.to_list().empty())
    json.location.throw_error("the list is empty; give at least one item");
  return json.to_list();
}

inline void require_identifier_key(const Json& member) {
  if (is_identifier(member.key) && member.key != "nan" && member.key != "inf") return;
  member.key_location.throw_error(
      "'{}' is not a valid name; use letters, digits and _, and start with a letter",
      truncate_text(member.key));
}

// Leaves

inline ValueSpec read_value(const Json& json) {
  if (json.has_kind(Json::Kind::string)) return {json.text, json.location};
  if (!json.has_kind(Json::Kind::number) && !json.has_kind(Json::Kind::boolean)) {
    json.location.throw_error("expected a number or an expression");
  }
  return {json.number, json.location};
}

inline ValueListSpec read_values(const Json& json) {
  return {read_each(json.to_list(), read_value), json.location};
}

inline TextSpec read_text_spec(const Json& json) { return {json.get_string(), json.location}; }

inline std::vector<TextSpec> read_texts(const Json& json) {
  return read_each(json.to_list(), read_text_spec);
}

}  // namespace clbench
