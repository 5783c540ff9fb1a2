clbench_add_unit_tests(report SOURCES report_test.cpp)
