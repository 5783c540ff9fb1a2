#include "capture/byte_size.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "suite/option_values.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

uint64_t parse_byte_size(const std::string& text) {
  constexpr std::array<std::pair<const char*, double>, 3> unit_endings{
      {{"", 1024}, {"iB", 1024}, {"B", 1000}}};
  size_t unit_length = 0;
  double unit_size = 1;
  for (const auto [index, prefix] : std::views::enumerate(std::string_view("KMGT"))) {
    for (const auto& [ending, base] : unit_endings) {
      const std::string unit = prefix + std::string(ending);
      if (!boost::iends_with(text, unit)) continue;
      unit_length = unit.size();
      unit_size = std::pow(base, index + 1);
    }
  }
  const double byte_count =
      evaluate_option_number(text.substr(0, text.size() - unit_length)).to_double() * unit_size;
  if (!(byte_count >= 1 && byte_count <= 0x1p60))
    throw_input_error("'{}' is not a size from 1 to 2^60 bytes", truncate_text(text));
  return uint64_t(byte_count);
}

}  // namespace clbench
