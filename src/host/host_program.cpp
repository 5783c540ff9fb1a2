#include "host/host_program.hpp"

#include <cstddef>
#include <string>
#include <variant>

#include <fmt/core.h>

#include "data/cache_key.hpp"
#include "data/number.hpp"
#include "support/enum_names.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string get_label(const PythonFunction& function) { return function.path.filename(); }
std::string get_label(const CFunction& function) { return function.path.filename(); }
std::string get_label(const HostCommand& command) {
  return fmt::format("`{}`", truncate_text(join(command.words, " ")));
}

std::string encode_value(const Value& value) {
  return make_cache_key(value.index(), format_value(value));
}

std::string encode_form(const PythonFunction& function) {
  return make_cache_key(function.path.string(), function.name);
}
std::string encode_form(const CFunction& function) {
  std::string key = make_cache_key(function.path.string(), function.name, function.options);
  for (const Value& argument : function.arguments) key += encode_value(argument);
  return key;
}
std::string encode_form(const HostCommand& command) { return make_cache_key(command.words); }

}  // namespace

std::string HostProgram::describe() const {
  return fmt::format("the {} {}", get_name(role),
                     std::visit([](const auto& program) { return get_label(program); }, form));
}

std::string HostProgram::get_cache_key() const {
  std::string key = make_cache_key(
      form.index(), std::visit([](const auto& program) { return encode_form(program); }, form),
      role, working_directory.string(), inputs, outputs, unchecked_names);
  for (const auto& [name, value] : params) key += make_cache_key(name, encode_value(value));
  return key;
}

std::string read_host_source(const Path& path) { return read_text(path, size_t{16} << 20U); }

}  // namespace clbench
