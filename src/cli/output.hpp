// The options --format and -o, and writing a report as they specify.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "report/formats.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {

class Output {
 public:
  void declare_options(Options& options);
  // Declares only --format, with the choices table and json.
  void declare_format_option(Options& options);

  bool is_json_format() const { return format_name_ == "json"; }
  // Throws an InputError if a file extension matches no format.
  std::vector<Path> get_output_paths() const;
  // Whether the result is written as JSON, which a later comparison can read.
  bool has_stored_result() const;
  // Returns the first JSON file of -o, else the first file, if there is one.
  std::optional<Path> get_main_output_path() const;
  // Writes the files and standard output. A file that cannot be written does not prevent the other
  // outputs; an InputError is thrown afterwards.
  void write_report(Report report) const;

 private:
  std::string format_name_ = "table";
  StringList output_paths_;
};

}  // namespace clbench
