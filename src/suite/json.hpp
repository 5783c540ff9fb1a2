// A JSON tree whose values and keys have source locations.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/number.hpp"
#include "suite/source_location.hpp"
#include "support/text.hpp"

namespace clbench {

struct Json {
  enum class Kind : uint8_t { null, boolean, number, string, list, object };

  // Accepts comments, and rejects duplicate keys. Throws a LocatedError.
  static Json parse(Document document);

  [[nodiscard]] bool has_kind(Kind expected) const { return kind == expected; }

  // These throw a LocatedError if the value is of another kind.
  [[nodiscard]] const std::string& get_string() const;
  [[nodiscard]] bool get_boolean() const;
  [[nodiscard]] const std::vector<Json>& get_list() const;
  [[nodiscard]] const std::vector<Json>& get_members() const;
  [[nodiscard]] const Json* find_member(std::string_view name) const;
  [[nodiscard]] const Json& get_member(std::string_view name) const;
  void reject_unknown_keys(const StringList& known_keys) const;

  // Returns the items of a list. Any other value counts as a list of one item.
  [[nodiscard]] std::span<const Json> to_list() const;

  Kind kind = Kind::null;
  Number number;  // 0 or 1 for a boolean
  std::string text;
  std::vector<Json> items;  // of a list, or the members of an object
  SourceLocation location;
  std::string key;  // of an object's member
  SourceLocation key_location;
};

}  // namespace clbench
