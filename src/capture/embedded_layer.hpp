#pragma once

#include "support/files.hpp"
#include "support/unique_fd.hpp"

namespace clbench {

// The layer's shared library, which is embedded in the executable, as a file in memory. That works
// on a file system that is full or forbids execution.
class LayerFile {
 public:
  LayerFile();

  // Other processes of the user can open this path while the object lives.
  [[nodiscard]] Path get_path() const;

 private:
  UniqueFd fd_;
};

}  // namespace clbench
