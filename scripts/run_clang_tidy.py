#!/usr/bin/env python3
"""Runs clang-tidy on C++ sources and headers, or corrects their #include lines. See lint.sh.

misc-include-cleaner checks nothing but the main file, so it runs on each source and each header.
That takes most of the time, so tests/ is left to --fix-includes.
The other checks take seconds for any translation unit, so they run once on all sources of a target.
"""

import argparse
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD_DIRECTORY = ROOT / "build-lint"
INCLUDE_CHECK_ONLY = "--checks=-*,misc-include-cleaner"


@cache
def load_compile_flags() -> dict[Path, list[str]]:
    """Returns the compiler flags of each source file in the compilation database."""
    flags = {}
    for entry in json.loads((BUILD_DIRECTORY / "compile_commands.json").read_text()):
        arguments = shlex.split(entry["command"])
        flags[Path(entry["file"]).resolve()] = arguments[1 : arguments.index("-o")]
    return flags


def get_compile_flags(path: Path) -> list[str]:
    """Returns the flags of `path`, or else of the nearest source that can use the most layers."""
    flags = load_compile_flags()
    nearest = max(
        flags, key=lambda source: (len(os.path.commonpath([source, path])), len(flags[source]))
    )
    return flags[nearest]


def run_clang_tidy(path: Path, options: list[str], extra_flags: list[str]) -> tuple[bool, str]:
    """Returns whether `path` passed, and the diagnostics, with links to src/ resolved."""
    language = "c++-header" if path.suffix == ".hpp" else "c++"
    flags = [*get_compile_flags(path), *extra_flags, "-x", language]
    process = subprocess.run(
        ["clang-tidy-22", "--quiet", *options, str(path), "--", *flags],
        capture_output=True,
        text=True,
    )
    output = process.stdout or process.stderr
    output = re.sub(rf"{re.escape(str(BUILD_DIRECTORY))}/src/\w+/include/", "src/", output)
    return process.returncode == 0, output.replace(f"{ROOT}/", "")


def precompile_headers(headers: set[Path], flags: list[str], output: Path) -> list[str]:
    """Returns the flags that load `headers` precompiled, or none if they do not compile."""
    source = output.with_suffix(".hpp")
    source.write_text("".join(f'#include "{header}"\n' for header in sorted(headers)))
    options = ["-w", "-fpch-instantiate-templates", "-x", "c++-header", "-o", str(output)]
    process = subprocess.run(["clang++-22", *flags, *options, str(source)], capture_output=True)
    # The last -include-pch counts, and this one is chained to that of `flags`.
    return ["-Xclang", "-include-pch", "-Xclang", str(output)] if process.returncode == 0 else []


def check_includes(paths: list[Path]) -> tuple[bool, str]:
    """Checks each of `paths`, which share their flags, and parses their headers only once."""
    included = {header for path in paths for header in list_project_includes(path)}
    # A precompiled header loses its pragmas.
    exporting = [header for header in included if "IWYU pragma: export" in header.read_text()]
    flags = get_compile_flags(paths[0])
    results = []
    with tempfile.TemporaryDirectory() as directory:
        for suffix in (".hpp", ".cpp"):
            checked = [path for path in paths if path.suffix == suffix]
            headers = {
                header
                for header in included
                if not any(depends_on(header, path) for path in checked + exporting)
            }
            output = Path(directory, f"{suffix[1:]}.pch")
            pch_flags = precompile_headers(headers, flags, output) if len(checked) > 3 else []
            results += [run_clang_tidy(path, [INCLUDE_CHECK_ONLY], pch_flags) for path in checked]
    failures = [output for passed, output in results if not passed]
    return not failures, "".join(failures)


def check_target(sources: list[Path]) -> tuple[bool, str]:
    """Runs the other checks on `sources` and their headers, as one translation unit."""
    included_sources = [f"-include{source}" for source in sources[1:]]
    options = ["--checks=-misc-include-cleaner,-bugprone-suspicious-include"]
    return run_clang_tidy(sources[0], options, included_sources)


def group_by_target(paths: list[Path]) -> list[list[Path]]:
    groups: dict[tuple[str, ...], list[Path]] = {}
    for path in paths:
        # A source outside the compilation database is a program of its own.
        parts = path.relative_to(ROOT).parts
        target = parts[:2] if path.suffix == ".hpp" or path in load_compile_flags() else parts
        groups.setdefault((*target, *get_compile_flags(path)), []).append(path)
    return sorted(groups.values(), key=len, reverse=True)


@cache
def list_project_includes(path: Path) -> list[Path]:
    """Returns the project headers that `path` includes directly."""
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    candidates = [ROOT / directory / name for name in names for directory in ("src", "tests")]
    return [candidate for candidate in candidates if candidate.is_file()]


@cache
def depends_on(header: Path, target: Path) -> bool:
    return header == target or any(
        depends_on(included, target) for included in list_project_includes(header)
    )


def get_unity_include_flags(path: Path) -> list[str]:
    """Returns -include flags for the headers that `path` can see in the unity build."""
    target_flags = get_compile_flags(path)
    headers = dict.fromkeys(
        header
        for source, flags in load_compile_flags().items()
        if flags == target_flags and not source.is_relative_to(BUILD_DIRECTORY)
        for header in list_project_includes(source)
        if not depends_on(header, path)
    )
    # Without the leading src/ or tests/, as in an #include line.
    return [f"-include{Path(*header.relative_to(ROOT).parts[1:])}" for header in headers]


def get_fixed_source(path: Path) -> bytes:
    """Returns the source with corrected #include lines, or unchanged if it does not compile."""
    source = path.read_bytes()
    for extra_flags in ([], get_unity_include_flags(path)):
        with tempfile.NamedTemporaryFile("r") as fixes:
            options = [INCLUDE_CHECK_ONLY, f"--export-fixes={fixes.name}"]
            _, output = run_clang_tidy(path, options, extra_flags)
            if "[clang-diagnostic-error]" not in output:
                return apply_replacements(source, fixes.read())
    return source


def apply_replacements(source: bytes, fixes_yaml: str) -> bytes:
    # clang-apply-replacements refuses several insertions at one offset.
    pattern = r"Offset: +(\d+)\s+Length: +(\d+)\s+ReplacementText: +(.*)"
    replacements = {
        (int(offset), int(length), "" if text == "''" else json.loads(text))
        for offset, length, text in re.findall(pattern, fixes_yaml)
    }
    for offset, length, text in sorted(replacements, reverse=True):
        # For a few symbols, such as operator""sv, the fix names a standard header by its full path.
        line = re.sub(r'"/.*/(\w+)"', r"<\1>", text)
        source = source[:offset] + line.encode() + source[offset + length :]
    return source


def fix_includes(paths: list[Path], pool: ThreadPoolExecutor) -> None:
    # No file changes until all are analyzed, since each may depend on the #include lines of others.
    fixed_sources = list(pool.map(get_fixed_source, paths))
    for path, source in zip(paths, fixed_sources, strict=True):
        if source != path.read_bytes():
            path.write_bytes(source)


def check_files(paths: list[Path], pool: ThreadPoolExecutor) -> bool:
    """Prints each distinct diagnostic once, and returns whether all files passed."""
    all_passed = True
    printed: set[str] = set()
    product_paths = [path for path in paths if not path.is_relative_to(ROOT / "tests")]
    include_results = pool.map(check_includes, group_by_target(product_paths))
    sources = [path for path in paths if path.suffix == ".cpp"]
    target_results = pool.map(check_target, group_by_target(sources))
    for passed, output in itertools.chain(include_results, target_results):
        if passed:
            continue
        all_passed = False
        for diagnostic in re.split(r"^(?=\S+: error: )", output, flags=re.MULTILINE):
            if diagnostic not in printed:
                printed.add(diagnostic)
                print(diagnostic, end="", flush=True)
    return all_passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix-includes", action="store_true", help="edit instead of checking")
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()
    paths = [path.resolve() for path in arguments.files]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        if arguments.fix_includes:
            fix_includes(paths, pool)
            return 0
        return 0 if check_files(paths, pool) else 1


if __name__ == "__main__":
    sys.exit(main())
