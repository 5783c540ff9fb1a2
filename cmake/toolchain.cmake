# The compiler requirements, and the options that every clbench target shares.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(minimum_compiler_version 13)
else()
  set(minimum_compiler_version 19) # libstdc++ enables <expected> for Clang from this version on
endif()
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS minimum_compiler_version)
  message(FATAL_ERROR
    "clbench is written in C++23 and needs GCC 13 or Clang 19, or later, but ${CMAKE_CXX_COMPILER} "
    "is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Install a newer compiler, delete "
    "${PROJECT_BINARY_DIR}, and name the compiler in the environment variable CXX.")
endif()

include(CheckCXXSymbolExists)
block()
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  check_cxx_symbol_exists(__cpp_lib_ranges_enumerate version CLBENCH_HAS_CXX23_LIBRARY)
endblock()
if(NOT CLBENCH_HAS_CXX23_LIBRARY)
  message(FATAL_ERROR
    "clbench needs libstdc++ 13 or later, but the standard library of ${CMAKE_CXX_COMPILER} lacks "
    "parts of C++23. Delete ${PROJECT_BINARY_DIR}, and build with GCC 13 or later, or give Clang "
    "--gcc-install-dir in the environment variable CXXFLAGS.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Most of the compile time of one file goes into library headers, so each target is one translation
# unit by default. The lint preset compiles the files separately.
option(CMAKE_UNITY_BUILD "Compile each target as one translation unit" ON)

# The compiler's libstdc++ may be newer than the system's. The OpenCL driver, libfmt and libspdlog
# load the system's into the same process, so the static copy exports no symbols. libgcc_s stays
# shared, so that an exception can unwind through both. The sanitizers must intercept libstdc++.
function(clbench_link_standard_library target)
  if(CLBENCH_STATIC_LIBSTDCXX AND NOT CLBENCH_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
  endif()
endfunction()

function(clbench_set_target_options target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    UNITY_BUILD_BATCH_SIZE 0
    COMPILE_WARNING_AS_ERROR ${CLBENCH_WERROR})
  target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers
    # Contraction would make the CPU references depend on the compiler.
    -ffp-contract=off
    # Clang reports the use of std::get_temporary_buffer inside Boost.Sort 1.74.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    # GCC assumes that any returned reference points into a temporary argument.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>
    # In a unity build, GCC takes the source files for headers.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  if(CLBENCH_PRECOMPILE_HEADERS)
    target_link_libraries(${target} PRIVATE clbench_precompiled_libraries)
    if(NOT target STREQUAL clbench_precompiled_header)
      target_precompile_headers(${target} REUSE_FROM clbench_precompiled_header)
    endif()
  endif()
  if(CLBENCH_SANITIZE)
    # The three omitted checks take a quarter of the compile time, and AddressSanitizer reports the
    # invalid accesses that follow from them.
    target_compile_options(${target} PRIVATE
      -fsanitize=address,undefined -fno-sanitize=null,pointer-overflow,vptr
      -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
  if(CLBENCH_FUZZ)
    target_compile_options(${target} PRIVATE -O1 -fsanitize=fuzzer-no-link)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
  clbench_link_standard_library(${target})
endfunction()
