cmake_minimum_required(VERSION 4.4)

# CMake's default for Release is -O3, which compiles longer. CMake puts these flags after CXXFLAGS,
# so they have no optimization level if CXXFLAGS has one.
if("$ENV{CXXFLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "(^| )-O")
  set(CMAKE_CXX_FLAGS_RELEASE "-DNDEBUG" CACHE STRING "Compiler flags of Release builds")
else()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Compiler flags of Release builds")
endif()

project(clbench VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Checks, times and compares OpenCL kernels")

option(CLBENCH_TESTS "Build the tests" OFF)
option(CLBENCH_WERROR "Treat warnings as errors" OFF)
option(CLBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CLBENCH_FUZZ "Instrument the code for libFuzzer; see scripts/fuzz.sh" OFF)
option(CLBENCH_STATIC_LIBSTDCXX "Link libstdc++ statically, to run where it is older" ON)
option(CLBENCH_PRECOMPILE_HEADERS "Precompile the library headers (for Clang)" OFF)

include(cmake/toolchain.cmake)
include(cmake/layers.cmake)

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenMP REQUIRED)
find_package(spdlog REQUIRED)
find_path(RANDOM123_INCLUDE Random123/philox.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

if(CLBENCH_PRECOMPILE_HEADERS)
  include(cmake/precompiled_header.cmake)
endif()

foreach(layer IN ITEMS support data expression space plan results workloads host suite opencl runner
                       worker tuning capture report cli)
  add_subdirectory(src/${layer})
endforeach()

include(cmake/packaging.cmake)

if(CLBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
