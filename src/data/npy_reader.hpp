// Reads the values of a .npy array into a buffer.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/array.hpp"
#include "data/byte_stream.hpp"
#include "data/data_file.hpp"
#include "data/npy.hpp"

namespace clbench {

// A `key` argument selects fields of a structured array. All members throw an InputError.
class NpyReader {
 public:
  // Reads the header. `stream` must outlive the reader.
  explicit NpyReader(ByteStream& stream);

  [[nodiscard]] StoredArrayInfo get_info(const std::optional<std::string>& key) const;
  // Validates the array and returns its number of scalars, if they need no conversion that can
  // fail. Reads no values.
  [[nodiscard]] std::optional<size_t> count_unconverted(const std::optional<std::string>& key,
                                                        const BufferDescription& buffer) const;
  // Returns the scalars in C order. Call it once.
  [[nodiscard]] Array read(const std::optional<std::string>& key, const BufferDescription& buffer);

 private:
  [[nodiscard]] std::vector<NpyField> find_fields(const std::string& key) const;
  [[nodiscard]] std::vector<NpyField> select_fields(const std::optional<std::string>& key,
                                                    const BufferDescription& buffer) const;
  void check_fields(std::span<const NpyField> fields, const BufferDescription& buffer) const;
  // Returns the bytes of all records, in C order and little-endian, as scalars of header_.type.
  [[nodiscard]] Array read_records();

  ByteStream& stream_;
  NpyHeader header_;
};

}  // namespace clbench
