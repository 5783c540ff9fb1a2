// GoogleTest, and the helpers that the tests of all layers share.
#pragma once
// IWYU pragma: always_keep

#include <stdlib.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "data/array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support/files.hpp"

namespace clbench {

using testing::ElementsAre;
using testing::HasSubstr;

// Returns the message of the std::runtime_error that `action` throws, or "" if it throws none.
template <class Action>
std::string capture_error_message(Action action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

inline ArrayPtr make_array(Scalar scalar, const std::vector<Number>& values) {
  auto array = std::make_shared<Array>(scalar, values.size());
  for (size_t i = 0; i < values.size(); ++i) array->set(i, values[i]);
  return array;
}

inline std::vector<double> to_doubles(const Array& array) {
  std::vector<double> values;
  for (size_t i = 0; i < array.size(); ++i) values.push_back(array.at(i).to_double());
  return values;
}

// A new directory, which the destructor removes with its contents.
class TestDirectory {
 public:
  TestDirectory() {
    std::string pattern = testing::TempDir() + "clbench-test-XXXXXX";
    if (!mkdtemp(pattern.data())) throw std::runtime_error("cannot create " + pattern);
    path_ = pattern;
  }
  ~TestDirectory() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }
  TestDirectory(const TestDirectory&) = delete;
  TestDirectory& operator=(const TestDirectory&) = delete;

  [[nodiscard]] const Path& get_path() const { return path_; }
  Path add_file(const std::string& name, std::string_view contents) {
    write_file(path_ / name, contents);
    return path_ / name;
  }

 private:
  Path path_;
};

}  // namespace clbench
