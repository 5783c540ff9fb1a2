// The sources, macros and options of one build.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace clbench {

struct Source {
  std::string name;  // as the compiler's log shows it
  std::shared_ptr<const std::string> text;
};

// A process reads each path once, so that all cases of a run see the same text. Thread-safe.
// Throws an InputError.
Source read_source(const Path& path);

struct Program {
  std::vector<Source> sources;  // concatenated in order
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<Path> include_directories;
  std::vector<Source> headers;  // set by find_headers()
  std::string options;
  // Whether to find the types behind typedefs in signatures, which takes a second build.
  bool resolves_typedefs = true;

  // Replaces an earlier definition of `name`.
  void define(const std::string& name, const std::string& value);
  // Appends a source file, and adds its directory to the include directories.
  void add_file(const Path& path);
  void add_include_directory(const Path& path);
  // Each -I DIRECTORY in `text` becomes an include directory, relative to `base_directory`.
  void set_options(const std::string& text, const Path& base_directory);

  // Whether `options` select OpenCL C 2.0 or later.
  [[nodiscard]] bool uses_opencl_c_2() const {
    return options.contains("-cl-std=") && !options.contains("-cl-std=CL1.");
  }
  // Returns the paths of the sources and headers.
  [[nodiscard]] std::vector<Path> get_files() const;
  [[nodiscard]] std::string format_define_lines() const;
  // Returns the compiler's input. It holds the defines, because drivers split options differently.
  [[nodiscard]] std::string get_text() const;
  // Returns "file:line" for a line of get_text(), counted from 1.
  [[nodiscard]] std::string map_line_to_source(size_t line) const;
  // Covers the contents of the sources and headers, but not their paths.
  [[nodiscard]] std::string compute_source_hash() const;
  // Returns the defines and options as a compiler's command line has them.
  [[nodiscard]] std::string format_build_options() const;
  // Equal keys mean equal binaries.
  [[nodiscard]] std::string get_cache_key() const;

 private:
  // Returns the lines of get_text() that precede the sources.
  [[nodiscard]] std::string format_preamble() const;
};

}  // namespace clbench
