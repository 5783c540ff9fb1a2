#pragma once

#include <cstddef>

#include "data/array.hpp"
#include "data/data_file.hpp"
#include "support/files.hpp"

namespace clbench {

// Writes rows of `column_count` scalars without a header. `format` is text, csv or tsv.
void write_table(AtomicFile& file, FileFormat format, const Array& array, size_t column_count);

}  // namespace clbench
