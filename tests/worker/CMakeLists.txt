clbench_add_unit_tests(worker
  SOURCES
    journal_test.cpp
    launch_sampling_test.cpp
    live_comparison_test.cpp
    oclgrind_log_test.cpp
    protocol_test.cpp
    supervisor_test.cpp)
