// The bytes before and after a buffer that reveal writes just outside it. Nothing here calls a
// driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "plan/execution_plan.hpp"

namespace clbench {

// Whether the scalar next to the buffer has its most significant bit set or clear. No single value
// is changed by both min() and max(), so a write of one element needs a run with each pattern.
enum class GuardPattern : uint8_t { top_bit_set, top_bit_clear };

// Returns the contents of both zones of `layout`, of `zone_bytes` each: the lower, then the upper.
std::vector<std::byte> make_guard_pattern(const BufferLayout& layout, size_t zone_bytes,
                                          GuardPattern pattern);

// Names the elements at which `contents` differ from `pattern`; both hold the two zones. Returns an
// empty string if there are none.
std::string describe_guard_violations(const BufferLayout& layout,
                                      std::span<const std::byte> pattern,
                                      std::span<const std::byte> contents);

}  // namespace clbench
