#include "support/text.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <fmt/format.h>
#include <xxhash.h>

#include "support/error.hpp"

namespace clbench {
namespace {

bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, size_t{0});
  for (const char character : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t substitution_cost =
          diagonal + (std::tolower(character) == std::tolower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({substitution_cost, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string format_with_unit(double value, double base, const StringList& units,
                             std::string_view suffix = "") {
  size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= base;
  const bool is_integer = unit == 0 && value == std::floor(value);
  return fmt::format("{} {}{}",
                     is_integer ? fmt::format("{:.0f}", value) : format_significant(value),
                     units[unit], suffix);
}

}  // namespace

bool contains(const StringList& names, std::string_view name) {
  return std::ranges::contains(names, name);
}

std::string join(const StringList& names, std::string_view separator) {
  return fmt::format("{}", fmt::join(names, separator));
}

StringList split_whitespace(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string format_suggestion(std::string_view input, const StringList& choices) {
  if (choices.empty()) return "there is none to choose from";
  input = input.substr(0, 100);
  const auto nearest = std::ranges::min_element(
      choices, {}, [&](const std::string& choice) { return compute_edit_distance(input, choice); });
  if (2 * compute_edit_distance(input, *nearest) <= std::max(input.size(), nearest->size())) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return "choose from " + truncate_text(join(choices), 600);
}

void throw_unknown_choice(std::string_view input, const StringList& choices,
                          std::string_view noun) {
  throw_input_error("unknown {} '{}'; {}", noun, truncate_text(input),
                    format_suggestion(input, choices));
}

void require_choice(std::string_view input, const StringList& choices, std::string_view noun) {
  if (!contains(choices, input)) throw_unknown_choice(input, choices, noun);
}

std::string truncate_text(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && is_continuation_byte(text[limit])) --limit;
  return std::string(text.substr(0, limit)) + "...";
}

size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation_byte);
}

std::string format_count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_significant(double value) {
  const double size = std::abs(value);
  const int decimals = size > 0 && size < 1e3 ? 2 - int(std::floor(std::log10(size / 0.9995))) : 0;
  return fmt::format("{:.{}f}", value, std::clamp(decimals, 0, 9));
}

std::string format_bytes(double bytes) {
  return format_with_unit(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::string format_time(double nanoseconds) {
  return format_with_unit(nanoseconds, 1000, {"ns", "µs", "ms", "s"});
}

std::string format_rate(double rate, std::string_view unit) {
  return format_with_unit(rate, 1000, {"", "k", "M", "G", "T", "P"}, unit);
}

uint64_t compute_hash(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::string compute_digest(std::string_view text) {
  const XXH128_hash_t value = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", value.high64, value.low64);
}

}  // namespace clbench
