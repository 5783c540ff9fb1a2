clbench_add_layer(capture
  USES suite
  SOURCES
    application.cpp
    benchmark_builder.cpp
    byte_size.cpp
    capture_directory.cpp
    data_store.cpp
    embedded_layer.cpp
    launch_selection.cpp
    layer_environment.cpp
    program_export.cpp
    replay.cpp
    suite_builder.cpp
    suite_text.cpp
    trace.cpp
    unit_scanner.cpp)

# The loader layer runs inside other programs, so it takes none of the other targets' options, has
# a private C++ runtime, and exports only its entry points.
add_library(loader_layer MODULE
  layer/hooks.cpp
  layer/launch_recorder.cpp
  layer/launch_timer.cpp
  layer/object_registry.cpp
  layer/snapshot.cpp
  layer/trace_writer.cpp
  unit_scanner.cpp)
target_compile_features(loader_layer PRIVATE cxx_std_23)
set_target_properties(loader_layer PROPERTIES
  CXX_EXTENSIONS OFF
  CXX_SCAN_FOR_MODULES OFF
  CXX_COMPILER_LAUNCHER ""
  UNITY_BUILD_BATCH_SIZE 0
  COMPILE_WARNING_AS_ERROR ${CLBENCH_WERROR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map)
target_include_directories(loader_layer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(loader_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(loader_layer PRIVATE
  -O2 -fno-sanitize=all -ffunction-sections -Wall -Wextra -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_link_options(loader_layer PRIVATE
  -s -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections
  LINKER:-z,nodelete,-z,defs,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map)

set(layer_library ${CMAKE_CURRENT_BINARY_DIR}/embedded_layer.so)
add_custom_command(
  OUTPUT ${layer_library}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:loader_layer> ${layer_library}
  DEPENDS loader_layer
  VERBATIM)
set_source_files_properties(embedded_layer.cpp PROPERTIES
  COMPILE_DEFINITIONS CLBENCH_LAYER_LIBRARY="${layer_library}"
  OBJECT_DEPENDS ${layer_library}
  SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(clbench_capture PRIVATE
  CLBENCH_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
