#!/usr/bin/env bash
# Runs the unit tests, and the command-line tests that have the pytest marker `sanitize`, under
# AddressSanitizer and UndefinedBehaviorSanitizer. Run `setup.sh --tests --lint` once before.
# Arguments go to CMake.
source "$(dirname "$0")/common.sh"

cmake --preset sanitize "$@"
cmake --build --preset sanitize --parallel "$job_count"
ctest --preset sanitize
