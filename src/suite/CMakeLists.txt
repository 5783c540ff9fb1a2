clbench_add_layer(suite
  USES expression workloads
  SOURCES
    arguments.cpp
    buffers.cpp
    contents.cpp
    expand.cpp
    json.cpp
    kernel_plan.cpp
    paths.cpp
    planning.cpp
    steps.cpp
    suite.cpp
    values.cpp
    workload_plan.cpp)
