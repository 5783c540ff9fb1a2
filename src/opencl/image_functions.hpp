// Finds the read_image and write_image functions that a kernel passes an image to. No driver
// reports them, so the sources are scanned. All branches of an #if count.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opencl/source_tokens.hpp"
#include "plan/program.hpp"
#include "support/text.hpp"

namespace clbench {

class ImageFunctionFinder {
 public:
  // `program` must outlive the finder.
  explicit ImageFunctionFinder(const Program& program);
  ImageFunctionFinder(const ImageFunctionFinder&) = delete;
  ImageFunctionFinder& operator=(const ImageFunctionFinder&) = delete;

  // Follows the image through functions and macros. Returns an empty list if the image reaches code
  // that the scan cannot follow.
  [[nodiscard]] StringList find_functions(std::string_view kernel,
                                          std::string_view parameter) const;

 private:
  // A function or a macro.
  struct Definition {
    SourceTokens parameters;
    SourceTokens body;
    bool is_macro = false;
    bool is_object_like = false;
  };
  struct Search {
    std::set<std::string_view> functions;
    std::set<std::pair<const Definition*, std::string_view>> visited;  // with the image's name
    bool is_complete = true;
  };

  void add_source(std::string_view text);
  void add_macro(std::string_view directive);
  [[nodiscard]] std::vector<const Definition*> find_definitions(std::string_view name) const;
  void search_body(const Definition& definition, std::string_view image, Search& search) const;
  void search_call(std::string_view callee, size_t argument_index, Search& search) const;

  std::string define_lines_;
  std::multimap<std::string_view, Definition> definitions_;
};

}  // namespace clbench
