# One precompiled header of the library headers, which all targets share. It hides a missing
# #include from the compiler, so only the presets that use Clang enable it.

add_library(clbench_precompiled_libraries INTERFACE)
# Every user of a precompiled header must have the language options of that header, -fopenmp too.
target_link_libraries(clbench_precompiled_libraries INTERFACE
  Boost::headers fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)

file(CONFIGURE OUTPUT precompiled_header.cpp CONTENT "")
add_library(clbench_precompiled_header OBJECT ${PROJECT_BINARY_DIR}/precompiled_header.cpp)
clbench_set_target_options(clbench_precompiled_header)
target_precompile_headers(clbench_precompiled_header PRIVATE
  # First, so that clang-tidy attributes ssize_t and WIFEXITED to their POSIX headers.
  <sys/types.h> <sys/wait.h>
  <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <complex> <cstring> <deque>
  <expected> <filesystem> <fstream> <functional> <iostream> <list> <map> <memory> <mutex> <numbers>
  <numeric> <optional> <random> <ranges> <regex> <set> <span> <sstream> <string> <thread>
  <unordered_map> <unordered_set> <variant> <vector>
  <boost/algorithm/string.hpp> <fmt/format.h> <nlohmann/json.hpp>)
if(CLBENCH_TESTS)
  find_package(GTest REQUIRED)
  target_link_libraries(clbench_precompiled_header PRIVATE GTest::gmock)
  target_precompile_headers(clbench_precompiled_header PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
endif()
