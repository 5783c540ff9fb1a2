find_package(PNG REQUIRED)
# libzip's CMake package requires its command-line tools, which Debian packages separately.
find_path(LIBZIP_INCLUDE zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)

clbench_add_layer(data
  USES support
  SOURCES
    absolute_floor.cpp
    array.cpp
    array_file.cpp
    array_shape.cpp
    byte_stream.cpp
    cell_parser.cpp
    column_selection.cpp
    comparator.cpp
    data_file.cpp
    lazy_array.cpp
    netpbm_codec.cpp
    npy.cpp
    npy_reader.cpp
    npz.cpp
    number.cpp
    octave_text.cpp
    picture.cpp
    png_codec.cpp
    poison.cpp
    random.cpp
    table_body.cpp
    table_layout.cpp
    table_reader.cpp
    table_scanner.cpp
    table_writer.cpp
    type.cpp
    unordered_matching.cpp)
target_include_directories(clbench_data SYSTEM
  PRIVATE ${LIBZIP_INCLUDE} ${RANDOM123_INCLUDE} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clbench_data PRIVATE PNG::PNG ${LIBZIP_LIBRARY})
