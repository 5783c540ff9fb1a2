clbench_add_unit_tests(runner
  SOURCES
    case_runner_test.cpp
    interleaved_runner_test.cpp
    sampler_test.cpp
    verification_test.cpp)
