clbench_add_unit_tests(data SOURCES data_test.cpp)
