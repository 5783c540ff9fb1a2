clbench_add_layer(cli
  USES capture report tuning worker
  SOURCES
    bash_completion.cpp
    build.cpp
    capture.cpp
    capture_backend.cpp
    command.cpp
    compare.cpp
    compare_live.cpp
    console.cpp
    device_choice.cpp
    device_evaluator.cpp
    devices.cpp
    exec.cpp
    exec_suite.cpp
    exit_code.cpp
    list.cpp
    man_page.cpp
    output.cpp
    report.cpp
    result_files.cpp
    run.cpp
    run_context.cpp
    run_journal.cpp
    run_provenance.cpp
    search_progress.cpp
    selection.cpp
    suite_run.cpp
    suite_tuning.cpp
    tune.cpp
    tune_options.cpp
    tune_replay.cpp
    tuned_winners.cpp
    winner_selection.cpp)
target_link_libraries(clbench_cli PRIVATE CLI11::CLI11 spdlog::spdlog)
# CLI11 is slow to compile, and only this file includes it.
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(clbench main.cpp)
clbench_set_target_options(clbench)
target_link_libraries(clbench PRIVATE clbench::cli)
set_target_properties(clbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(TARGET clbench POST_BUILD
  COMMAND clbench --bash-completion > ${PROJECT_BINARY_DIR}/clbench.bash
  COMMAND clbench --man-page > ${PROJECT_BINARY_DIR}/clbench.1)
