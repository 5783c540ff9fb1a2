#include "worker/batch_compiler.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "worker/compile_pool.hpp"
#include "worker/precompile.hpp"

namespace clbench {

void BatchCompiler::compile_ahead(size_t case_index, const DeviceInfo& device) {
  constexpr Seconds min_slow_build_duration{0.15};
  constexpr size_t max_batch_size = 256;
  constexpr size_t min_jobs_per_worker = 2;  // to start a worker takes as long as a build

  const bool has_slow_build = supervisor_.take_longest_build_duration() >= min_slow_build_duration;
  if (std::exchange(device_index_, device.index) != device.index) batch_end_index_ = 0;
  if (!has_slow_build || case_index < batch_end_index_ || !supports_compile_pool(device)) return;
  batch_end_index_ = std::min(cases_.size(), case_index + max_batch_size);

  std::set<std::string> keys;
  std::vector<const Case*> distinct_cases;
  for (const Case& benchmark_case : cases_.first(batch_end_index_).subspan(case_index)) {
    try {
      if (keys.insert(get_precompile_key(supervisor_.make_plan(benchmark_case, device), device))
              .second)
        distinct_cases.push_back(&benchmark_case);
    } catch (const InputError&) {
      continue;  // the case reports the error when it runs
    }
  }
  const size_t worker_count = std::min(job_count_ > 0 ? job_count_ : get_default_job_count(device),
                                       distinct_cases.size() / min_jobs_per_worker);
  if (worker_count < 2) return;
  CompilePool pool(suites_, device, worker_count);
  std::vector<CompilePool::Ticket> tickets;
  for (const Case* benchmark_case : distinct_cases)
    tickets.push_back(pool.submit_case(*benchmark_case));
  for (const CompilePool::Ticket& ticket : tickets) CompilePool::wait_for_job(ticket);
}

}  // namespace clbench
