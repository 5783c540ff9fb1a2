#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "capture/data_store.hpp"
#include "capture/sample_trace.hpp"
#include "capture/trace_format.hpp"
#include "support.hpp"

namespace clbench {

template <class T>
std::string to_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Returns `first`, `first` + `step`, and so on.
template <class T>
std::string make_sequence_bytes(size_t count, T first, T step) {
  std::vector<T> values;
  for (size_t index = 0; index < count; ++index) values.push_back(T(first + T(index) * step));
  return to_bytes(values);
}

// A DataStore whose trace and suite are one directory.
struct DataFixture {
  void add_contents(char digest_digit, const std::string& bytes) {
    directory.add_file("data-" + make_test_digest(digest_digit),
                       std::string(data_header_size, '\0') + bytes);
  }

  TestDirectory directory;
  DataStore store{directory.get_path(), directory.get_path()};
};

}  // namespace clbench
