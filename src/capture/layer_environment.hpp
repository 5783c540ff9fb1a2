// The environment that makes an application load the layer.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {

using Environment = std::map<std::string, std::string>;

struct LayerSetup {
  Path layer_path;
  Path trace_directory;
  std::string kernel_pattern;            // empty: all kernels
  std::optional<Path> preloaded_loader;  // see find_loader_to_preload()
};

// Throws an InputError unless `pattern` is a POSIX extended regular expression.
void validate_kernel_pattern(const std::string& pattern);

// Returns the files that may be an OpenCL loader, starting with the one that this process uses.
[[nodiscard]] std::vector<Path> list_loader_candidates();
// NVIDIA's loader ignores layers. If the first of `candidates` is such a loader, returns the first
// one that supports them.
[[nodiscard]] std::optional<Path> find_loader_to_preload(const std::vector<Path>& candidates);

// Adds the layer to `environment`, and disables the binary caches of known applications, so that
// they build from source.
[[nodiscard]] Environment add_layer_to_environment(Environment environment, const LayerSetup& setup,
                                                   const StringList& command);

}  // namespace clbench
