#include "capture/layer_environment.hpp"

#include <link.h>
#include <regex.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <fmt/core.h>

#include "capture/trace_format.hpp"
#include "capture/unit_scanner.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr const char* layers_variable = "OPENCL_LAYERS";
constexpr const char* loader_file_name = "libOpenCL.so.1";

bool supports_layers(const Path& loader) {
  constexpr size_t max_loader_bytes = size_t{16} << 20U;
  return read_regular_file(loader, max_loader_bytes).value_or("").contains(layers_variable);
}

void append_to_path_list(std::string& list, const Path& path) {
  list += (list.empty() ? "" : ":") + path.string();
}

std::string get_variable(const Environment& environment, const std::string& name) {
  return environment.contains(name) ? environment.at(name) : "";
}

// The loader that is replaced also takes drivers from OCL_ICD_FILENAMES, as containers set it, and
// ocl-icd before 2.3.4 does not. So all drivers are listed in one new directory.
void merge_driver_lists(Environment& environment, const Path& directory) {
  const std::string libraries = get_variable(environment, "OCL_ICD_FILENAMES");
  if (libraries.empty()) return;
  const std::string vendors = get_variable(environment, "OCL_ICD_VENDORS");
  create_directories(directory);
  std::error_code ignored;  // the directory of vendors need not exist
  std::filesystem::copy(vendors.empty() ? "/etc/OpenCL/vendors" : vendors, directory, ignored);
  for (const auto [index, library] : std::views::enumerate(std::views::split(libraries, ':'))) {
    write_file(directory / fmt::format("variable_{}.icd", index),
               fmt::format("{}\n", std::string_view(library)));
  }
  environment["OCL_ICD_VENDORS"] = directory / "";
  environment.erase("OCL_ICD_FILENAMES");
}

// hashcat has no switch for its cache, and fails if a cached binary is rejected. Other programs
// must keep their XDG_CACHE_HOME, and so must PoCL.
void redirect_hashcat_cache(Environment& environment, const Path& trace_directory) {
  Path cache_home = get_variable(environment, "XDG_CACHE_HOME");
  if (cache_home.empty()) cache_home = Path(get_variable(environment, "HOME")) / ".cache";
  environment.emplace("POCL_CACHE_DIR", cache_home / "pocl" / "kcache");
  environment["XDG_CACHE_HOME"] = trace_directory / "cache";
}

}  // namespace

void validate_kernel_pattern(const std::string& pattern) {
  regex_t regex;
  if (const int error = regcomp(&regex, pattern.c_str(), REG_EXTENDED | REG_NOSUB); error != 0) {
    std::array<char, 128> message{};
    regerror(error, &regex, message.data(), message.size());
    throw_input_error("'{}' is not a regular expression: {}", truncate_text(pattern),
                      message.data());
  }
  regfree(&regex);
}

std::vector<Path> list_loader_candidates() {
  std::vector<Path> candidates;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* paths) {
        if (Path(library->dlpi_name).filename() == loader_file_name)
          static_cast<std::vector<Path>*>(paths)->emplace_back(library->dlpi_name);
        return 0;
      },
      &candidates);
  const char* variable = std::getenv("LD_LIBRARY_PATH");
  const std::string directories = std::string(variable ? variable : "") +
                                  ":/usr/lib/" CLBENCH_LIBRARY_ARCHITECTURE
                                  ":/usr/lib64:/usr/lib:/usr/local/lib";
  for (const auto directory : std::views::split(directories, ':')) {
    const Path path = Path(std::string_view(directory)) / loader_file_name;
    if (path.is_absolute()) candidates.push_back(path);
  }
  return candidates;
}

std::optional<Path> find_loader_to_preload(const std::vector<Path>& candidates) {
  const auto loader = std::ranges::find_if(candidates, supports_layers);
  if (loader == candidates.begin() || loader == candidates.end()) return std::nullopt;
  return *loader;
}

Environment add_layer_to_environment(Environment environment, const LayerSetup& setup,
                                     const StringList& command) {
  append_to_path_list(environment[layers_variable], setup.layer_path);
  if (setup.preloaded_loader) {
    append_to_path_list(environment["LD_PRELOAD"], *setup.preloaded_loader);
    merge_driver_lists(environment, setup.trace_directory / "vendors");
    environment.emplace("OCL_ICD_PLATFORM_SORT", "none");  // ocl-icd would put GPUs first
  }
  environment[trace_directory_variable] = setup.trace_directory;
  environment.erase(kernel_pattern_variable);
  if (!setup.kernel_pattern.empty()) environment[kernel_pattern_variable] = setup.kernel_pattern;

  environment["PYOPENCL_NO_CACHE"] = "1";
  environment["OPENCV_OPENCL_CACHE_ENABLE"] = "0";
  environment.erase("CLFFT_CACHE_PATH");
  if (std::ranges::any_of(command,
                          [](const std::string& word) { return Path(word).stem() == "hashcat"; }))
    redirect_hashcat_cache(environment, setup.trace_directory);
  return environment;
}

}  // namespace clbench
