#pragma once

#include <cstdint>
#include <string>

namespace clbench {

// Parses a number or an expression with an optional unit: K, M, G or T, alone or with "iB", for
// powers of 1024, and with "B" for powers of 1000. Throws an InputError.
[[nodiscard]] uint64_t parse_byte_size(const std::string& text);

}  // namespace clbench
