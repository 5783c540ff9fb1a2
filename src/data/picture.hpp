// Converts between pictures and the values of buffers.
#pragma once

#include <string>

#include "data/array.hpp"
#include "data/array_file.hpp"
#include "data/byte_stream.hpp"
#include "data/data_file.hpp"
#include "data/type.hpp"

namespace clbench {

// All of these throw an InputError. Only the messages of encode_picture name the file.

[[nodiscard]] StoredArrayInfo read_picture_info(ByteStream& stream, const DataFile& file);
[[nodiscard]] Array read_picture(ByteStream& stream, const DataFile& file,
                                 const BufferDescription& buffer);

void check_picture_target(const SaveTarget& target, Type type);
[[nodiscard]] std::string encode_picture(const SaveTarget& target, Type type, const Array& values);

}  // namespace clbench
