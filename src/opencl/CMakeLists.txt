clbench_add_layer(opencl
  USES plan
  SOURCES
    api.cpp
    command_list.cpp
    command_submission.cpp
    compiler.cpp
    device_memory.cpp
    guard_zones.cpp
    harness.cpp
    image.cpp
    image_functions.cpp
    kernel_query.cpp
    opencl_driver.cpp
    opencl_execution.cpp
    opencl_session.cpp
    program_variables.cpp
    source_tokens.cpp
    staged_copier.cpp
    timestamp_validator.cpp)
target_link_libraries(clbench_opencl PRIVATE OpenCL::OpenCL)
