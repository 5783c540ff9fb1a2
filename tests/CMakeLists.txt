find_package(GTest REQUIRED)

# clbench_add_unit_tests(LAYER SOURCES file... [USES layer...])
#
# Adds the GoogleTest sources of one layer to the executable unit_tests, which needs no device.
function(clbench_add_unit_tests layer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  set(target clbench_${layer}_tests)
  add_library(${target} OBJECT ${arg_SOURCES})
  clbench_set_target_options(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE -O0) # they take longer to optimize than to run
  list(TRANSFORM arg_USES PREPEND clbench::)
  target_link_libraries(${target} PUBLIC clbench::${layer} ${arg_USES} GTest::gmock)
  target_link_libraries(unit_tests PRIVATE ${target})
endfunction()

add_executable(unit_tests)
clbench_set_target_options(unit_tests)
target_link_libraries(unit_tests PRIVATE GTest::gtest_main)
add_test(NAME unit COMMAND unit_tests)
foreach(layer IN ITEMS support data expression space plan results host suite opencl runner worker
                       tuning capture report)
  add_subdirectory(${layer})
endforeach()

add_library(fault_layer MODULE faults/fault_layer.cpp)
target_compile_features(fault_layer PRIVATE cxx_std_23)
target_compile_definitions(fault_layer PRIVATE CL_TARGET_OPENCL_VERSION=120)
set_target_properties(fault_layer PROPERTIES CXX_SCAN_FOR_MODULES OFF)
target_link_libraries(fault_layer PRIVATE ${CMAKE_DL_LIBS})
clbench_link_standard_library(fault_layer)

# The command-line tests. pytest-3 belongs to the system's Python, which has setup.sh's packages.
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
set(pytest_options -q -n 2 --durations=8 -p no:cacheprovider)
set(pytest_environment CLBENCH_BUILD=${PROJECT_BINARY_DIR})
if(CLBENCH_SANITIZE)
  list(APPEND pytest_options -m sanitize)
  # The sanitizers' default exit code, 1, is also that of a failed case. A kernel's SIGSEGV must
  # reach the supervisor as a signal.
  list(APPEND pytest_environment
    ASAN_OPTIONS=exitcode=99:handle_segv=0
    UBSAN_OPTIONS=exitcode=99:handle_segv=0:print_stacktrace=1
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leak_suppressions.txt:print_suppressions=0)
endif()
add_test(NAME cli COMMAND ${PYTEST} ${pytest_options} ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(cli PROPERTIES ENVIRONMENT "${pytest_environment}")

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang) # GCC has no libFuzzer
  add_executable(fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/readers.cpp)
  clbench_set_target_options(fuzz)
  target_include_directories(fuzz PRIVATE .)
  target_compile_definitions(fuzz PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzz PRIVATE clbench::capture clbench::report)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
