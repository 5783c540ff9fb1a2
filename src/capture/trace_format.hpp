// The trace that the loader layer writes and clbench reads. Both come from one build and run on one
// machine, so the format has no version and uses the host's byte order.
//
// A trace is a directory. Every process of the application maps the file `counters`. Each other
// file appears by a rename, so it is complete even if the application crashes:
//   program-ID    a TracedProgram
//   binary-HASH   the TracedProgram that the binary with this hash was built from
//   launch-INDEX  a TracedLaunch
//   data-DIGEST   data_header_size unused bytes, then the contents of a memory object
//
// The layer includes this file, so it uses only the standard library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace clbench {

constexpr const char* trace_directory_variable = "CLBENCH_TRACE_DIRECTORY";
constexpr const char* kernel_pattern_variable = "CLBENCH_TRACE_KERNELS";
constexpr const char* counters_file_name = "counters";

// Space for a .npy header, so that a data file becomes part of the suite without a copy.
constexpr size_t data_header_size = 128;
constexpr size_t max_record_bytes = size_t{64} << 20U;
constexpr size_t max_record_list_size = 16384;
constexpr size_t max_traced_source_bytes = size_t{16} << 20U;

// Why the layer did not record a launch. Each value is the index of a bit.
enum class Omission : uint8_t {
  unknown_binary,
  no_source,
  shared_virtual_memory,
  unsupported_argument,
  case_limit,
  byte_limit,
  write_error,
  read_error
};
constexpr uint64_t get_omission_bit(Omission omission) {
  return uint64_t{1} << std::to_underlying(omission);
}

// The counters of one kernel of one program. The layer accesses the integers atomically.
struct KernelCounters {
  uint64_t key;  // 0: the entry is free
  uint64_t launch_count;
  uint64_t time_ns;
  uint64_t shape_count;       // distinct launch shapes
  uint64_t case_count;        // recorded launches, with the unfinished ones
  uint64_t unfinished_count;  // launches whose recording has started and not ended
  uint64_t omission_bits;
  std::array<char, 200> name;  // padded with NUL
};

struct TraceCounters {
  // clbench sets these.
  uint64_t max_case_count;
  uint64_t max_byte_count;
  uint64_t rejects_unknown_binaries;
  uint64_t is_closed;  // the command has ended, so its remaining processes record nothing

  uint64_t process_count;  // that loaded the layer
  uint64_t next_file_index;
  uint64_t byte_count;
  uint64_t first_case_count;        // each kernel's first recorded launch
  uint64_t further_case_count;      // the other recorded launches
  uint64_t untracked_launch_count;  // of kernels that `kernels` has no entry left for
  uint64_t uses_command_buffers;
  std::array<KernelCounters, 2048> kernels;  // a hash table
  std::array<uint64_t, 32768> shape_keys;    // a hash set
};

// The text at [offset, offset + length) of a file names the header files[file_index] of its unit.
struct TracedInclude {
  uint64_t offset = 0;
  uint64_t length = 0;
  uint64_t file_index = 0;

  auto tie_fields() { return std::tie(offset, length, file_index); }
};

struct TracedFile {
  std::string path;  // empty for the source of a unit
  std::string text;
  std::vector<TracedInclude> includes;  // by offset

  auto tie_fields() { return std::tie(path, text, includes); }
};

struct TracedMacro {
  std::string name;
  std::string value;

  auto tie_fields() { return std::tie(name, value); }
  bool operator==(const TracedMacro&) const = default;
};

// A translation unit.
struct TracedUnit {
  std::vector<TracedFile> files;  // the source, then its headers
  std::vector<TracedMacro> macros;
  std::vector<std::string> options;  // without those for macros and include directories

  auto tie_fields() { return std::tie(files, macros, options); }
};

struct TracedProgram {
  std::vector<TracedUnit> units;  // several if they were linked

  auto tie_fields() { return std::tie(units); }
};

// A buffer, the union of overlapping sub-buffers, or an image.
struct TracedMemory {
  uint64_t byte_count = 0;
  uint64_t is_write_only = 0;
  std::vector<uint64_t> image_extent;  // empty for a buffer
  uint64_t channel_order = 0;
  uint64_t channel_type = 0;
  // The digests of the contents before and after the launch.
  std::string input_digest;
  std::string output_digest;

  auto tie_fields() {
    return std::tie(byte_count, is_write_only, image_extent, channel_order, channel_type,
                    input_digest, output_digest);
  }
};

// The layer has no signatures, so a number can be mistaken for a handle; `bytes` is always set.
struct TracedArgument {
  std::string bytes;  // empty if clSetKernelArg got a null pointer
  uint64_t size = 0;  // as passed to clSetKernelArg
  // If `bytes` is the handle of a memory object: a range of TracedLaunch::memories[memory_index].
  uint64_t memory_index = 0;
  uint64_t memory_offset = 0;
  uint64_t memory_byte_count = 0;  // 0: not a memory object
  // If `bytes` is the handle of a sampler: OpenCL's values of its properties.
  uint64_t is_normalized = 0;
  uint64_t addressing_mode = 0;  // 0: not a sampler
  uint64_t filter_mode = 0;

  auto tie_fields() {
    return std::tie(bytes, size, memory_index, memory_offset, memory_byte_count, is_normalized,
                    addressing_mode, filter_mode);
  }
};

struct TracedLaunch {
  std::string kernel_name;
  uint64_t kernel_key = 0;  // KernelCounters::key
  uint64_t shape_key = 0;   // covers the kernel, its program, `global` and `local`
  std::string program_id;
  std::string device_name;
  std::string platform_name;
  uint64_t time_ns = 0;
  std::vector<uint64_t> global;
  std::vector<uint64_t> local;   // may be empty
  std::vector<uint64_t> offset;  // may be empty
  std::vector<TracedArgument> arguments;
  std::vector<TracedMemory> memories;

  auto tie_fields() {
    return std::tie(kernel_name, kernel_key, shape_key, program_id, device_name, platform_name,
                    time_ns, global, local, offset, arguments, memories);
  }
};

// A record is its fields in order. A string or a list is its size, then its items.
template <class Field>
void encode_record_field(Field& field, std::string& bytes) {
  if constexpr (std::is_same_v<Field, uint64_t>) {
    bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
  } else if constexpr (requires { field.tie_fields(); }) {
    std::apply([&](auto&... members) { (encode_record_field(members, bytes), ...); },
               field.tie_fields());
  } else {
    uint64_t size = field.size();
    encode_record_field(size, bytes);
    if constexpr (std::is_same_v<Field, std::string>) {
      bytes += field;
    } else {
      for (auto& item : field) encode_record_field(item, bytes);
    }
  }
}

// Removes the field's bytes from `bytes`. Each item consumes input before the next is allocated.
template <class Field>
bool decode_record_field(Field& field, std::string_view& bytes) {
  if constexpr (std::is_same_v<Field, uint64_t>) {
    if (bytes.size() < sizeof field) return false;
    bytes.copy(reinterpret_cast<char*>(&field), sizeof field);
    bytes.remove_prefix(sizeof field);
    return true;
  } else if constexpr (requires { field.tie_fields(); }) {
    return std::apply(
        [&](auto&... members) { return (decode_record_field(members, bytes) && ...); },
        field.tie_fields());
  } else {
    uint64_t size = 0;
    if (!decode_record_field(size, bytes) || size > bytes.size()) return false;
    if constexpr (std::is_same_v<Field, std::string>) {
      field = bytes.substr(0, size);
      bytes.remove_prefix(size);
    } else {
      if (size > max_record_list_size) return false;
      while (field.size() < size) {
        if (!decode_record_field(field.emplace_back(), bytes)) return false;
      }
    }
    return true;
  }
}

template <class Record>
[[nodiscard]] std::string encode_record(Record record) {
  std::string bytes;
  encode_record_field(record, bytes);
  return bytes;
}

// Returns nothing unless `bytes` is exactly one record.
template <class Record>
[[nodiscard]] std::optional<Record> decode_record(std::string_view bytes) {
  Record record;
  if (bytes.size() > max_record_bytes || !decode_record_field(record, bytes) || !bytes.empty())
    return std::nullopt;
  return record;
}

}  // namespace clbench
