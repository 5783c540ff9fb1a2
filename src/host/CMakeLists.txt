clbench_add_layer(host
  SOURCES
    c_function.cpp
    host_arrays.cpp
    host_program.cpp
    host_protocol.cpp
    process_group.cpp
    python_function.cpp
  USES plan)
