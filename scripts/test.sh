#!/usr/bin/env bash
# Installs the missing dependencies, then builds and runs all tests. Arguments go to setup.sh.
source "$(dirname "$0")/common.sh"

scripts/setup.sh --tests "$@"
ctest --preset tests
