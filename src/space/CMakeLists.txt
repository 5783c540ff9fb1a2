clbench_add_layer(space
  USES data
  SOURCES
    backtracking.cpp
    parameter_space.cpp
    space_sampler.cpp)
