clbench_add_unit_tests(suite USES report SOURCES suite_test.cpp ../fuzz/readers.cpp)
