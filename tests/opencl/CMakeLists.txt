clbench_add_unit_tests(opencl
  SOURCES
    guard_zones_test.cpp
    image_functions_test.cpp
    program_variables_test.cpp
    timestamp_validator_test.cpp)
