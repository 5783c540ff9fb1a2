#pragma once

#include <map>
#include <string_view>

namespace clbench {

// The files of kernels/ and suites/ as they were at build time, by path ("kernels/scan.cl").
const std::map<std::string_view, std::string_view>& get_embedded_files();

}  // namespace clbench
