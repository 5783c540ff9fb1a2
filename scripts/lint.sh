#!/usr/bin/env bash
# Usage: lint.sh [--fix] [FILE...]
#
# Checks the format and the style of all the code, or of the given C++, OpenCL C and CUDA files.
# --fix first corrects their #include lines and formats them. Run `setup.sh --lint` once before.
set -euo pipefail

fix=false
if [[ ${1-} == --fix ]]; then
  fix=true
  shift
fi
files=()
for argument in "$@"; do
  files+=("$(realpath --canonicalize-existing -- "$argument")")
done

source "$(dirname "$0")/common.sh"

status=0
if ((${#files[@]} == 0)); then
  mapfile -d '' files < <(git ls-files -z '*.cpp' '*.hpp' '*.cl' '*.cu')
  files=("${files[@]/#/$PWD/}")

  python_linters=build-lint/venv
  [[ -x $python_linters/bin/pip ]] || python3 -m venv "$python_linters"
  "$python_linters/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 'numpy>=2,<3'
  git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --source-path=SCRIPTDIR || status=1
  "$python_linters/bin/ruff" check . || status=1
  "$python_linters/bin/ruff" format --check . || status=1
  "$python_linters/bin/mypy" || status=1
fi

cpp_files=()
for file in "${files[@]}"; do
  case $file in
    *.cpp | *.hpp) cpp_files+=("$file") ;;
    *.cl | *.cu) ;;
    *)
      echo "lint.sh: $file is not a .cpp, .hpp, .cl or .cu file" >&2
      exit 2
      ;;
  esac
done

cmake --preset lint >/dev/null
cmake --build --preset lint -- --quiet
if $fix; then
  scripts/run_clang_tidy.py --fix-includes "${cpp_files[@]}"
  clang-format-22 -i "${files[@]}"
fi
clang-format-22 --dry-run --Werror "${files[@]}" || status=1
scripts/run_clang_tidy.py "${cpp_files[@]}" || status=1
exit "$status"
