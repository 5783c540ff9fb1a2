#include "suite/json.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <boost/iterator/iterator_adaptor.hpp>
#include <nlohmann/json.hpp>

#include "suite/source_location.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_nesting = 64;

// Counts the bytes that the lexer has consumed, because SAX events carry no position.
class CountingIterator
    : public boost::iterator_adaptor<CountingIterator, const char*, boost::use_default,
                                     std::forward_iterator_tag> {
 public:
  CountingIterator(const char* position, size_t& count)
      : iterator_adaptor_(position), count_(&count) {}

 private:
  friend class boost::iterator_core_access;
  void increment() {
    ++base_reference();
    ++*count_;
  }
  size_t* count_;
};

class JsonTreeBuilder : public nlohmann::json::json_sax_t {
 public:
  explicit JsonTreeBuilder(const std::shared_ptr<const Document>& document)
      : text_(document->text), location_{document} {}

  Json build_tree() {
    const char* const start = text_.data();
    nlohmann::json::sax_parse(CountingIterator(start, bytes_read_),
                              CountingIterator(start + text_.size(), bytes_read_), this,
                              nlohmann::json::input_format_t::json, true, true);
    // The lexer treats a NUL as the end of the input.
    if (const size_t nul = text_.find('\0'); nul != std::string_view::npos) {
      advance_to(nul).throw_error("a NUL byte; save the suite as UTF-8 text");
    }
    return std::move(root_);
  }

  bool null() override { return add_value({}); }
  bool boolean(bool value) override {
    return add_value({.kind = Json::Kind::boolean, .number = int(value)});
  }
  bool number_integer(int64_t value) override { return add_number(value); }
  bool number_unsigned(uint64_t value) override { return add_number(value); }
  bool number_float(double value, const std::string& literal) override {
    return add_number(Number::from_real(value, literal.contains('.')));
  }
  bool string(std::string& value) override {
    return add_value({.kind = Json::Kind::string, .text = std::move(value)});
  }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open_container(Json::Kind::object); }
  bool start_array(size_t /*size*/) override { return open_container(Json::Kind::list); }
  bool end_object() override { return close_container(); }
  bool end_array() override { return close_container(); }

  bool key(std::string& name) override {
    key_location_ = locate_token();
    if (!containers_.back().keys.insert(name).second) {
      key_location_.throw_error("duplicate key '{}'; remove one", truncate_text(name));
    }
    key_ = std::move(name);
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& error) override {
    std::string_view reason = error.what();
    const size_t detail = reason.find(" - ");
    reason.remove_prefix(detail != std::string_view::npos ? detail + 3 : reason.find("] ") + 2);
    const bool inside_token =
        reason.starts_with("invalid string") || reason.starts_with("invalid number");
    const SourceLocation location = inside_token ? advance_to(bytes_read_ - 1) : locate_token();
    const size_t previous = text_.substr(0, location.offset).find_last_not_of(" \t\r\n");
    if (reason.starts_with("unexpected '") && previous != std::string_view::npos &&
        text_[previous] == ',' && (reason[12] == '}' || reason[12] == ']')) {
      reason = "a comma must not follow the last item; remove it";
    }
    location.throw_error("invalid JSON: {}",
                         truncate_text(reason.substr(0, reason.find("; last read")), 200));
  }

 private:
  struct OpenContainer {
    Json* value;
    std::set<std::string> keys;
  };

  SourceLocation advance_to(size_t offset) {
    for (; location_.offset < std::min(offset, text_.size()); ++location_.offset) {
      location_.column += count_characters(text_.substr(location_.offset, 1));
      if (text_[location_.offset] == '\n') {
        ++location_.line;
        location_.column = 1;
      }
    }
    return location_;
  }

  // The start of the token that the lexer has just read.
  SourceLocation locate_token() {
    size_t offset = std::exchange(token_end_, bytes_read_);
    while ((offset = text_.find_first_not_of(" \t\r\n,:", offset)) < bytes_read_ &&
           text_[offset] == '/') {
      const bool is_block_comment = text_.substr(offset).starts_with("/*");
      const size_t end =
          is_block_comment ? text_.find("*/", offset + 2) : text_.find_first_of("\r\n", offset);
      if (end == std::string_view::npos) break;
      offset = end + (is_block_comment ? 2 : 0);
    }
    return advance_to(std::min(offset, bytes_read_));
  }

  Json& append_value(Json value) {
    value.location = locate_token();
    if (containers_.empty()) return root_ = std::move(value);
    value.key = std::exchange(key_, {});
    value.key_location = key_location_;
    return containers_.back().value->items.emplace_back(std::move(value));
  }
  bool add_value(Json value) {
    append_value(std::move(value));
    return true;
  }
  bool add_number(Number value) {
    append_value({.kind = Json::Kind::number, .number = value});
    --token_end_;  // the lexer has looked one character ahead
    return true;
  }
  bool open_container(Json::Kind kind) {
    Json& value = append_value({.kind = kind});
    if (containers_.size() == max_nesting)
      value.location.throw_error("nested deeper than the limit of {}", max_nesting);
    containers_.push_back({&value, {}});
    return true;
  }
  bool close_container() {
    token_end_ = bytes_read_;
    containers_.pop_back();
    return true;
  }

  std::string_view text_;
  size_t bytes_read_ = 0;
  size_t token_end_ = 0;
  SourceLocation location_;
  Json root_;
  std::vector<OpenContainer> containers_;
  std::string key_;
  SourceLocation key_location_;
};

std::string_view describe_kind(Json::Kind kind) {
  switch (kind) {
    case Json::Kind::null: return "null";
    case Json::Kind::boolean: return "true or false";
    case Json::Kind::number: return "a number";
    case Json::Kind::string: return "a string";
    case Json::Kind::list: return "a list";
    case Json::Kind::object: return "an object";
  }
  std::unreachable();
}

void require_kind(const Json& value, Json::Kind expected) {
  if (value.has_kind(expected)) return;
  value.location.throw_error("expected {}, but found {}", describe_kind(expected),
                             describe_kind(value.kind));
}

}  // namespace

Json Json::parse(Document document) {
  return JsonTreeBuilder(std::make_shared<const Document>(std::move(document))).build_tree();
}

const std::string& Json::get_string() const {
  require_kind(*this, Kind::string);
  return text;
}

bool Json::get_boolean() const {
  require_kind(*this, Kind::boolean);
  return number.to_double() != 0;
}

const std::vector<Json>& Json::get_list() const {
  require_kind(*this, Kind::list);
  return items;
}

const std::vector<Json>& Json::get_members() const {
  require_kind(*this, Kind::object);
  return items;
}

const Json* Json::find_member(std::string_view name) const {
  const auto found = std::ranges::find(get_members(), name, &Json::key);
  return found == items.end() ? nullptr : &*found;
}

const Json& Json::get_member(std::string_view name) const {
  const Json* member = find_member(name);
  if (!member) location.throw_error("\"{}\" is missing from this object", name);
  return *member;
}

void Json::reject_unknown_keys(const StringList& known_keys) const {
  for (const Json& member : get_members()) {
    member.key_location.attach_to_errors([&] { require_choice(member.key, known_keys, "key"); });
  }
}

std::span<const Json> Json::to_list() const {
  return has_kind(Kind::list) ? std::span(items) : std::span(this, 1);
}

}  // namespace clbench
