#include "data/array_shape.hpp"

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <fmt/format.h>

#include "data/byte_stream.hpp"
#include "data/data_file.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns the products of the trailing extents: the distances at which an index advances.
std::set<size_t> get_strides(std::span<const size_t> shape) {
  std::set<size_t> strides{1};
  size_t stride = 1;
  for (const size_t extent : std::views::reverse(shape)) strides.insert(stride *= extent);
  return strides;
}

// Accepts the shape of the image, also with adjacent dimensions merged.
void check_image_shape(std::span<const size_t> shape, const BufferDescription& buffer) {
  std::vector<size_t> expected(buffer.image.rbegin(), buffer.image.rend());
  if (buffer.type.width > 1) expected.push_back(buffer.type.width);
  if (std::ranges::includes(get_strides(expected), get_strides(shape))) return;
  throw_input_error(
      "the shape is {}, but an image [{}] of {} needs {}, with the width after the height; "
      "transpose or flatten the data, or change \"image\"",
      format_shape(shape), fmt::join(buffer.image, ", "), buffer.type.get_name(),
      format_shape(expected));
}

void check_vector_width(std::span<const size_t> extents, Type type) {
  if (get_strides(extents).contains(type.width)) return;
  // A kernel may load the rows of a matrix as vectors, but a matrix with one row for each component
  // is more likely the transpose of a list of vectors.
  const bool may_be_transposed = type.width <= 4 && extents.front() == type.width;
  const bool has_vectorized_rows =
      !type.is_complex && type.get_slot_count() == type.width && extents.back() % type.width == 0;
  if (has_vectorized_rows && !may_be_transposed) return;
  throw_input_error(
      "the shape is {}, but {} elements need a last dimension of {}; {}, or flatten the data to "
      "read it in this order",
      format_shape(extents), type.get_name(), type.width,
      may_be_transposed ? "transpose the data" : "change the buffer's type");
}

}  // namespace

size_t multiply_extents(std::span<const size_t> shape) {
  size_t product = 1;
  for (const size_t extent : shape) {
    if (__builtin_mul_overflow(product, extent, &product))
      throw_input_error("the shape {} has more than 2^64 values", format_shape(shape));
  }
  return product;
}

std::string format_shape(std::span<const size_t> shape) {
  return fmt::format("({})", fmt::join(shape, ", "));
}

void check_array_shape(std::span<const size_t> shape, const BufferDescription& buffer) {
  std::vector<size_t> extents(shape.begin(), shape.end());
  std::erase(extents, 1);
  if (extents.size() < 2 || multiply_extents(extents) == 0) return;
  if (buffer.image.empty()) {
    check_vector_width(extents, buffer.type);
  } else {
    check_image_shape(shape, buffer);
  }
}

void check_decoded_size(size_t scalar_count, size_t scalar_size) {
  if (scalar_count <= max_decoded_bytes / scalar_size) return;
  throw_input_error("the decoded size of {} is over the limit of {}; save the data as .npy",
                    format_bytes(double(scalar_count) * double(scalar_size)),
                    format_bytes(double(max_decoded_bytes)));
}

}  // namespace clbench
