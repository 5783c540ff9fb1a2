#include "capture/data_store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "capture/trace_format.hpp"
#include "capture/unit_scanner.hpp"
#include "data/array.hpp"
#include "data/npy.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json_text.hpp"
#include "support/unique_fd.hpp"

namespace clbench {
namespace {

constexpr size_t max_listed_value_count = 8;

// Returns how many values are not zero, or nothing if one is outside the range of ordinary data.
template <class Real>
std::optional<size_t> count_ordinary_values(std::string_view bytes) {
  size_t count = 0;
  for (; bytes.size() >= sizeof(Real); bytes.remove_prefix(sizeof(Real))) {
    Real value = 0;
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    if (value == 0) continue;
    if (!(std::abs(value) > 0x1p-40 && std::abs(value) < 0x1p40)) return std::nullopt;
    ++count;
  }
  return count;
}

// Whether the most significant byte is the same in all values that are not zero, as with the alpha
// channel of 8-bit pixels.
bool has_constant_top_byte(std::string_view bytes, size_t value_size) {
  std::bitset<256> top_bytes;
  for (size_t offset = value_size - 1; offset < bytes.size(); offset += value_size)
    top_bytes.set(static_cast<unsigned char>(bytes[offset]));
  return top_bytes.reset(0).count() == 1;
}

// Bytes or shorts in a narrow range look like numbers at other offsets too.
template <class Real>
bool holds_reals(std::string_view bytes) {
  constexpr size_t min_value_count = 16;
  return bytes.size() % sizeof(Real) == 0 &&
         count_ordinary_values<Real>(bytes) >= min_value_count &&
         !count_ordinary_values<Real>(bytes.substr(2)) &&
         !has_constant_top_byte(bytes, sizeof(Real));
}

std::string remove_vector_padding(std::string_view bytes, Type type) {
  std::string values;
  for (size_t offset = 0; offset < bytes.size(); offset += type.get_byte_size())
    values += bytes.substr(offset, type.width * get_scalar_size(type.scalar));
  return values;
}

// A kernel can depend on the payload of a NaN, which only a file keeps.
bool has_only_numbers(const std::vector<ValueSpec>& values) {
  return std::ranges::none_of(values, [](const ValueSpec& value) {
    return std::isnan(std::get<Number>(value.value).to_double());
  });
}

std::optional<DataStore::Values> make_inline_values(std::string_view bytes, Scalar scalar) {
  const size_t size = get_scalar_size(scalar);
  const bool is_constant = bytes.substr(size) == bytes.substr(0, bytes.size() - size);
  if (!is_constant && bytes.size() > max_listed_value_count * size) return std::nullopt;
  const auto values = make_value_specs(is_constant ? bytes.substr(0, size) : bytes, scalar);
  if (!has_only_numbers(values)) return std::nullopt;
  if (is_constant) return values.front();
  return ScalarListSpec{{values.begin(), values.end()}};
}

}  // namespace

std::vector<ValueSpec> make_value_specs(std::string_view bytes, Scalar scalar) {
  Array array(scalar, bytes.size() / get_scalar_size(scalar));
  std::memcpy(array.data(), bytes.data(), array.get_byte_size());
  std::vector<ValueSpec> values;
  for (size_t index = 0; index < array.size(); ++index) {
    Number number = array.at(index);
    if (is_floating(scalar) && std::isfinite(number.to_double())) {
      // The shortest text of a float, such as 0.1, is not that of its value as a double.
      const bool is_shortened = scalar == Scalar::f32 && std::abs(number.to_double()) < 0x1p127;
      const double shortened =
          is_shortened ? Number::parse(array.format_element(index)).value_or(number).to_double()
                       : 0;
      const bool is_same = shortened != 0 && float(shortened) == number.to_double();
      const double value = is_same ? shortened : number.to_double();
      number = Number::from_real(value, JsonValue(value).dump().contains('.'));
    }
    values.push_back({number});
  }
  return values;
}

std::optional<Scalar> infer_floating_scalar(std::string_view bytes) {
  // Pairs of floats look like doubles, so float comes first.
  if (holds_reals<float>(bytes)) return Scalar::f32;
  if (!count_ordinary_values<float>(bytes) && holds_reals<double>(bytes)) return Scalar::f64;
  return std::nullopt;
}

Path DataStore::get_contents_path(const std::string& digest) const {
  const auto moved = moved_files_.find(digest);
  return moved != moved_files_.end() ? moved->second : trace_directory_ / ("data-" + digest);
}

std::string DataStore::read_contents(const std::string& digest, uint64_t byte_count) const {
  const size_t file_size = data_header_size + byte_count;
  std::optional<std::string> bytes = read_regular_file(get_contents_path(digest), file_size);
  if (!bytes || bytes->size() != file_size)
    throw_input_error("the trace's file data-{} is missing or has the wrong size", digest);
  bytes->erase(0, data_header_size);
  return *std::move(bytes);
}

DataStore::Values DataStore::store_array(const CapturedArray& array, const std::string& stem) {
  const bool has_padding = array.type.width != array.type.get_slot_count();
  const std::tuple key(array.digest, array.type.scalar, has_padding);
  if (!stored_paths_.contains(key)) {
    std::string bytes = read_contents(array.digest, array.byte_count);
    if (has_padding) bytes = remove_vector_padding(bytes, array.type);
    if (auto values = make_inline_values(bytes, array.type.scalar)) return *std::move(values);
    const std::string path = "data/" + file_names_.add_name(stem, ".npy");
    write_npy_file(array, bytes, suite_directory_ / path);
    stored_paths_[key] = path;
  }
  return DataFileSpec{.path = {stored_paths_.at(key)}};
}

// Moves the trace's file where it can, which needs no space on a full disk.
void DataStore::write_npy_file(const CapturedArray& array, std::string_view bytes,
                               const Path& path) {
  std::error_code ignored;  // the write reports a failure
  create_directory(path.parent_path(), ignored);
  const std::string header = format_npy_header(array.type, array.shape);
  if (moved_files_.contains(array.digest) || header.size() != data_header_size ||
      bytes.size() != array.byte_count) {
    AtomicFile file(path);
    file.write(header);
    file.write(bytes);
    file.commit();
    return;
  }
  const Path source = get_contents_path(array.digest);
  const UniqueFd fd(open(source.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW));
  if (fd.get() < 0 ||
      std::cmp_not_equal(write(fd.get(), header.data(), header.size()), header.size()) ||
      std::rename(source.c_str(), path.c_str()) != 0)
    throw_input_error("cannot write {}: {}", path.string(), std::strerror(errno));
  moved_files_[array.digest] = path;
}

void DataStore::remove_unused_files(const std::set<std::string>& used_paths) const {
  for (const std::string& path : stored_paths_ | std::views::values) {
    if (!used_paths.contains(path)) std::filesystem::remove(suite_directory_ / path);
  }
}

}  // namespace clbench
