#include "data/table_writer.hpp"

#include <cstddef>
#include <string>
#include <utility>

#include "data/array.hpp"
#include "data/data_file.hpp"
#include "data/type.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"

namespace clbench {

void write_table(AtomicFile& file, FileFormat format, const Array& array, size_t column_count) {
  const char delimiter = format == FileFormat::csv ? ',' : format == FileFormat::tsv ? '\t' : ' ';
  // With a point in each real, a reader cannot take a row for a header or for decimal commas.
  const bool adds_points = format != FileFormat::text && is_floating(array.scalar());
  std::string text;
  for (size_t i = 0; i < array.size(); ++i) {
    const std::string cell = array.format_element(i);
    text += cell;
    if (adds_points && cell.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
    text += (i + 1) % column_count == 0 ? '\n' : delimiter;
    if (text.size() >= default_chunk_size) file.write(std::exchange(text, {}));
  }
  file.write(text);
}

}  // namespace clbench
