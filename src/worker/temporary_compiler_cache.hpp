// A CompilePool needs the driver's cache. Where the environment disables that of PoCL or NVIDIA,
// workers that start during this object's lifetime get an empty one, which it deletes afterwards.
#pragma once

#include "support/files.hpp"

namespace clbench {

// Create it before any other thread, since it changes the environment.
class TemporaryCompilerCache {
 public:
  TemporaryCompilerCache();
  ~TemporaryCompilerCache();
  TemporaryCompilerCache(const TemporaryCompilerCache&) = delete;
  TemporaryCompilerCache& operator=(const TemporaryCompilerCache&) = delete;

 private:
  Path directory_;
};

}  // namespace clbench
