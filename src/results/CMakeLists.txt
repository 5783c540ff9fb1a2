clbench_add_layer(results
  USES plan
  SOURCES
    agreement.cpp
    comparison.cpp
    merge.cpp
    provenance.cpp
    regression_test.cpp
    result.cpp
    result_json.cpp
    run_union.cpp
    statistics.cpp
    stopping_criterion.cpp
    stored_comparison.cpp
    stored_ratio.cpp)
