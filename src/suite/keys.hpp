// The keys of each kind of object in a suite. A test compares them with docs/suite.schema.json.
#pragma once

#include <map>
#include <string>

#include "suite/setting_table.hpp"
#include "support/text.hpp"

namespace clbench {

inline const std::map<std::string, StringList>& get_suite_keys() {
  static const std::map<std::string, StringList> table{
      {"suite", split_whitespace("$schema name description settings benchmarks")},
      {"settings", get_setting_keys()},
      {"workload_benchmark", split_whitespace("name workload params where let settings buffers")},
      {"workload_buffer", split_whitespace("init save")},
      {"kernel_benchmark",
       split_whitespace("name source params tune where let settings defines include options "
                        "requires buffers generator setup steps reference work")},
      {"reference", split_whitespace("source defines include options steps")},
      {"python_program", split_whitespace("python function")},
      {"c_program", split_whitespace("c function args options")},
      {"command", split_whitespace("command")},
      {"work", split_whitespace("items bytes flops")},
      {"buffer", split_whitespace("type count image channel_type channel_order access init "
                                  "expect tolerance save scratch")},
      {"init",
       split_whitespace("uniform normal formula file format key header decimal normalized")},
      {"expect", split_whitespace("values formula sample file format key header decimal "
                                  "normalized order where count predicate")},
      {"tolerance", split_whitespace("ulp rel abs")},
      {"save", split_whitespace("file format key normalized shape")},
      {"launch", split_whitespace("kernel global local offset args if")},
      {"fill", split_whitespace("fill value if")},
      {"copy", split_whitespace("copy to if")},
      {"loop", split_whitespace("repeat as steps swap until_zero if")},
      {"sub_buffer", split_whitespace("buffer offset count")},
      {"sampler", split_whitespace("normalized addressing filter")},
  };
  return table;
}

inline const StringList& get_keys(const std::string& object) { return get_suite_keys().at(object); }

}  // namespace clbench
