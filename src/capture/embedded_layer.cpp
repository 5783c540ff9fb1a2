#include "capture/embedded_layer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>

#include <fmt/core.h>

#include "support/files.hpp"
#include "support/unique_fd.hpp"

asm(".pushsection .rodata\n"
    "clbench_layer_bytes: .incbin \"" CLBENCH_LAYER_LIBRARY
    "\"\n"
    "clbench_layer_end: .balign 4\n"
    "clbench_layer_size: .long clbench_layer_end - clbench_layer_bytes\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char clbench_layer_bytes[];
extern "C" [[gnu::visibility("hidden")]] const unsigned clbench_layer_size;

namespace clbench {

LayerFile::LayerFile()
    : fd_(check_syscall(memfd_create("clbench-layer", MFD_CLOEXEC), "memfd_create")) {
  for (size_t offset = 0; offset < clbench_layer_size;) {
    offset += check_syscall(
        int(write(fd_.get(), &clbench_layer_bytes[offset], clbench_layer_size - offset)),
        "cannot write the capture layer");
  }
}

Path LayerFile::get_path() const { return fmt::format("/proc/{}/fd/{}", getpid(), fd_.get()); }

}  // namespace clbench
