# shellcheck shell=bash
# Sourced by the scripts that build or check clbench. Changes to the root of the repository, and
# puts the tools that setup.sh installs there on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools_directory=$PWD/build/tools
PATH=$tools_directory/bin:$PATH
# shellcheck disable=SC2034  # used by the scripts that source this file
job_count=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
