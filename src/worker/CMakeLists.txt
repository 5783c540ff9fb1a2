clbench_add_layer(worker
  USES runner suite
  SOURCES
    build_request.cpp
    channel.cpp
    heartbeat.cpp
    journal.cpp
    launch_sampling.cpp
    live_comparison.cpp
    oclgrind_log.cpp
    portable_fallback.cpp
    protocol.cpp
    request_handler.cpp
    sanitizer.cpp
    simulation.cpp
    supervisor.cpp
    worker_loop.cpp
    worker_process.cpp)
