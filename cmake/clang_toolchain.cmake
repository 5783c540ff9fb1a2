# The toolchain file of the presets that use Clang. Clang takes libstdc++ from the system's GCC,
# which may lack C++23, so it is directed to the installation of the g++ that is first on PATH.

set(CMAKE_CXX_COMPILER clang++-22)

execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc_path
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc_path PARENT_PATH gcc_directory)
cmake_path(NORMAL_PATH gcc_directory)
set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${gcc_directory})

execute_process(COMMAND g++ -print-file-name=libstdc++.so OUTPUT_VARIABLE libstdcxx_path
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${libstdcxx_path} libstdcxx_path)
cmake_path(GET libstdcxx_path PARENT_PATH CMAKE_BUILD_RPATH)
