#include "data/poison.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "data/array.hpp"
#include "data/type.hpp"

namespace clbench {

uint64_t get_poison_bits(Poison poison, Scalar scalar) {
  const size_t shift = 64 - 8 * get_scalar_size(scalar);
  const auto select_pattern = [&](uint64_t integer_pattern, uint64_t real_pattern) {
    return (is_floating(scalar) ? real_pattern : integer_pattern) >> shift;
  };
  switch (poison) {
    case Poison::first: return select_pattern(0xA5A5A5A5A5A5A5A5, 0x7FFDA5A5A5A5A5A5);
    case Poison::second: return select_pattern(0x5B5B5B5B5B5B5B5B, 0x7B5B5B5B5B5B5B5B);
    case Poison::third: return select_pattern(0, 0xFB5B5B5B5B5B5B5B);
    case Poison::reference: return select_pattern(0xD3D3D3D3D3D3D3D3, 0xFAD3D3D3D3D3D3D3);
  }
  std::unreachable();
}

bool holds_poison(const Array& array, Poison poison, size_t index) {
  const uint64_t bits = get_poison_bits(poison, array.scalar());
  const size_t size = get_scalar_size(array.scalar());
  return std::memcmp(array.data() + index * size, &bits, size) == 0;
}

size_t find_next_poison(const Array& array, Poison poison, size_t start) {
  const uint64_t bits = get_poison_bits(poison, array.scalar());
  return visit_scalar_type(array.scalar(), [&]<class T>(T) {
    constexpr size_t size = std::min(sizeof(T), sizeof bits);
    while (start < array.size() && std::memcmp(array.data() + start * sizeof(T), &bits, size) != 0)
      ++start;
    return start;
  });
}

}  // namespace clbench
