#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "data/number.hpp"
#include "data/type.hpp"

namespace clbench {

// Scalars in host memory, with no padding: a float3 element is three of them.
class Array {
 public:
  // The contents start undefined.
  Array(Scalar scalar, size_t size);

  Scalar scalar() const { return scalar_; }
  size_t size() const { return size_; }
  [[nodiscard]] size_t get_byte_size() const { return size_ * get_scalar_size(scalar_); }
  std::byte* data() { return data_.get(); }
  const std::byte* data() const { return data_.get(); }
  std::string_view as_chars() const { return {as<char>().data(), get_byte_size()}; }

  template <class T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(data()), get_byte_size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(data()), get_byte_size() / sizeof(T)};
  }

  Number at(size_t index) const {
    return visit_scalar_type(
        scalar_, [&]<class T>(T) { return Number(reinterpret_cast<const T*>(data())[index]); });
  }
  // Converts by value; throws an InputError that names the index.
  void set(size_t index, Number number);
  // The shortest text that reads back as the same value.
  [[nodiscard]] std::string format_element(size_t index) const;

  // Sets each scalar to the low bytes of `bits`.
  void fill_bits(uint64_t bits);
  [[nodiscard]] Array convert_to(Scalar scalar) const;

 private:
  Scalar scalar_;
  size_t size_;
  std::unique_ptr<std::byte, void (*)(void*)> data_;
};

using ArrayPtr = std::shared_ptr<const Array>;

// Fills the array with zeros, so that a timed run causes no page faults.
[[nodiscard]] std::shared_ptr<Array> make_prefaulted_array(Scalar scalar, size_t size);

// Copies elements of `source_stride` scalars into elements of `destination_stride` scalars, which
// truncates each or pads it with zeros.
// Devices keep 3-vectors in four slots.
[[nodiscard]] Array copy_with_stride(const Array& array, size_t source_stride,
                                     size_t destination_stride);

}  // namespace clbench
