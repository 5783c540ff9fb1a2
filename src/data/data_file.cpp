#include "data/data_file.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>

#include "data/cache_key.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using NamedFormat = std::pair<std::string_view, FileFormat>;

constexpr std::array<NamedFormat, 10> named_formats{{{"npy", FileFormat::npy},
                                                     {"npz", FileFormat::npz},
                                                     {"csv", FileFormat::csv},
                                                     {"tsv", FileFormat::tsv},
                                                     {"txt", FileFormat::text},
                                                     {"png", FileFormat::png},
                                                     {"pgm", FileFormat::pgm},
                                                     {"ppm", FileFormat::ppm},
                                                     {"bin", FileFormat::raw},
                                                     {"raw", FileFormat::raw}}};

std::optional<FileFormat> find_file_format(std::string_view name) {
  const auto* found = std::ranges::find(named_formats, name, &NamedFormat::first);
  return found == named_formats.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

FileFormat parse_file_format(std::string_view name) {
  if (const auto format = find_file_format(name)) return *format;
  StringList names;
  for (const NamedFormat& named_format : named_formats) names.emplace_back(named_format.first);
  throw_unknown_choice(name, names, "format");
}

std::optional<FileFormat> find_format_by_extension(const Path& path) {
  const std::string extension = boost::to_lower_copy(path.extension().string());
  return extension.empty() ? std::nullopt : find_file_format(extension.substr(1));
}

bool is_table_format(FileFormat format) {
  return format == FileFormat::text || format == FileFormat::csv || format == FileFormat::tsv;
}

bool is_picture_format(FileFormat format) {
  return format == FileFormat::png || format == FileFormat::pgm || format == FileFormat::ppm;
}

void DataFile::check_options(bool is_output) const {
  if (key && format != FileFormat::npz) {
    if (is_output) throw_input_error(R"("key" names a saved array only in .npz; remove it)");
    if (format != FileFormat::npy && !is_table_format(format))
      throw_input_error(R"("key" applies only to .npz, .npy, .csv, .tsv and .txt; remove it)");
  }
  if ((has_header || decimal_mark) && (is_output || !is_table_format(format))) {
    throw_input_error(R"("{}" applies only to reading .csv, .tsv and .txt; remove it)",
                      has_header ? "header" : "decimal");
  }
  if (is_normalized && !is_picture_format(format))
    throw_input_error(R"("normalized" applies only to .png, .pgm and .ppm; remove it)");
}

std::string DataFile::get_cache_key() const {
  return make_cache_key(format, key, has_header, decimal_mark, is_normalized);
}

std::string BufferDescription::get_cache_key() const {
  return make_cache_key(type, name, count, image, channel_order);
}

}  // namespace clbench
