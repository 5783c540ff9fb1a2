// A libFuzzer target for the reader that CLBENCH_READER names; scripts/fuzz.sh runs it.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "fuzz/readers.hpp"
#include "support/files.hpp"

namespace {

const clbench::FuzzTarget& get_selected_target() {
  const char* name = std::getenv("CLBENCH_READER");
  for (const clbench::FuzzTarget& target : clbench::get_fuzz_targets()) {
    if (name && target.name == name) return target;
  }
  throw std::invalid_argument("CLBENCH_READER names no reader");
}

}  // namespace

// Adds a valid input to the corpus directory, which is the first argument.
extern "C" int LLVMFuzzerInitialize(int* argument_count, char*** arguments) {
  if (*argument_count > 1 && std::filesystem::is_directory((*arguments)[1]))
    clbench::write_file(clbench::Path((*arguments)[1]) / "seed", get_selected_target().valid_input);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  run_fuzz_target(get_selected_target(), {reinterpret_cast<const char*>(data), size});
  return 0;
}
