// Remembers the contents that have passed their checks, so that equal contents need no download.
#pragma once

#include <cstddef>
#include <set>
#include <utility>

#include "opencl/session.hpp"
#include "runner/loaded_case.hpp"

namespace clbench {

class PassedChecksums {
 public:
  void insert(const ChecksumMap& checksums) { entries_.insert(checksums.begin(), checksums.end()); }

  // Returns the indexes of the buffers whose checksum has passed.
  [[nodiscard]] std::set<size_t> find_passed_buffers(const ChecksumMap& checksums) const {
    std::set<size_t> indexes;
    for (const auto& [index, checksum] : checksums) {
      if (entries_.contains({index, checksum})) indexes.insert(index);
    }
    return indexes;
  }

 private:
  std::set<std::pair<size_t, Checksum>> entries_;
};

}  // namespace clbench
