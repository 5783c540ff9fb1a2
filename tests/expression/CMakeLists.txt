clbench_add_unit_tests(expression
  SOURCES
    block_evaluator_test.cpp
    error_model_test.cpp
    evaluator_test.cpp
    functions_test.cpp
    parser_test.cpp
    wrapping_test.cpp)
