#include "suite/paths.hpp"

#include <string>

#include "support/error.hpp"
#include "support/files.hpp"

namespace clbench {

void PathChecker::add_output(const Path& path, const std::string& writer) {
  const auto [entry, is_new] = outputs_.try_emplace(canonicalize_path(path), writer);
  if (!is_new) {
    throw_input_error(
        "{} would be written by both {} and {}; give each a path of its own, as in "
        "\"out-${{n}}.npy\"",
        path.string(), entry->second, writer);
  }
  const AtomicFile write_test(path);  // never committed
}

void PathChecker::reject_overwritten_inputs() const {
  if (outputs_.empty()) return;
  for (const Path& input : inputs_) {
    const auto output = outputs_.find(canonicalize_path(input));
    if (output == outputs_.end()) continue;
    throw_input_error("{} is an input, and {} would overwrite it; choose another path",
                      input.string(), output->second);
  }
}

}  // namespace clbench
