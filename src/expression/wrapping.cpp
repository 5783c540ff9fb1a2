#include "expression/wrapping.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/parser.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

bool is_constant_node(const Expression& expression) {
  return expression->kind == Node::Kind::number;
}

Expression make_integer_node(int value) {
  return make_node({.number = value, .has_only_integers = true});
}

std::string get_conversion_name(IntegerRank rank) {
  switch (rank) {
    case IntegerRank::int32: return "#int";
    case IntegerRank::uint32: return "#uint";
    case IntegerRank::int64: return "#long";
    case IntegerRank::uint64: return "#ulong";
  }
  std::unreachable();
}

// A hash that is copied from a kernel has ^ for xor, and would silently get other values.
void reject_ambiguous_power(const Expression& base, const Expression& exponent) {
  if (base->is_real || exponent->is_real) return;
  if (is_constant_node(base) && (is_constant_node(exponent) || base->number.to_double() == 2))
    return;
  throw_input_error(
      "^ is a power, not C's exclusive or; inside a cast, write xor(a, b) or pow(a, b)");
}

}  // namespace

IntegerRank get_higher_rank(IntegerRank a, IntegerRank b) { return std::max(a, b); }

IntegerRank get_constant_rank(Number value) {
  if (!value.is_integer()) return IntegerRank::int32;
  const Int128 integer = value.get_integer();
  if (integer == int32_t(integer)) return IntegerRank::int32;
  if (integer == uint32_t(integer)) return IntegerRank::uint32;
  return integer > std::numeric_limits<int64_t>::max() ? IntegerRank::uint64 : IntegerRank::int64;
}

IntegerRank get_scalar_rank(Scalar scalar) {
  if (scalar == Scalar::u64) return IntegerRank::uint64;
  if (scalar == Scalar::i64) return IntegerRank::int64;
  return scalar == Scalar::u32 ? IntegerRank::uint32 : IntegerRank::int32;
}

Expression make_wrap(const Expression& operand, IntegerRank rank, const CallFactory& make_call) {
  const std::string name = get_conversion_name(rank);
  const bool is_converted = operand->kind == Node::Kind::call && operand->name == name;
  return is_converted ? operand : make_call(name, {operand}, rank);
}

Expression make_cast(const Expression& operand, IntegerRank rank, const CallFactory& make_call) {
  return make_wrap(operand->has_only_integers ? operand : make_call("#trunc", {operand}, rank),
                   rank, make_call);
}

Expression make_wrapping_call(const std::string& name, std::vector<Expression> operands,
                              IntegerRank cast_rank, const CallFactory& make_call) {
  static const std::map<std::string_view, std::string> wrapping_names{
      {"+", "#+"},     {"-", "#-"},       {"*", "#*"},      {"neg", "#-"},
      {"~", "#xor"},   {"bit_and", "#&"}, {"bit_or", "#|"}, {"bit_xor", "#xor"},
      {"xor", "#xor"}, {"<<", "#<<"},     {">>", ">>"}};
  if (name == "^") reject_ambiguous_power(operands[0], operands[1]);
  const bool is_shift = name == "<<" || name == ">>";
  IntegerRank rank = get_higher_rank(cast_rank, operands.front()->rank);
  if (!is_shift) rank = get_higher_rank(rank, operands.back()->rank);

  const auto wrapping_name = wrapping_names.find(name);
  const bool is_negative_literal =
      name == "neg" && is_constant_node(operands[0]) && operands[0]->rank == IntegerRank::int32;
  if (is_negative_literal) return make_call(name, std::move(operands), IntegerRank::int32);
  if (wrapping_name == wrapping_names.end() || std::ranges::any_of(operands, &Node::is_real))
    return make_call(name, std::move(operands), rank);

  if (operands.size() == 1)
    operands.insert(operands.begin(), make_integer_node(name == "~" ? -1 : 0));
  if (is_shift) {  // OpenCL C uses the count modulo the width
    const bool is_wide = rank == IntegerRank::int64 || rank == IntegerRank::uint64;
    operands[1] =
        make_call("#&", {operands[1], make_integer_node(is_wide ? 63 : 31)}, IntegerRank::int32);
  }
  return make_wrap(make_call(wrapping_name->second, std::move(operands), rank), rank, make_call);
}

}  // namespace clbench
