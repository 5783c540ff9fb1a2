#pragma once

#include <cstddef>

#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"

namespace clbench {

// Returns `count` values for operand number `operand` of `arity`: combinations of special values,
// followed by random values of every magnitude and values close to 1.
LazyArray make_edge_values(RandomStream stream, Type type, size_t count, size_t operand,
                           size_t arity);

}  // namespace clbench
