#include "support/host_info.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <thread>

#include <fmt/core.h>

#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string read_cpu_model() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name"))
      return join(split_whitespace(line.substr(line.find(':') + 1)), " ");
  }
  return "";
}

}  // namespace

std::optional<uint64_t> find_cgroup_memory_limit(const Path& membership_file,
                                                 const Path& cgroup_root) {
  std::optional<uint64_t> lowest_limit;
  const auto read_limits = [&](Path directory, const Path& cgroup, const char* file_name) {
    for (const Path& component : "." / cgroup.relative_path()) {
      directory /= component;
      uint64_t limit = 0;  // "max" does not parse
      if (std::ifstream(directory / file_name) >> limit)
        lowest_limit = std::min(limit, lowest_limit.value_or(limit));
    }
  };
  std::ifstream file(membership_file);
  for (std::string id, controllers, cgroup; std::getline(file, id, ':') &&
                                            std::getline(file, controllers, ':') &&
                                            std::getline(file, cgroup);) {
    if (controllers.empty()) read_limits(cgroup_root, cgroup, "memory.max");
    if (controllers == "memory")
      read_limits(cgroup_root / "memory", cgroup, "memory.limit_in_bytes");
  }
  return lowest_limit;
}

HostInfo query_host_info() {
  utsname system{};
  uname(&system);
  const auto physical_bytes = uint64_t(sysconf(_SC_PHYS_PAGES)) * uint64_t(sysconf(_SC_PAGESIZE));
  const auto limit = find_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
  return {system.nodename, fmt::format("{} {} {}", system.sysname, system.release, system.machine),
          read_cpu_model(), std::thread::hardware_concurrency(),
          std::min(physical_bytes, limit.value_or(physical_bytes))};
}

}  // namespace clbench
