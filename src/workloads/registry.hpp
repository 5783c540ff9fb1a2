#pragma once

#include "workloads/workload.hpp"

namespace clbench {

Workload make_elementwise_workload();
Workload make_reduce_workload();
Workload make_scan_workload();
Workload make_radix_sort_workload();
Workload make_batched_sort_workload();
Workload make_random_workload();
Workload make_monte_carlo_workload();
Workload make_peak_workload();

}  // namespace clbench
