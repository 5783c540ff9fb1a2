// Reads CSV, TSV and white-space separated text into a buffer.
#pragma once

#include <string_view>

#include "data/array.hpp"
#include "data/data_file.hpp"

namespace clbench {

// `text` is the contents of `file`. If the table has several interpretations, the options of `file`
// or the count of `buffer` must select one. Throws an InputError that names the file and the line.
[[nodiscard]] Array read_table(std::string_view text, const DataFile& file,
                               const BufferDescription& buffer);

}  // namespace clbench
