#include "data/array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

#include <fmt/core.h>

#include "data/number.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

std::byte* allocate_aligned(size_t bytes) {
  // Huge pages make the first touch of a large array several times faster.
  constexpr size_t huge_page_bytes = size_t{2} << 20U;
  const size_t alignment = bytes >= huge_page_bytes ? huge_page_bytes : 128;
  bytes = round_up(std::max<size_t>(bytes, 1), alignment);
  void* memory = std::aligned_alloc(alignment, bytes);
  if (!memory) throw std::bad_alloc();
  if (alignment == huge_page_bytes) madvise(memory, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(memory);
}

}  // namespace

Array::Array(Scalar scalar, size_t size)
    : scalar_(scalar), size_(size), data_(allocate_aligned(get_byte_size()), std::free) {}

void Array::set(size_t index, Number number) {
  try {
    visit_scalar_type(scalar_,
                      [&]<class T>(T) { reinterpret_cast<T*>(data())[index] = number.as<T>(); });
  } catch (const InputError& error) {
    throw_input_error("at index {}, {}", index, error.what());
  }
}

std::string Array::format_element(size_t index) const {
  if (scalar_ == Scalar::f32) return fmt::format("{}", as<float>()[index]);
  const Number number = at(index);
  return number.is_integer() ? number.to_string() : fmt::format("{}", number.to_double());
}

void Array::fill_bits(uint64_t bits) {
  visit_scalar_type(get_integer_scalar(get_scalar_size(scalar_), false), [&]<class T>(T) {
    if constexpr (std::is_unsigned_v<T>) {
      T* values = as<T>().data();
      parallel_for(size_, [&](size_t begin, size_t end) {
        std::fill(values + begin, values + end, T(bits));
      });
    }
  });
}

Array Array::convert_to(Scalar scalar) const {
  Array result(scalar, size_);
  parallel_for_each(size_, [&](size_t i) { result.set(i, at(i)); });
  return result;
}

std::shared_ptr<Array> make_prefaulted_array(Scalar scalar, size_t size) {
  auto array = std::make_shared<Array>(scalar, size);
  array->fill_bits(0);
  return array;
}

Array copy_with_stride(const Array& array, size_t source_stride, size_t destination_stride) {
  const size_t count = array.size() / source_stride;
  const size_t size = get_scalar_size(array.scalar());
  Array result(array.scalar(), count * destination_stride);
  result.fill_bits(0);
  parallel_for_each(count, [&](size_t i) {
    std::memcpy(result.data() + i * destination_stride * size,
                array.data() + i * source_stride * size,
                std::min(source_stride, destination_stride) * size);
  });
  return result;
}

}  // namespace clbench
