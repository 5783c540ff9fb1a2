#include "data/type.hpp"

#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <CL/cl_half.h>
#include <fmt/core.h>

#include "support/text.hpp"

namespace clbench {
namespace {

const std::map<std::string, Type, std::less<>>& get_type_table() {
  static const auto table = [] {
    std::map<std::string, Type, std::less<>> result{{"cfloat", {Scalar::f32, 2, true}},
                                                    {"cdouble", {Scalar::f64, 2, true}}};
    using enum Scalar;
    for (const Scalar scalar : {i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64}) {
      for (const size_t width : {1, 2, 3, 4, 8, 16}) {
        const Type type{scalar, width};
        result[type.get_name()] = type;
      }
    }
    return result;
  }();
  return table;
}

}  // namespace

Half::Half(double value) : bits_(cl_half_from_double(value, CL_HALF_RTE)) {}
Half::operator double() const { return cl_half_to_float(bits_); }

size_t get_scalar_size(Scalar scalar) {
  return visit_scalar_type(scalar, [](auto value) { return sizeof value; });
}

std::string get_name(Scalar scalar) {
  switch (scalar) {
    case Scalar::i8: return "char";
    case Scalar::u8: return "uchar";
    case Scalar::i16: return "short";
    case Scalar::u16: return "ushort";
    case Scalar::i32: return "int";
    case Scalar::u32: return "uint";
    case Scalar::i64: return "long";
    case Scalar::u64: return "ulong";
    case Scalar::f16: return "half";
    case Scalar::f32: return "float";
    case Scalar::f64: return "double";
    case Scalar::extended: return "long double";
  }
  std::unreachable();
}

bool is_signed(Scalar scalar) {
  return visit_scalar_type(scalar, []<class T>(T) { return !std::is_unsigned_v<T>; });
}

Scalar get_integer_scalar(size_t bytes, bool is_signed) {
  switch (bytes) {
    case 1: return is_signed ? Scalar::i8 : Scalar::u8;
    case 2: return is_signed ? Scalar::i16 : Scalar::u16;
    case 4: return is_signed ? Scalar::i32 : Scalar::u32;
    case 8: return is_signed ? Scalar::i64 : Scalar::u64;
    default: throw std::invalid_argument(fmt::format("no integer type has {} bytes", bytes));
  }
}

Scalar get_reference_scalar(Scalar scalar) {
  if (scalar == Scalar::f32) return Scalar::f64;
  return scalar == Scalar::f64 ? Scalar::extended : scalar;
}

FloatFormat get_float_format(Scalar scalar) {
  if (scalar == Scalar::f16) return {11, -14, 16};
  return scalar == Scalar::f32 ? FloatFormat{24, -126, 128} : FloatFormat{53, -1022, 1024};
}

double FloatFormat::get_smallest_subnormal() const {
  return std::ldexp(1.0, min_exponent + 1 - digits);
}

double FloatFormat::get_overflow_threshold() const {
  return std::ldexp(1 - std::ldexp(1.0, -digits - 1), max_exponent);
}

std::optional<Type> Type::find(std::string_view name) {
  const auto found = get_type_table().find(name);
  return found == get_type_table().end() ? std::nullopt : std::optional(found->second);
}

Type Type::parse(std::string_view name) {
  if (const auto type = find(name)) return *type;
  throw_unknown_choice(name, get_names(), "type");
}

const StringList& Type::get_names() {
  static const StringList result = [] {
    StringList names;
    for (const auto& entry : get_type_table()) names.push_back(entry.first);
    return names;
  }();
  return result;
}

std::string Type::get_name() const {
  if (is_complex) return "c" + clbench::get_name(scalar);
  return clbench::get_name(scalar) + (width > 1 ? std::to_string(width) : "");
}

}  // namespace clbench
