#pragma once

#include <cstddef>
#include <set>
#include <string>

#include <fmt/core.h>

namespace clbench {

// Gives out each name once.
class UniqueNames {
 public:
  // Returns STEM + EXTENSION, else STEM_2 + EXTENSION, and so on.
  std::string add_name(const std::string& stem, const std::string& extension = "") {
    std::string name = stem + extension;
    for (size_t number = 2; !names_.insert(name).second; ++number)
      name = fmt::format("{}_{}{}", stem, number, extension);
    return name;
  }

 private:
  std::set<std::string> names_;
};

}  // namespace clbench
