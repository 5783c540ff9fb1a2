#include "worker/temporary_compiler_cache.hpp"

#include <stdlib.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace clbench {
namespace {

struct CacheVariables {
  const char* switch_name;
  std::string_view disabling_value;
  const char* directory_name;
};

constexpr std::array cache_variables{CacheVariables{"POCL_KERNEL_CACHE", "0", "POCL_CACHE_DIR"},
                                     CacheVariables{"CUDA_CACHE_DISABLE", "1", "CUDA_CACHE_PATH"}};

}  // namespace

TemporaryCompilerCache::TemporaryCompilerCache() {
  for (const auto& [switch_name, disabling_value, directory_name] : cache_variables) {
    const char* value = std::getenv(switch_name);
    if (!value || value != disabling_value) continue;
    if (directory_.empty()) {
      std::error_code error;
      std::string pattern = std::filesystem::temp_directory_path(error) / "clbench-cache-XXXXXX";
      if (error || !mkdtemp(pattern.data())) return;  // each program is then compiled twice
      directory_ = pattern;
    }
    unsetenv(switch_name);
    setenv(directory_name, (directory_ / directory_name).c_str(), 1);
  }
}

TemporaryCompilerCache::~TemporaryCompilerCache() {
  std::error_code ignored;
  if (!directory_.empty()) remove_all(directory_, ignored);
}

}  // namespace clbench
