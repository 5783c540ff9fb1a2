# clbench_add_layer(NAME SOURCES file... [USES layer...])
#
# Defines the static library clbench::NAME for src/NAME. Its include directory holds nothing but a
# link to src/NAME, so a header of a layer that USES does not reach is not found.
function(clbench_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  set(target clbench_${name})
  add_library(${target} STATIC ${arg_SOURCES})
  add_library(clbench::${name} ALIAS ${target})
  clbench_set_target_options(${target})

  set(include_directory ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_directory})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_directory}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${include_directory})

  list(TRANSFORM arg_USES PREPEND clbench::)
  target_link_libraries(${target} PUBLIC ${arg_USES})
endfunction()
