clbench_add_layer(runner
  USES opencl results
  SOURCES
    activity.cpp
    case_result.cpp
    case_runner.cpp
    control_timer.cpp
    device_pool.cpp
    expected_outputs.cpp
    interleaved_runner.cpp
    loaded_case.cpp
    output_agreement.cpp
    output_inspection.cpp
    sampler.cpp
    timing.cpp
    verification.cpp)
