// String utilities, and the formatting that messages and reports share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clbench {

using StringList = std::vector<std::string>;

[[nodiscard]] bool contains(const StringList& names, std::string_view name);
[[nodiscard]] std::string join(const StringList& names, std::string_view separator = ", ");

[[nodiscard]] StringList split_whitespace(std::string_view text);

// Returns "did you mean 'x'?" if one of `choices` is within a small edit distance of `input`, and
// otherwise lists `choices`.
[[nodiscard]] std::string format_suggestion(std::string_view input, const StringList& choices);
// Throws the InputError "unknown NOUN 'INPUT'; SUGGESTION".
[[noreturn]] void throw_unknown_choice(std::string_view input, const StringList& choices,
                                       std::string_view noun);
// Throws that error unless `input` is one of `choices`.
void require_choice(std::string_view input, const StringList& choices, std::string_view noun);

// Cuts `text` to at most `limit` bytes, on a UTF-8 character boundary, and then appends "...".
[[nodiscard]] std::string truncate_text(std::string_view text, size_t limit = 60);
// The number of characters of UTF-8 text.
[[nodiscard]] size_t count_characters(std::string_view text);

// format_count(2, "byte") is "2 bytes".
[[nodiscard]] std::string format_count(uint64_t count, std::string_view noun);
[[nodiscard]] std::string format_bytes(double bytes);
[[nodiscard]] std::string format_time(double nanoseconds);
// With an SI prefix: format_rate(2.5e9, "B/s") is "2.50 GB/s".
[[nodiscard]] std::string format_rate(double rate, std::string_view unit);
// Three significant digits, never in exponent form.
[[nodiscard]] std::string format_significant(double value);

// XXH3 hashes, which are the same on every machine: 64 bits, and 128 bits as hexadecimal text.
[[nodiscard]] uint64_t compute_hash(std::string_view text);
[[nodiscard]] std::string compute_digest(std::string_view text);

}  // namespace clbench
