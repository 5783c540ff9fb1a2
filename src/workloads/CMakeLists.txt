clbench_add_layer(workloads
  USES plan
  SOURCES
    accumulation.cpp
    device_requirements.cpp
    elementwise/complex_ops.cpp
    elementwise/edge_values.cpp
    elementwise/elementwise.cpp
    elementwise/flush_to_zero.cpp
    elementwise/integer_ops.cpp
    elementwise/op.cpp
    elementwise/real_ops.cpp
    elementwise/reference.cpp
    kernel_sources.cpp
    kernels.cpp
    monte_carlo.cpp
    peak.cpp
    random.cpp
    reduce/reduce.cpp
    reduce/reference.cpp
    scan.cpp
    sort/distributions.cpp
    sort/policy.cpp
    sort/reference.cpp
    sort/sort.cpp
    sort/steps.cpp
    workload.cpp)
# The operation tables take most of the compile time, so they compile in parallel.
set_source_files_properties(
  elementwise/complex_ops.cpp elementwise/integer_ops.cpp elementwise/real_ops.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
