clbench_add_unit_tests(plan SOURCES
    bind_test.cpp
    driver_quirks_test.cpp
    image_format_test.cpp
    image_types_test.cpp
    limits_test.cpp
    no_op_simulation_test.cpp
    program_test.cpp)
