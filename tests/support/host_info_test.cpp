#include <filesystem>
#include <optional>

#include "support.hpp"
#include "support/files.hpp"
#include "support/host_info.hpp"

namespace clbench {
namespace {

TEST(HostInfo, FindsTheLowestLimitAmongNestedCgroups) {
  TestDirectory root;
  create_directories(root.get_path() / "jobs/job_7/step");
  const Path membership = root.add_file("cgroup", "0::/jobs/job_7/step\n");
  EXPECT_EQ(find_cgroup_memory_limit(membership, root.get_path()), std::nullopt);
  root.add_file("jobs/memory.max", "9000\n");
  root.add_file("jobs/job_7/memory.max", "4000\n");
  root.add_file("jobs/job_7/step/memory.max", "max\n");
  EXPECT_EQ(find_cgroup_memory_limit(membership, root.get_path()), 4000);
}

}  // namespace

}  // namespace clbench
