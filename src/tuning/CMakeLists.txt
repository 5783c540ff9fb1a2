clbench_add_layer(tuning
  USES results space
  SOURCES
    final_round.cpp
    gaussian_process.cpp
    model_search.cpp
    recorded_space.cpp
    search_loop.cpp
    search_strategy.cpp
    unseen_configurations.cpp
    value_features.cpp)
target_link_libraries(clbench_tuning PRIVATE Eigen3::Eigen)
# The matrices are small, and the cores are busy compiling kernels.
target_compile_definitions(clbench_tuning PRIVATE EIGEN_DONT_PARALLELIZE)
