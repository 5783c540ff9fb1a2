// The comments that Octave's `save` writes before a variable.
#pragma once

#include <string_view>

#include "data/table_layout.hpp"

namespace clbench {

// Returns the text of `source` after its leading comments and, if they announce one, after the line
// of dimensions. Throws an InputError if they declare anything but one matrix in row order.
[[nodiscard]] std::string_view skip_octave_header(const TableSource& source);

}  // namespace clbench
