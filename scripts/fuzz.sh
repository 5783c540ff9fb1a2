#!/usr/bin/env bash
# Usage: fuzz.sh [SECONDS]
#
# Fuzzes each parser of input files for SECONDS (default 180), under ASan and UBSan. $READERS
# selects the parsers. Failing inputs are saved in build-fuzz. Run `setup.sh --lint` once before.
source "$(dirname "$0")/common.sh"

cmake --preset fuzz
cmake --build --preset fuzz --parallel "$job_count"

cd build-fuzz
mkdir -p corpus/{suite,result}
cp ../suites/*.json ../suites/examples/*.json corpus/suite
cp ../tests/stored/*.json corpus/result

for reader in ${READERS:-suite expression npy npz png ppm csv txt result launch program}; do
  mkdir -p "corpus/$reader"
  CLBENCH_READER=$reader tests/fuzz "corpus/$reader" -max_total_time="${1:-180}" -timeout=20 \
    -verbosity=0 -print_final_stats=1
done
