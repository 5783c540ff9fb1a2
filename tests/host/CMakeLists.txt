clbench_add_unit_tests(host
  SOURCES
    c_function_test.cpp
    process_group_test.cpp
    python_function_test.cpp)
