clbench_add_layer(plan
  USES data
  SOURCES
    bind.cpp
    device_info.cpp
    driver_quirks.cpp
    headers.cpp
    image_format.cpp
    image_types.cpp
    kernel_arithmetic.cpp
    limits.cpp
    no_op_simulation.cpp
    plan.cpp
    program.cpp
    signature.cpp)
