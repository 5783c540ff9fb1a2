// The readers of users' files, as the fuzzer and the tests drive them.
#pragma once

#include <string>
#include <vector>

namespace clbench {

struct FuzzTarget {
  std::string name;
  void (*read)(const std::string& bytes);
  std::string valid_input;
};

const std::vector<FuzzTarget>& get_fuzz_targets();
// Ignores an InputError. Any other exception is a bug in the reader.
void run_fuzz_target(const FuzzTarget& target, const std::string& bytes);

}  // namespace clbench
