clbench_add_layer(expression
  USES data
  SOURCES
    block_evaluator.cpp
    block_program.cpp
    error_model.cpp
    evaluator.cpp
    functions.cpp
    lane_kernels.cpp
    parser.cpp
    tree_evaluator.cpp
    wrapping.cpp)
# -O2 vectorizes the loops of lane_kernels.cpp only if they are marked.
target_compile_options(clbench_expression PRIVATE -fopenmp-simd)
