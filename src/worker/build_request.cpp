#include "worker/build_request.hpp"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "plan/headers.hpp"
#include "plan/program.hpp"

namespace clbench {

std::vector<std::pair<std::string, std::string>> BuildRequest::get_macros() const {
  std::vector<std::pair<std::string, std::string>> macros;
  for (const std::string& define : defines) {
    const size_t separator = define.find('=');
    macros.emplace_back(define.substr(0, separator),
                        separator == std::string::npos ? "1" : define.substr(separator + 1));
  }
  return macros;
}

Program BuildRequest::make_program() const {
  Program program;
  for (const std::string& file : files) program.add_file(file);
  program.set_options(options, {});
  for (const std::string& directory : includes) program.add_include_directory(directory);
  for (const auto& [name, value] : get_macros()) program.define(name, value);
  find_headers(program);
  return program;
}

}  // namespace clbench
