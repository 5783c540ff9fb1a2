// The machine that clbench runs on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "support/files.hpp"

namespace clbench {

struct HostInfo {
  std::string name;
  std::string system;
  std::string cpu;
  uint64_t cores = 0;
  uint64_t memory_bytes = 0;  // the physical memory, or a lower cgroup limit
};

HostInfo query_host_info();

// Returns the lowest memory limit of a process's cgroups and their ancestors, in version 1 or 2.
// `membership_file` is its /proc/PID/cgroup, and `cgroup_root` the mount point.
std::optional<uint64_t> find_cgroup_memory_limit(const Path& membership_file,
                                                 const Path& cgroup_root);

}  // namespace clbench
