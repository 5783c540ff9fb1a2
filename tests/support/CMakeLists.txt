clbench_add_unit_tests(support
  USES data
  SOURCES
    files_test.cpp
    host_info_test.cpp
    json_text_test.cpp
    lru_cache_test.cpp
    parallel_test.cpp
    text_test.cpp)
