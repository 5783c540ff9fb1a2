clbench_add_unit_tests(space
  SOURCES
    parameter_space_test.cpp
    space_sampler_test.cpp)
