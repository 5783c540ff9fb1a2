// Turns the trace's data files into the values of a suite's buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "capture/unique_names.hpp"
#include "data/type.hpp"
#include "suite/spec.hpp"
#include "support/files.hpp"

namespace clbench {

// Returns the scalars in `bytes` as values that read back with the same bits, except for the
// payload of a NaN.
[[nodiscard]] std::vector<ValueSpec> make_value_specs(std::string_view bytes, Scalar scalar);

// Returns float or double if every value in `bytes` is an ordinary number of that type, and that
// cannot be a coincidence of narrow-ranged bytes.
[[nodiscard]] std::optional<Scalar> infer_floating_scalar(std::string_view bytes);

struct CapturedArray {
  std::string digest;
  uint64_t byte_count = 0;
  Type type;                  // `byte_count` is a multiple of its size
  std::vector<size_t> shape;  // in elements, for the .npy file
};

// The functions throw an InputError.
class DataStore {
 public:
  using Values = std::variant<ValueSpec, ScalarListSpec, DataFileSpec>;

  DataStore(Path trace_directory, Path suite_directory)
      : trace_directory_(std::move(trace_directory)),
        suite_directory_(std::move(suite_directory)) {}

  [[nodiscard]] std::string read_contents(const std::string& digest, uint64_t byte_count) const;
  // Returns one value if all are equal, a list if they are few, and else the file data/STEM.npy or
  // an earlier file with the same values.
  Values store_array(const CapturedArray& array, const std::string& stem);
  // `used_paths` are relative to the suite's directory.
  void remove_unused_files(const std::set<std::string>& used_paths) const;

 private:
  [[nodiscard]] Path get_contents_path(const std::string& digest) const;
  void write_npy_file(const CapturedArray& array, std::string_view bytes, const Path& path);

  Path trace_directory_;
  Path suite_directory_;
  UniqueNames file_names_;
  std::map<std::string, Path> moved_files_;  // by digest
  // The suite's path of each file, by digest, scalar type, and whether padding was removed.
  std::map<std::tuple<std::string, Scalar, bool>, std::string> stored_paths_;
};

}  // namespace clbench
