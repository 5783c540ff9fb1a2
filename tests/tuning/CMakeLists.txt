clbench_add_unit_tests(tuning
  SOURCES
    final_round_test.cpp
    gaussian_process_test.cpp
    recorded_space_test.cpp
    search_loop_test.cpp
    search_strategy_test.cpp
    value_features_test.cpp)
