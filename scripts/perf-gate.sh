#!/usr/bin/env bash
# Compares a suite in the work tree, live, with the same suite at a base commit.
#
#   perf-gate.sh BASE_REF SUITE [--base-suite PATH] [OPTION OF clbench compare]...
#
# A suite that was renamed or moved is compared with its old version. If that is not detected,
# --base-suite gives its PATH in the base commit, from the root of the repository, or /dev/null for
# a new suite. The script writes perf-gate.md and perf-gate.xml to $PERF_GATE_OUT (default: the
# working directory), and exits as `clbench compare` does. $CLBENCH names the executable.
set -euo pipefail

log_message() {
  echo "perf-gate: $*" >&2
}

exit_with_error() {
  log_message "$@"
  exit 2
}

# Prints the root of the repository that holds the directory $1. For a submodule that is the
# superproject, unless the working directory is inside the submodule.
find_work_tree() {
  local root superproject
  root=$(git -C "$1" rev-parse --show-toplevel) || return
  while [[ $(pwd -P)/ != "$root"/* ]]; do
    superproject=$(git -C "$root" rev-parse --show-superproject-working-tree)
    [[ -n $superproject ]] || break
    root=$superproject
  done
  printf '%s\n' "$root"
}

# Copies commit $2 of the repository at the path $1 ("", or a submodule's path with a trailing
# slash) into $base_tree. A temporary index leaves the repository unchanged, even after SIGKILL.
export_commit() {
  local prefix=$1 commit=$2 repository=$work_tree/$1 entry path submodule_commit
  rm -f -- "$temporary_directory/index"
  GIT_INDEX_FILE=$temporary_directory/index git -C "$repository" read-tree "$commit"
  GIT_INDEX_FILE=$temporary_directory/index git -C "$repository" checkout-index --all \
    --prefix="$base_tree/$prefix"
  while IFS= read -r -d '' entry; do
    read -r _ _ submodule_commit <<<"${entry%%$'\t'*}"
    path=$prefix${entry#*$'\t'}
    if [[ -e $work_tree/$path/.git ]] &&
      git -C "$work_tree/$path" cat-file -e "$submodule_commit^{commit}" 2>/dev/null; then
      export_commit "$path/" "$submodule_commit"
      continue
    fi
    log_message "$base_label needs commit $submodule_commit of the submodule $path; it is not fetched"
    [[ $suite_path != "$path"/* ]] || exit_with_error "fetch that commit, because it holds the suite"
  done < <(git -C "$repository" ls-tree -r -z "$commit" | grep -z '^160000 ' || true)
}

# Prints the paths of the suites that the base commit has and the work tree lacks, each with a NUL.
list_deleted_suites() {
  local path
  while IFS= read -r -d '' path; do
    path=${path#"$base_tree"/}
    [[ -f $work_tree/$path && ! $work_tree/$path -ef $suite ]] || printf '%s\0' "$path"
  done < <(grep -rlZ --include='*.json' --include="*.${suite##*.}" '"benchmarks"' "$base_tree" || true)
}

# Prints the path among the arguments that git detects as renamed to the suite, if there is one.
# With --no-index, that works for an untracked suite and across submodules.
find_rename_source() (
  local status source
  mkdir "$temporary_directory"/{old,new}
  (cd "$base_tree" && cp --parents -- "$@" "$temporary_directory/old")
  (cd "$work_tree" && cp --parents -- "$suite_path" "$temporary_directory/new")
  cd "$temporary_directory"
  while IFS= read -r -d '' status && IFS= read -r -d '' source; do
    [[ $status != R* ]] || printf '%s\n' "${source#old/}"
  done < <(git diff --no-index --find-renames --diff-filter=R --name-status -z old new || true)
)

# Prints the path of the suite in the base commit, or /dev/null if the suite is new.
find_base_suite() {
  local path deleted_suites
  # The first path keeps its symbolic links, whose targets may differ in the base commit.
  for path in "$(realpath --no-symlinks --relative-base="$work_tree" -- "$suite")" "$suite_path"; do
    if [[ $work_tree/$path -ef $suite && -f $base_tree/$path ]]; then
      printf '%s\n' "$path"
      return
    fi
  done
  mapfile -d '' deleted_suites < <(list_deleted_suites)
  if ((${#deleted_suites[@]} == 0)); then
    log_message "$base_label has no $suite_path, so its cases are checked as new ones"
    echo /dev/null
    return
  fi
  path=$(find_rename_source "${deleted_suites[@]}")
  [[ -n $path ]] || exit_with_error "$base_label has no $suite_path, and it resembles none of the" \
    "deleted suites: ${deleted_suites[*]}. Give --base-suite PATH to name its old version, or" \
    "--base-suite /dev/null if it is new."
  log_message "$suite_path is compared with $path, its name in $base_label"
  printf '%s\n' "$path"
}

shopt -s inherit_errexit
# An unexpected failure must not look like one of the gate's own exit codes.
set -o errtrace
trap 'exit 2' ERR
trap 'exit 130' INT
trap 'exit 143' TERM
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE CDPATH # git hooks set the first three

output_directory=${PERF_GATE_OUT:-.}
markdown_report=$output_directory/perf-gate.md
junit_report=$output_directory/perf-gate.xml
rm -f -- "$markdown_report" "$junit_report"

base_suite=
tuned_result=
has_old_tuned=false
arguments=()
while (($# > 0)); do
  case $1 in
    --tuned=*) tuned_result=${1#*=} ;;
    --tuned) tuned_result=${2-} ;;
    --old-tuned | --old-tuned=*) has_old_tuned=true ;;
  esac
  case $1 in
    --base-suite=*) base_suite=${1#*=} ;;
    --base-suite)
      (($# > 1)) || exit_with_error "--base-suite needs a PATH"
      base_suite=$2
      shift
      ;;
    *) arguments+=("$1") ;;
  esac
  shift
done
((${#arguments[@]} >= 2)) ||
  exit_with_error "usage: perf-gate.sh BASE_REF SUITE [--base-suite PATH] [OPTION]..."
base_ref=${arguments[0]} suite=${arguments[1]}

clbench=$(dirname -- "$0")/../build/clbench
[[ -x $clbench ]] || clbench=clbench
clbench=${CLBENCH:-$clbench}
command -v "$clbench" >/dev/null || exit_with_error "cannot find $clbench; install it, or set CLBENCH"
[[ -f $suite ]] || exit_with_error "cannot find the suite $suite"

suite_directory=$(realpath -- "$(dirname -- "$suite")")
work_tree=$(find_work_tree "$suite_directory") ||
  exit_with_error "$suite is not in a git repository, so it has no old version"
suite_path=$suite_directory/$(basename -- "$suite")
suite_path=${suite_path#"$work_tree"/}
base_commit=$(git -C "$work_tree" rev-parse --quiet --verify --end-of-options "$base_ref^{commit}") ||
  exit_with_error "there is no commit '$base_ref'; in a shallow clone, fetch it first"
base_label=$(git -C "$work_tree" rev-parse --short "$base_commit")
work_tree_label=$(git -C "$work_tree" rev-parse --short HEAD)
[[ -z $(git -C "$work_tree" --no-optional-locks status --porcelain) ]] || work_tree_label+=-dirty
[[ $base_label != "$work_tree_label" ]] ||
  log_message "'$base_ref' is the commit in the work tree, so both sides are the same version"

temporary_directory=$(mktemp -d)
trap 'rm -rf -- "$temporary_directory" ${base_tree:+"$base_tree"}' EXIT
# Beside the work tree, relative paths that leave the repository lead to the same files.
base_tree=$(mktemp -d "$work_tree.base.XXXXXX" 2>/dev/null || mktemp -d)
base_tree=$(realpath -- "$base_tree")
export_commit "" "$base_commit"

[[ -n $base_suite ]] || base_suite=$(find_base_suite)
if [[ $base_suite != /dev/null ]]; then
  [[ -f $base_tree/$base_suite ]] || exit_with_error "--base-suite: $base_label has no file" \
    "$base_suite; give its path from the root of the repository"
  [[ $(realpath -- "$base_tree/$base_suite") == "$base_tree"/* ]] ||
    exit_with_error "in $base_label, $base_suite leads out of the checkout, so it is not the old" \
      "version; commit the suite itself, or a relative link to a committed suite"
  base_suite=$base_tree/$base_suite
fi

# A committed result of `tune` is part of each version, so a change of the winner is gated too.
if [[ -f $tuned_result ]] && ! $has_old_tuned; then
  tuned_path=$(realpath --relative-base="$work_tree" -- "$tuned_result")
  if [[ $tuned_path != /* && -f $base_tree/$tuned_path ]]; then
    arguments+=(--old-tuned "$base_tree/$tuned_path")
  fi
fi

mkdir -p -- "$output_directory"
exit_code=0
"$clbench" compare "$base_suite" "$work_tree/$suite_path" --work-tree "$work_tree" \
  --label "$base_tree=$base_label" --label "$work_tree=$work_tree_label" \
  -o "$markdown_report" -o "$junit_report" "${arguments[@]:2}" || exit_code=$?
if [[ ! -f $markdown_report ]]; then
  ((exit_code != 0)) || exit_with_error "clbench compared nothing with these options: ${arguments[*]:2}"
  ((exit_code != 2)) || log_message "paths that start with $base_label: are in the base commit," \
    "which has only committed files"
fi
exit "$exit_code"
