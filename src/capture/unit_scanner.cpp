#include "capture/unit_scanner.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capture/trace_format.hpp"

namespace clbench {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::string_view identifier_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr size_t max_header_count = 1024;

std::string_view trim_white_space(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  return text.substr(0, text.find_last_not_of(white_space) + 1);
}

// Removes the identifier at the start of `text`, after any white space, and returns it.
std::string_view take_identifier(std::string_view& text) {
  text = trim_white_space(text);
  const std::string_view identifier = text.substr(0, text.find_first_not_of(identifier_characters));
  text.remove_prefix(identifier.size());
  return identifier;
}

std::string remove_quotes(std::string text) {
  std::erase_if(text, [](char c) { return c == '"' || c == '\\'; });
  return text;
}

// Removes the components "." and "DIRECTORY/..".
std::string normalize_header_path(std::string_view path) {
  std::vector<std::string_view> components;
  for (size_t start = 0; start <= path.size();) {
    const std::string_view component = path.substr(start, path.find('/', start) - start);
    start += component.size() + 1;
    if (component == ".." && !components.empty() && components.back() != "..") {
      components.pop_back();
    } else if (!component.empty() && component != ".") {
      components.push_back(component);
    }
  }
  std::string normalized;
  for (const std::string_view component : components) {
    if (!normalized.empty() || path.starts_with('/')) normalized += '/';
    normalized += component;
  }
  return normalized;
}

bool has_header_extension(std::string_view name) {
  constexpr std::array extensions{".h", ".hpp", ".cl", ".clh", ".inc"};
  return std::ranges::any_of(extensions,
                             [&](const char* extension) { return name.ends_with(extension); });
}

class UnitScanner {
 public:
  UnitScanner(std::string source, const std::map<std::string, std::string>& embedded_headers)
      : unit_{.files = {{.text = std::move(source)}}}, embedded_headers_(embedded_headers) {}

  TracedUnit scan(std::string_view options) && {
    parse_options(split_options(options));
    directories_.emplace_back("./");
    for (size_t index = 0; index < unit_.files.size(); ++index) scan_file(index);
    return std::move(unit_);
  }

 private:
  void parse_options(const std::vector<std::string>& words) {
    const bool undefines =
        std::ranges::any_of(words, [](const std::string& word) { return word.starts_with("-U"); });
    for (size_t index = 0; index < words.size(); ++index) {
      std::string word = words[index];
      const bool has_separate_value = word == "-D" || word == "-I" || word == "-U";
      if (has_separate_value && index + 1 < words.size()) word += words[++index];
      if (word.starts_with("-I")) {
        directories_.push_back(remove_quotes(word.substr(2)) + '/');
        continue;
      }
      if (word.starts_with("-D")) {
        const size_t separator = word.find('=');
        TracedMacro macro{word.substr(2, separator - 2),
                          separator == std::string::npos ? "1" : word.substr(separator + 1)};
        macro_values_[remove_quotes(macro.name)] = remove_quotes(macro.value);
        // Drivers differ in their handling of quotes, and -U depends on the order of the options.
        if (!undefines && word.find_first_of("\"\\") == std::string::npos) {
          std::erase_if(unit_.macros,
                        [&](const TracedMacro& other) { return other.name == macro.name; });
          unit_.macros.push_back(std::move(macro));
          continue;
        }
      }
      unit_.options.push_back(std::move(word));
    }
  }

  void scan_file(size_t file_index) {
    const std::string text = unit_.files[file_index].text;  // a copy: unit_.files grows
    for (size_t start = 0; start < text.size();) {
      std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
      start += line.size() + 1;
      line = trim_white_space(line);
      if (!line.starts_with('#')) continue;
      line.remove_prefix(1);
      const std::string_view directive = take_identifier(line);
      if (directive == "define") {
        take_identifier(line);
        if (line.starts_with('(')) continue;
      } else if (directive != "include") {
        continue;
      }
      const std::string_view operand = find_operand(trim_white_space(line));
      const std::string name = evaluate_header_name(operand);
      if (name.empty() || (directive == "define" && !has_header_extension(name))) continue;
      if (const auto header_index = find_header(name, unit_.files[file_index].path)) {
        unit_.files[file_index].includes.push_back(
            {size_t(operand.data() - text.data()), operand.size(), *header_index});
      }
    }
  }

  // Returns `text` without what follows the name of a header.
  static std::string_view find_operand(std::string_view text) {
    if (text.starts_with('"') || text.starts_with('<'))
      return text.substr(0, text.find_first_of("\">", 1) + 1);
    return trim_white_space(text.substr(0, std::min(text.find("//"), text.find("/*"))));
  }

  // Besides "NAME" and <NAME>, it accepts a macro of the options, and STRINGIFY(MACRO/NAME).
  [[nodiscard]] std::string evaluate_header_name(std::string_view operand) const {
    if (operand.starts_with('"') || operand.starts_with('<'))
      return std::string(operand.substr(1, operand.size() - 2));
    const size_t parenthesis = operand.find('(');
    const bool is_call = parenthesis != std::string_view::npos && operand.ends_with(')');
    if (is_call) operand = operand.substr(parenthesis + 1, operand.size() - parenthesis - 2);
    const std::string first_word(take_identifier(operand));
    const auto macro = macro_values_.find(first_word);
    if (macro != macro_values_.end()) return macro->second + std::string(operand);
    return is_call ? first_word + std::string(operand) : "";
  }

  std::optional<size_t> find_header(const std::string& name, const std::string& including_path) {
    std::vector<std::string> paths{name};
    if (!name.starts_with('/')) {
      paths.clear();
      if (!including_path.empty())
        paths.push_back(including_path.substr(0, including_path.rfind('/') + 1) + name);
      if (embedded_headers_.contains(name)) paths.push_back(name);
      for (const std::string& directory : directories_) paths.push_back(directory + name);
    }
    for (const std::string& path : paths) {
      if (const auto index = add_header(path)) return index;
    }
    return std::nullopt;
  }

  std::optional<size_t> add_header(const std::string& path) {
    const std::string normalized = normalize_header_path(path);
    if (normalized.empty()) return std::nullopt;
    const auto known = std::ranges::find(unit_.files, normalized, &TracedFile::path);
    if (known != unit_.files.end()) return known - unit_.files.begin();
    if (unit_.files.size() > max_header_count) return std::nullopt;
    const auto embedded = embedded_headers_.find(normalized);
    std::optional<std::string> text = embedded != embedded_headers_.end()
                                          ? embedded->second
                                          : read_regular_file(path, max_traced_source_bytes);
    if (!text) return std::nullopt;
    unit_.files.push_back({normalized, *std::move(text)});
    return unit_.files.size() - 1;
  }

  TracedUnit unit_;
  const std::map<std::string, std::string>& embedded_headers_;
  std::vector<std::string> directories_;  // each ends with '/'
  std::map<std::string, std::string> macro_values_;
};

}  // namespace

std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (const char c : text) {
    if (c == '"' && !words.back().ends_with('\\')) is_quoted = !is_quoted;
    if (is_quoted || !white_space.contains(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::optional<std::string> read_regular_file(const std::string& path, size_t max_bytes) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      std::cmp_greater(status.st_size, max_bytes))
    return std::nullopt;
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0) return std::nullopt;
  std::string text(status.st_size, '\0');
  size_t size = 0;
  for (ssize_t count = 0; (count = read(fd, text.data() + size, text.size() - size)) > 0;)
    size += count;
  close(fd);
  return size == text.size() ? std::optional(std::move(text)) : std::nullopt;
}

TracedUnit scan_unit(std::string source, std::string_view options,
                     const std::map<std::string, std::string>& embedded_headers) {
  return UnitScanner(std::move(source), embedded_headers).scan(options);
}

}  // namespace clbench
