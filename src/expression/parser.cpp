#include "expression/parser.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "expression/functions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using Kind = Node::Kind;
using Operands = std::vector<Expression>;
constexpr size_t max_tree_height = 256;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}
size_t get_word_length(std::string_view text) {
  return std::ranges::find_if_not(text, is_word_character) - text.begin();
}

Expression make_call(std::string_view name, Operands operands) {
  return make_node({.kind = Kind::call,
                    .name = std::string(name),
                    .operands = std::move(operands),
                    .function = find_function(name)});
}
Expression make_conditional(Operands operands) {
  return make_node({.kind = Kind::conditional, .operands = std::move(operands)});
}

Expression make_binary(std::string_view symbol, const Expression& a, const Expression& b) {
  if (symbol == "&" || symbol == "|")
    return make_call(symbol == "&" ? "bit_and" : "bit_or", {a, b});
  if (symbol != "&&" && symbol != "||") return make_call(symbol, {a, b});
  const Expression is_b_true = make_call("!=", {b, make_constant(0)});
  return symbol == "&&" ? make_conditional({a, is_b_true, make_constant(0)})
                        : make_conditional({a, make_constant(1), is_b_true});
}

std::optional<IntegerRank> find_cast_rank(std::string_view name) {
  if (name == "int") return IntegerRank::int32;
  if (name == "uint") return IntegerRank::uint32;
  if (name == "long") return IntegerRank::int64;
  if (name == "ulong") return IntegerRank::uint64;
  return std::nullopt;
}

Expression make_named_call(const std::string& name, Operands args) {
  const auto require_arity = [&](size_t count) {
    if (args.size() != count)
      throw_input_error("{} takes {}", name, format_count(count, "argument"));
  };
  if (name == "len" || name == "sum") {
    require_arity(name == "len" ? 1 : 4);
    if (args[0]->kind != Kind::name)
      throw_input_error("the first argument of {} must be a name", name);
    return make_node({.kind = name == "len" ? Kind::length : Kind::sum,
                      .name = args[0]->name,
                      .operands = {args.begin() + 1, args.end()}});
  }
  if (name == "output") {
    require_arity(2);
    if (args[0]->kind != Kind::name)
      throw_input_error("the first argument of output must be the name of a buffer");
    return make_node(
        {.kind = Kind::element, .name = args[0]->name, .operands = {args[1]}, .is_output = true});
  }
  if (const auto rank = find_cast_rank(name)) {
    require_arity(1);
    return make_node(
        {.kind = Kind::cast, .name = name, .operands = std::move(args), .rank = *rank});
  }
  if (name == "clamp") {
    require_arity(3);
    return make_call("min", {make_call("max", {args[0], args[1]}), args[2]});
  }
  const Function* function = find_function(name);
  if (!function) throw_unknown_choice(name, get_function_names(), "function");
  for (; (name == "min" || name == "max" || name == "xor") && args.size() > 2; args.pop_back()) {
    args[0] = make_call(name, {args[0], args.back()});
  }
  require_arity(function->arity);
  if ((name == "floor" || name == "ceil") && args[0]->function == find_function("/")) {
    return make_call(name + "_div", args[0]->operands);
  }
  return make_call(name, std::move(args));
}

// A Pratt parser: an operator is consumed if its precedence is above the caller's.
class Parser {
 public:
  explicit Parser(std::string_view text) : remaining_(text) {}

  Expression parse_all() {
    Expression result = parse_operators(0);
    if (!remaining_.empty()) throw_syntax_error(remaining_[0] == '=' ? "==" : "an operator");
    return result;
  }

 private:
  struct Operator {
    std::string_view symbol;
    int precedence;
  };
  static constexpr int unary_precedence = 11;
  // A symbol comes before its prefixes.
  static constexpr std::array<Operator, 19> operators{{{"?", 1},
                                                       {"||", 2},
                                                       {"&&", 3},
                                                       {"<<", 8},
                                                       {">>", 8},
                                                       {"==", 4},
                                                       {"!=", 4},
                                                       {"<=", 5},
                                                       {">=", 5},
                                                       {"<", 5},
                                                       {">", 5},
                                                       {"|", 6},
                                                       {"&", 7},
                                                       {"+", 9},
                                                       {"-", 9},
                                                       {"*", 10},
                                                       {"/", 10},
                                                       {"%", 10},
                                                       {"^", 12}}};

  // C and Python disagree on the meaning of x & 1 == 0.
  static void reject_bitwise_operand(const Operator& outer, int operand_precedence) {
    if ((outer.precedence == 4 || outer.precedence == 5) &&
        (operand_precedence == 6 || operand_precedence == 7)) {
      throw_input_error("& or | beside {0} needs parentheses, as in (x & 1) {0} 0", outer.symbol);
    }
  }

  [[noreturn]] void throw_syntax_error(std::string_view expected) const {
    if (remaining_.empty())
      throw_input_error("the expression ends where {} should follow", expected);
    throw_input_error("expected {} at '{}'", expected, truncate_text(remaining_, 20));
  }
  bool peek_token(std::string_view token) {
    remaining_.remove_prefix(std::min(remaining_.find_first_not_of(" \t\r\n"), remaining_.size()));
    return remaining_.starts_with(token);
  }
  std::string_view consume_characters(size_t length) {
    const std::string_view token = remaining_.substr(0, length);
    remaining_.remove_prefix(token.size());
    return token;
  }
  bool accept_token(std::string_view token) {
    return peek_token(token) && !consume_characters(token.size()).empty();
  }
  Expression parse_until(std::string_view token) {
    Expression inner = parse_operators(0);
    if (!accept_token(token)) throw_syntax_error(fmt::format("'{}'", token));
    return inner;
  }

  Expression parse_operators(int caller_precedence) {
    if (++depth_ > max_tree_height)
      throw_input_error("the expression is nested deeper than {}", max_tree_height);
    Expression left = parse_operand();
    int left_precedence = 0;
    while (true) {
      const auto* found = std::ranges::find_if(
          operators, [&](const Operator& op) { return peek_token(op.symbol); });
      if (found == operators.end() || found->precedence <= caller_precedence) break;
      if (peek_token("**"))
        throw_input_error("'**' is not an operator; write powers with ^, as in 2^20");
      consume_characters(found->symbol.size());
      if (found->symbol == "?") {
        left = make_conditional({left, parse_until(":"), parse_operators(0)});
      } else {
        const Expression right = parse_operators(std::min(found->precedence, unary_precedence));
        reject_bitwise_operand(*found, left_precedence);
        reject_bitwise_operand(*found, root_precedence_);
        left = make_binary(found->symbol, left, right);
      }
      left_precedence = found->precedence;
    }
    root_precedence_ = left_precedence;
    --depth_;
    return left;
  }

  Expression parse_operand() {
    if (accept_token("(")) return parse_until(")");
    if (accept_token("-")) return make_call("neg", {parse_operators(unary_precedence)});
    if (accept_token("+")) return parse_operators(unary_precedence);
    if (accept_token("~")) return make_call("~", {parse_operators(unary_precedence)});
    if (accept_token("!")) return make_call("!", {parse_operators(unary_precedence)});
    if (accept_token("'")) {
      const std::string text(consume_characters(remaining_.find('\'')));
      if (!accept_token("'")) throw_syntax_error("a closing '");
      return make_constant(text);
    }
    if (peek_token(".") || (!remaining_.empty() && is_digit(remaining_[0]))) return parse_number();
    if (get_word_length(remaining_) == 0) throw_syntax_error("a number or a name");
    return parse_name(std::string(consume_characters(get_word_length(remaining_))));
  }

  Expression parse_number() {
    const std::string_view exponent_letters = peek_token("0x") || peek_token("0X") ? "pP" : "eE";
    const auto continues_number = [&](size_t index) {
      const bool is_sign = remaining_[index] == '+' || remaining_[index] == '-';
      return is_word_character(remaining_[index]) || remaining_[index] == '.' ||
             (is_sign && exponent_letters.contains(remaining_[index - 1]));
    };
    size_t length = 1;
    while (length < remaining_.size() && continues_number(length)) ++length;
    const std::string_view token = consume_characters(length);
    const auto value = Number::parse(token);
    if (!value) throw_input_error("'{}' is not a number", truncate_text(token));
    if (!value->is_integer() && !value->has_decimal_point() &&
        token.find_first_of(exponent_letters) == std::string_view::npos) {
      throw_input_error("{} is outside the range of long and ulong", truncate_text(token));
    }
    return make_constant(*value);
  }

  Expression parse_name(const std::string& name) {
    if (name == "nan" || name == "inf") return make_constant(name == "nan" ? NAN : INFINITY);
    if (accept_token("[")) {
      return make_node({.kind = Kind::element, .name = name, .operands = {parse_until("]")}});
    }
    if (!accept_token("(")) return make_node({.kind = Kind::name, .name = name});
    Operands args{parse_operators(0)};
    while (accept_token(",")) args.push_back(parse_operators(0));
    if (!accept_token(")")) throw_syntax_error("')'");
    return make_named_call(name, std::move(args));
  }

  std::string_view remaining_;
  size_t depth_ = 0;
  int root_precedence_ = 0;  // of the last operator that parse_operators() applied, or 0
};

}  // namespace

Expression make_node(Node node) {
  node.height = 1;
  for (const Expression& operand : node.operands) {
    node.height = std::max(node.height, operand->height + 1);
    node.variable_mask |= operand->variable_mask;
    node.has_parameters = node.has_parameters || operand->has_parameters;
  }
  if (node.kind == Kind::sum) node.variable_mask &= (1U << node.slot) - 1;
  if (node.height > max_tree_height)
    throw_input_error("the expression is nested deeper than {}", max_tree_height);
  return std::make_shared<const Node>(std::move(node));
}

Expression make_constant(const Value& value) {
  if (const auto* number = std::get_if<Number>(&value)) return make_node({.number = *number});
  return make_node({.kind = Kind::text, .name = std::get<std::string>(value)});
}

Expression parse_expression(std::string_view text) { return Parser(text).parse_all(); }

Expression parse_template(std::string_view text) {
  Operands parts;
  for (size_t open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) throw_input_error("a ${{ has no closing }}");
    parts.push_back(make_constant(std::string(text.substr(0, open))));
    parts.push_back(parse_expression(text.substr(open + 2, close - open - 2)));
    text.remove_prefix(close + 1);
  }
  parts.push_back(make_constant(std::string(text)));
  return make_node({.kind = Kind::concatenation, .operands = std::move(parts)});
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && get_word_length(text) == text.size();
}

void collect_identifiers(std::string_view text, std::set<std::string>& names) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, get_word_length(text));
    if (is_identifier(word)) names.emplace(word);
    text.remove_prefix(std::max<size_t>(word.size(), 1));
  }
}

void collect_free_names(const Node& node, std::set<std::string>& names) {
  if (node.kind == Kind::name) names.insert(node.name);
  const bool was_free = names.contains(node.name);
  for (const Expression& operand : node.operands) collect_free_names(*operand, names);
  if (node.kind == Kind::sum && !was_free) names.erase(node.name);
}

}  // namespace clbench
