// Lets one list of a struct's fields both write it to JSON and read it back.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include <nlohmann/json.hpp>

#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"

// A duration is stored as its count, in the unit of its type.
template <class Period>
struct nlohmann::adl_serializer<std::chrono::duration<double, Period>> {
  using Duration = std::chrono::duration<double, Period>;
  static void to_json(clbench::JsonValue& json, Duration duration) { json = duration.count(); }
  static void from_json(const clbench::JsonValue& json, Duration& duration) {
    duration = Duration(json.get<double>());
  }
};

namespace clbench {

class FieldWriter {
 public:
  explicit FieldWriter(JsonValue& json) : json_(json = JsonValue::object()) {}

  template <class T>
  void operator()(const char* key, const T& value) {
    if constexpr (NamedEnum<T>) {
      json_[key] = get_name(value);
    } else {
      json_[key] = value;
    }
  }
  template <class T>
  void operator()(const char* key, const std::optional<T>& value) {
    if (value) (*this)(key, *value);
  }
  // Writes nothing for an empty container, a zero, or the first enumerator.
  template <class T>
  void omit_if_empty(const char* key, const T& value) {
    if constexpr (requires { value.empty(); }) {
      if (!value.empty()) (*this)(key, value);
    } else if (value != T()) {
      (*this)(key, value);
    }
  }
  // The reader rejects an object that lacks this field.
  template <class T>
  void require(const char* key, const T& value) {
    (*this)(key, value);
  }

 private:
  JsonValue& json_;
};

// A missing field keeps its default. Throws an InputError for a field of the wrong type.
class FieldReader {
 public:
  explicit FieldReader(const JsonValue& json) : json_(json) {
    if (!json.is_object()) throw_input_error("expected an object, but found {}", json.type_name());
  }

  template <class T>
  void operator()(const char* key, T& value) const {
    const auto found = json_.find(key);
    if (found == json_.end()) return;
    if (std::is_same_v<T, uint64_t> && !found->is_number_unsigned()) {
      throw_input_error("\"{}\" is not a non-negative integer", key);
    }
    try {
      if constexpr (NamedEnum<T>) {
        const auto enumerator = find_enumerator<T>(found->get<std::string>());
        if (!enumerator) throw_input_error("\"{}\" has an unknown value", key);
        value = *enumerator;
      } else {
        found->get_to(value);
      }
    } catch (const JsonValue::exception&) {
      throw_input_error("\"{}\" has a value of the wrong type", key);
    }
  }
  template <class T>
  void operator()(const char* key, std::optional<T>& value) const {
    if (json_.contains(key)) (*this)(key, value.emplace());
  }
  template <class T>
  void omit_if_empty(const char* key, T& value) const {
    (*this)(key, value);
  }
  template <class T>
  void require(const char* key, T& value) const {
    if (!json_.contains(key)) throw_input_error("\"{}\" is missing", key);
    (*this)(key, value);
  }

 private:
  const JsonValue& json_;
};

// Defines to_json and from_json. The block that follows calls `field` for the members of `object`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLBENCH_JSON_FIELDS(Struct)                           \
  template <class Field, class Object>                        \
  void visit_fields_of_##Struct(Field field, Object& object); \
  void to_json(JsonValue& json, const Struct& object) {       \
    visit_fields_of_##Struct(FieldWriter(json), object);      \
  }                                                           \
  void from_json(const JsonValue& json, Struct& object) {     \
    visit_fields_of_##Struct(FieldReader(json), object);      \
  }                                                           \
  template <class Field, class Object>                        \
  void visit_fields_of_##Struct([[maybe_unused]] Field field, [[maybe_unused]] Object& object)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace clbench
