#include "data/npy.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <boost/locale/utf.hpp>
#include <fmt/core.h>
#include <fmt/format.h>

#include "data/array_shape.hpp"
#include "data/byte_stream.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_npy_header_bytes = size_t{1} << 20U;
constexpr size_t max_npy_dimensions = 64;
constexpr size_t max_npy_fields = size_t{1} << 16U;
constexpr size_t max_npy_name_bytes = 1024;
constexpr size_t max_npy_nesting_depth = 16;
constexpr size_t max_npy_record_bytes = size_t{1} << 31U;  // NumPy's own limit

std::string format_dtype(Type type) {
  if (type.is_complex) return fmt::format("c{}", type.get_byte_size());
  const char integer = is_signed(type.scalar) ? 'i' : 'u';
  return fmt::format("{}{}", is_floating(type.scalar) ? 'f' : integer,
                     get_scalar_size(type.scalar));
}

// `code` is a dtype without its byte order.
std::optional<Type> find_dtype(std::string_view code) {
  using enum Scalar;
  if (code == "b1") return Type{u8};
  for (const Scalar scalar : {i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64}) {
    if (format_dtype({scalar}) == code) return Type{scalar};
  }
  for (const Type type : {Type{f32, 2, true}, Type{f64, 2, true}}) {
    if (format_dtype(type) == code) return type;
  }
  return std::nullopt;
}

// The fields of a dtype, and its size in bytes.
struct RecordLayout {
  std::vector<NpyField> fields;
  size_t size = 0;
};

// Parses the Python dictionary literal that a header consists of.
class NpyHeaderParser {
 public:
  explicit NpyHeaderParser(std::string_view text) : text_(text) {}

  NpyHeader parse_header() {
    NpyHeader header;
    StringList keys;
    parse_items('{', '}', [&] {
      keys.push_back(parse_string());
      require_symbol(":");
      if (keys.back() == "descr") {
        parse_descr(header);
      } else if (keys.back() == "shape") {
        header.shape = parse_shape();
      } else if (keys.back() == "fortran_order") {
        header.is_fortran_order = skip_symbol("True");
        if (!header.is_fortran_order) require_symbol("False");
      } else {
        throw_input_error("the .npy header has the unknown key '{}'", truncate_text(keys.back()));
      }
    });
    for (const std::string_view key : {"descr", "fortran_order", "shape"}) {
      if (!contains(keys, key)) throw_input_error("the .npy header has no '{}'", key);
    }
    header.count = multiply_extents(header.shape);
    return header;
  }

 private:
  [[noreturn]] void throw_syntax_error(std::string_view expected) const {
    throw_input_error("the .npy header is malformed: expected {} at '{}'", expected,
                      truncate_text(text_.substr(0, text_.find_last_not_of(" \n") + 1), 20));
  }

  bool is_next(std::string_view symbol) {
    text_.remove_prefix(std::min(text_.find_first_not_of(" \t\r\n"), text_.size()));
    return text_.starts_with(symbol);
  }

  bool skip_symbol(std::string_view symbol) {
    if (!is_next(symbol)) return false;
    text_.remove_prefix(symbol.size());
    return true;
  }

  void require_symbol(std::string_view symbol) {
    if (!skip_symbol(symbol)) throw_syntax_error(fmt::format("'{}'", symbol));
  }

  template <class ParseItem>
  void parse_items(char opening, char closing, ParseItem parse_item) {
    require_symbol({&opening, 1});
    while (!skip_symbol({&closing, 1})) {
      parse_item();
      if (!is_next({&closing, 1})) require_symbol(",");
    }
  }

  // Escape sequences stay as they are.
  std::string parse_string() {
    if (!is_next("'") && !is_next("\"")) throw_syntax_error("a string");
    size_t end = 1;
    while (end < text_.size() && text_[end] != text_[0]) end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) throw_syntax_error("a closing quote");
    std::string result(text_.substr(1, end - 1));
    text_.remove_prefix(end + 1);
    return result;
  }

  std::vector<size_t> parse_shape() {
    std::vector<size_t> shape;
    parse_items('(', ')', [&] {
      const auto [end, error] = std::from_chars(text_.begin(), text_.end(), shape.emplace_back());
      if (error != std::errc()) throw_syntax_error("an extent");
      text_.remove_prefix(end - text_.begin());
      skip_symbol("L");  // the suffix of Python 2's long integers
      if (shape.size() > max_npy_dimensions)
        throw_input_error("the shape has over the limit of {} dimensions", max_npy_dimensions);
    });
    return shape;
  }

  void parse_descr(NpyHeader& header) {
    header.is_structured = is_next("[");
    RecordLayout record = parse_dtype("", 0);
    if (record.size == 0) throw_input_error("the dtype has a size of 0 bytes");
    header.record_size = record.size;
    header.fields = std::move(record.fields);
    if (header.is_structured) {
      header.type = {Scalar::u8};
    } else if (const NpyField& field = header.fields.front(); field.type) {
      header.type = *field.type;
    } else {
      throw_non_numeric_dtype(field.dtype);
    }
  }

  [[noreturn]] static void throw_non_numeric_dtype(std::string_view dtype) {
    throw_input_error("the dtype '{}' is not a numeric type of OpenCL; convert it with astype()",
                      truncate_text(dtype));
  }

  RecordLayout parse_dtype(const std::string& name, size_t depth) {
    if (!is_next("[")) return parse_simple_dtype(name);
    if (depth == max_npy_nesting_depth)
      throw_input_error("the dtype is nested over the limit of {} levels", max_npy_nesting_depth);
    RecordLayout record;
    parse_items('[', ']', [&] { parse_field(name, depth, record); });
    return record;
  }

  RecordLayout parse_simple_dtype(const std::string& name) {
    const std::string dtype = parse_string();
    std::string_view code = dtype;
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    // An object dtype has no size, because its values are pickled.
    uint32_t size = 0;
    if (code.empty() || std::from_chars(code.begin() + 1, code.end(), size).ec != std::errc())
      throw_non_numeric_dtype(dtype);
    const size_t unit_size = code.starts_with('U') ? sizeof(char32_t) : 1;
    return {{{name, dtype, find_dtype(code)}}, size * unit_size};
  }

  // Parses (NAME, DTYPE) or (NAME, DTYPE, SHAPE), where NAME may be (TITLE, NAME).
  void parse_field(const std::string& parent_name, size_t depth, RecordLayout& record) {
    require_symbol("(");
    std::string name;
    if (is_next("(")) {
      parse_items('(', ')', [&] { name = parse_string(); });
    } else {
      name = parse_string();
    }
    require_symbol(",");
    const std::string full_name = parent_name.empty() ? name : parent_name + "." + name;
    if (full_name.size() > max_npy_name_bytes)
      throw_input_error("a field name is over the limit of {} bytes", max_npy_name_bytes);
    const bool is_nested = is_next("[");
    RecordLayout member = parse_dtype(full_name, depth + 1);
    const size_t count = skip_symbol(",") && is_next("(") ? multiply_extents(parse_shape()) : 1;
    require_symbol(")");

    const size_t size = multiply_extents(std::array{count, member.size});
    if (size > max_npy_record_bytes - record.size)
      throw_input_error("the size of the dtype is over the limit of 2 GiB");
    const bool is_padding = name.empty() && !is_nested;
    if (!is_padding && size > 0 && !member.fields.empty()) {
      if (!is_nested) member.fields.front().count = count;
      append_fields(member, is_nested ? count : 1, record);
    }
    record.size += size;
  }

  void append_fields(const RecordLayout& member, size_t repeat_count, RecordLayout& record) {
    for (size_t index = 0; index < repeat_count; ++index) {
      for (const NpyField& field : member.fields) {
        if (++field_count_ > max_npy_fields)
          throw_input_error("the dtype has over the limit of {} fields", max_npy_fields);
        record.fields.push_back(field);
        record.fields.back().offset += record.size + index * member.size;
      }
    }
  }

  std::string_view text_;   // the part that is not parsed yet
  size_t field_count_ = 0;  // at all nesting levels
};

std::string convert_from_latin1(std::string_view text) {
  std::string result;
  for (const unsigned char code_point : text)
    boost::locale::utf::utf_traits<char>::encode(code_point, std::back_inserter(result));
  return result;
}

std::string read_header_bytes(ByteStream& stream, size_t size) {
  if (size > stream.get_remaining_size()) throw_input_error("the .npy header is truncated");
  return stream.read_string(size);
}

}  // namespace

NpyHeader read_npy_header(ByteStream& stream) {
  const std::string start = read_header_bytes(stream, npy_magic.size() + 2);
  if (start.starts_with("PK"))
    throw_input_error("not a .npy file, but a zip archive; if numpy.savez wrote it, name it .npz");
  if (!start.starts_with(npy_magic)) throw_input_error("not a .npy file; write it with numpy.save");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  if (version < 1 || version > 3)
    throw_input_error("the .npy version {} is not 1, 2 or 3", version);
  uint32_t length = 0;
  read_header_bytes(stream, version == 1 ? 2 : 4)
      .copy(reinterpret_cast<char*>(&length), sizeof length);
  if (length > max_npy_header_bytes)
    throw_input_error("the .npy header is over the limit of 1 MiB");
  const std::string text = read_header_bytes(stream, length);
  return NpyHeaderParser(version < 3 ? convert_from_latin1(text) : text).parse_header();
}

NpyHeader read_npy_header(std::FILE* file) {
  ByteStream stream = make_file_stream(file);
  return read_npy_header(stream);
}

std::string format_npy_header(Type type, std::vector<size_t> shape) {
  if (type.width > 1 && !type.is_complex) shape.push_back(type.width);
  std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                   get_scalar_size(type.scalar) == 1 ? '|' : '<',
                                   format_dtype(type), fmt::join(shape, ", "));
  const size_t prefix = npy_magic.size() + 4;
  header.resize(round_up(prefix + header.size() + 1, 64) - prefix - 1, ' ');
  header += '\n';
  return std::string(npy_magic) + '\1' + '\0' + char(header.size() % 256) +
         char(header.size() / 256) + header;
}

}  // namespace clbench
