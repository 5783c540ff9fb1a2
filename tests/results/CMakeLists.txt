clbench_add_unit_tests(results SOURCES
    comparison_test.cpp
    merge_test.cpp
    shard_position_test.cpp
    statistics_test.cpp
    stopping_criterion_test.cpp
    stored_comparison_test.cpp)
