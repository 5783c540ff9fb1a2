#pragma once

#include <memory>

#include "capture/application.hpp"
#include "capture/suite_builder.hpp"
#include "support/files.hpp"

namespace clbench {

// Returns a backend that builds and replays in a worker. After one interrupt it skips the replays,
// and after two the builds as well.
[[nodiscard]] std::unique_ptr<CaptureBackend> make_capture_backend(const Path& suite_directory,
                                                                   InterruptCounter& interrupts);

}  // namespace clbench
