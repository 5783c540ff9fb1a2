clbench_add_layer(support
  SOURCES
    files.cpp
    host_info.cpp
    json_text.cpp
    parallel.cpp
    text.cpp)
target_link_libraries(clbench_support
  PUBLIC Boost::headers fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE OpenMP::OpenMP_CXX ${XXHASH_LIBRARY})
target_compile_definitions(clbench_support PUBLIC CLBENCH_VERSION="${PROJECT_VERSION}")

# The kernels, the bundled suites, the HTML template and the drivers of host programs are compiled
# into the executable.
file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/src/report/page/*
     ${PROJECT_SOURCE_DIR}/src/host/driver/*.c ${PROJECT_SOURCE_DIR}/src/host/driver/*.py)
file(GLOB bundled_suites CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/suites/*.json)
list(APPEND embedded_files ${bundled_suites})
list(TRANSFORM embedded_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
set(embedded_source ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(
  OUTPUT ${embedded_source}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${embedded_source} -P cmake/embed_files.cmake ${embedded_files}
  DEPENDS ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake ${embedded_paths}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
target_sources(clbench_support PRIVATE ${embedded_source})
set_source_files_properties(${embedded_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
