#include "opencl/guard_zones.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/execution_plan.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns a finite number. Its magnitude depends on `distance`: a medium one, which a clamp to
// [-1, 1] and adding 1 both change; a tiny one, which no addend is absorbed by; or a huge one.
uint64_t make_real_guard_bits(Scalar scalar, size_t distance, bool has_top_bit,
                              uint64_t random_bits) {
  const FloatFormat format = get_float_format(scalar);
  const std::array exponents{8, format.min_exponent + 2, format.max_exponent - 2};
  const auto biased_exponent =
      uint64_t(exponents.at(distance / 2 % exponents.size()) + format.max_exponent - 1);
  const auto fraction_width = unsigned(format.digits - 1);
  const uint64_t fraction = (random_bits >> (64 - fraction_width)) | 1U;
  return uint64_t(has_top_bit) << (8 * get_scalar_size(scalar) - 1) |
         biased_exponent << fraction_width | fraction;
}

// Returns an integer near one end of the type's range, but not 0, -1, the minimum or the maximum.
uint64_t make_integer_guard_bits(Scalar scalar, bool has_top_bit, uint64_t random_bits) {
  const uint64_t low_nibble = 2 + (random_bits >> 60U) % 13;
  if (!has_top_bit && !is_signed(scalar)) return low_nibble;
  const uint64_t signed_top_nibble = has_top_bit ? 0x8 : 0x7;
  const size_t shift = 8 * get_scalar_size(scalar) - 4;
  const uint64_t middle_bits = random_bits & ((uint64_t{1} << shift) - 1) & ~uint64_t{0xF};
  return (is_signed(scalar) ? signed_top_nibble : 0xF) << shift | middle_bits | low_nibble;
}

}  // namespace

// Neighbouring scalars lie at opposite ends of the range, so that abs, min, max and clamp change
// one of any two. The random bits differ between buffers, so that a copy between zones shows too.
std::vector<std::byte> make_guard_pattern(const BufferLayout& layout, size_t zone_bytes,
                                          GuardPattern pattern) {
  const Scalar scalar = layout.type.scalar;
  const size_t scalar_size = get_scalar_size(scalar);
  const size_t zone_size = zone_bytes / scalar_size;
  std::vector<uint64_t> random_bits(2 * zone_size);
  RandomStream(std::to_underlying(pattern), "guard " + layout.name).fill(0, random_bits);
  std::vector<std::byte> bytes(2 * zone_bytes);
  for (size_t index = 0; index < random_bits.size(); ++index) {
    const size_t distance = index < zone_size ? zone_size - 1 - index : index - zone_size;
    const bool has_top_bit = (distance % 2 == 0) == (pattern == GuardPattern::top_bit_set);
    const uint64_t bits =
        is_floating(scalar)
            ? make_real_guard_bits(scalar, distance, has_top_bit, random_bits[index])
            : make_integer_guard_bits(scalar, has_top_bit, random_bits[index]);
    std::memcpy(&bytes[index * scalar_size], &bits, scalar_size);
  }
  return bytes;
}

std::string describe_guard_violations(const BufferLayout& layout,
                                      std::span<const std::byte> pattern,
                                      std::span<const std::byte> contents) {
  const size_t zone_bytes = contents.size() / 2;
  if (std::memcmp(contents.data(), pattern.data(), pattern.size()) == 0) return "";
  const auto element_bytes = int64_t(layout.type.get_byte_size());
  std::set<int64_t> indexes;
  for (size_t position = 0; position < contents.size(); ++position) {
    if (contents[position] == pattern[position]) continue;
    const int64_t offset = int64_t(position) - int64_t(zone_bytes);
    indexes.insert(offset < 0 ? (offset - element_bytes + 1) / element_bytes
                              : int64_t(layout.count) + offset / element_bytes);
  }
  return fmt::format("{} outside '{}', which has {}: at index {}{}",
                     format_count(indexes.size(), "write"), layout.name,
                     format_count(layout.count, "element"), *indexes.begin(),
                     indexes.size() > 1 ? fmt::format(" to {}", *indexes.rbegin()) : "");
}

}  // namespace clbench
