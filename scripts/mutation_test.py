#!/usr/bin/env python3
"""Measures how many wrong kernels clbench fails, and how many correct ones, on tests/corpus.

Each mutant differs from a correct kernel in one token. Whether it changes behavior is decided
without clbench: `oclgrind-kernel` runs it and the original on input data that this script
generates. The exit code is 1 if a figure misses its target.
"""

import argparse
import enum
import json
import math
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

REPOSITORY_ROOT = Path(__file__).resolve().parents[1]
CORPUS_DIRECTORY = REPOSITORY_ROOT / "tests/corpus"
MIN_DETECTION_RATE = 0.99
# The last data set takes its values from a coarse grid, so that it has ties, zeros and bounds.
DATA_SET_COUNT = 4
GRID_STEP_COUNT = 8
MAX_ROUNDING_ULPS = 8
ORACLE_CPU_SECONDS = 3
# The only setting that is not the default. It shortens the wait for a mutant that never ends.
TIMEOUT_OPTION = "--timeout=10"
FAILURE_STATUSES = {"wrong", "crashed", "timeout", "launch_error"}

# Format characters of the struct module.
SCALAR_FORMATS = {"uchar": "B", "int": "i", "half": "e", "float": "f", "double": "d"}
UNSIGNED_TYPES = {1: ("uchar", "B"), 2: ("ushort", "H"), 4: ("uint", "I"), 8: ("ulong", "Q")}
POISON_BYTE = b"\x7b"

OPERATOR_REPLACEMENTS = {
    "+": "-", "-": "+", "*": "+", "/": "*", "+=": "=", "*=": "+=", "/=": "-=", "&&": "||",
    "||": "&&", "==": "!=", ">>": "<<", "&": "|", "^": "|",
}  # fmt: skip
BOUND_REPLACEMENTS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
FUNCTION_REPLACEMENTS = {"min": "max", "max": "min", "fmax": "fmin", "rsqrt": "sqrt"}


@dataclass(frozen=True)
class Kernel:
    suite_path: Path

    @property
    def name(self) -> str:
        return self.suite_path.stem

    def read_benchmark(self) -> dict[str, Any]:
        benchmark: dict[str, Any] = json.loads(self.suite_path.read_text())["benchmarks"][0]
        return benchmark

    def read_source(self) -> str:
        return self.suite_path.with_suffix(".cl").read_text()


@dataclass(frozen=True)
class Mutant:
    kernel: Kernel
    kind: str
    start: int
    end: int
    replacement: str

    def make_source(self) -> str:
        source = self.kernel.read_source()
        return source[: self.start] + self.replacement + source[self.end :]

    def format_change(self) -> str:
        line_index = self.kernel.read_source().count("\n", 0, self.start)
        old_line = self.kernel.read_source().splitlines()[line_index].strip()
        new_line = self.make_source().splitlines()[line_index].strip()
        return f"{self.kernel.name}.cl:{line_index + 1} ({self.kind}): {old_line}  ->  {new_line}"


class Behavior(enum.Enum):
    INVALID = "do not compile"
    IDENTICAL = "give identical outputs"
    ROUNDING = f"change no output by more than {MAX_ROUNDING_ULPS} ulp"
    DIFFERENT = "change an output"
    UNDEFINED = "have a diagnostic, crash or do not end"


def generate_mutants(kernel: Kernel) -> Iterator[Mutant]:
    """Relies on clang-format, which puts spaces around binary operators and no others."""
    source = kernel.read_source()
    body_start = source.index("{", source.index("kernel void"))

    def find_matches(pattern: str) -> Iterator[re.Match[str]]:
        return re.compile(pattern).finditer(source, body_start)

    for match in find_matches(r"(?<= )[-+*/&|^<>=]+(?=\s)|\w+(?=\()"):
        for kind, replacements in (
            ("operator", OPERATOR_REPLACEMENTS | FUNCTION_REPLACEMENTS),
            ("bound", BOUND_REPLACEMENTS),
        ):
            if match[0] in replacements:
                yield Mutant(kernel, kind, *match.span(), replacements[match[0]])
    for match in find_matches(r"atomic_inc\(&"):
        yield Mutant(kernel, "operator", *match.span(), "++(")
    for match in find_matches(r"\]"):
        line = source[source.rindex("\n", 0, match.start()) : match.start()]
        if not line.lstrip().startswith("local "):
            for offset in (" + 1]", " - 1]"):
                yield Mutant(kernel, "index", *match.span(), offset)
    for match in find_matches("get_global_id"):
        yield Mutant(kernel, "index", *match.span(), "get_local_id")
    for match in find_matches(r"(?<![\w.])(?<!_id\()\d[\d.e]*f?"):
        if match[0].endswith("f"):
            constants = [f"{float(match[0][:-1]) * 1.01 or 0.01:#.8g}f"]
        else:
            constants = [f"({int(match[0]) + offset})" for offset in (1, -1)]
        for constant in constants:
            yield Mutant(kernel, "constant", *match.span(), constant)
    for match in find_matches(r"barrier\(\w+\)"):
        yield Mutant(kernel, "barrier", *match.span(), "")


def sample_mutants(mutants: Sequence[Mutant], count: int, seed: int) -> list[Mutant]:
    """Takes equally many mutants of each kind, as far as a kind has that many."""
    mutants_by_kind: dict[str, list[Mutant]] = {}
    for mutant in random.Random(seed).sample(mutants, len(mutants)):
        mutants_by_kind.setdefault(mutant.kind, []).append(mutant)
    interleaved = chain.from_iterable(zip_longest(*mutants_by_kind.values()))
    return [mutant for mutant in interleaved if mutant][:count]


def get_buffer_layout(buffer: dict[str, Any]) -> tuple[str, int]:
    """Returns the format character and the number of scalars, with the padding of 3-vectors."""
    scalar = buffer["type"].rstrip("234")
    width = int(buffer["type"].removeprefix(scalar) or 1)
    return SCALAR_FORMATS[scalar], buffer["count"] * (4 if width == 3 else width)


def generate_value(init: Any, is_integer: bool, is_on_grid: bool, rng: random.Random) -> float:
    if not isinstance(init, dict):
        return float(init)
    if "normal" in init:
        mean, deviation = init["normal"]
        score = rng.gauss()
        return float(mean + deviation * (round(2 * score) / 2 if is_on_grid else score))
    low, high = init["uniform"]
    fraction = rng.randrange(GRID_STEP_COUNT) / GRID_STEP_COUNT if is_on_grid else rng.random()
    value = float(low + (high - low) * fraction)
    return math.floor(value) if is_integer else value


def format_buffer_argument(buffer: dict[str, Any], is_on_grid: bool, rng: random.Random) -> str:
    """The scalars are written and dumped as unsigned integers, which keeps every bit."""
    scalar_format, count = get_buffer_layout(buffer)
    scalar_size = struct.calcsize(scalar_format)
    is_integer = scalar_format in "Bi"
    if "init" in buffer:
        values = [generate_value(buffer["init"], is_integer, is_on_grid, rng) for _ in range(count)]
        data = struct.pack(f"{count}{scalar_format}", *(map(int, values) if is_integer else values))
    else:
        data = POISON_BYTE * (count * scalar_size)
    type_name, unsigned_format = UNSIGNED_TYPES[scalar_size]
    words = " ".join(map(str, struct.unpack(f"{count}{unsigned_format}", data)))
    return f"<size={len(data)} {type_name}{' dump' if 'expect' in buffer else ''}> {words}"


@cache
def format_simulation(kernel: Kernel, data_set: int) -> str:
    """Returns the input of `oclgrind-kernel`, for a source file named oracle.cl."""
    benchmark = kernel.read_benchmark()
    [step] = benchmark["steps"]
    lines = ["oracle.cl", step["kernel"]]
    for extent in (step["global"], step.get("local", 1)):
        sizes = extent if isinstance(extent, list) else [extent]
        lines.append(" ".join(map(str, [*sizes, 1, 1][:3])))
    rng = random.Random(f"{kernel.name} {data_set}")
    for argument in step["args"]:
        if argument in benchmark["buffers"]:
            is_on_grid = data_set == DATA_SET_COUNT - 1
            lines.append(format_buffer_argument(benchmark["buffers"][argument], is_on_grid, rng))
        else:
            lines.append(f"<size=4> {argument}")
    return "\n".join(lines) + "\n"


@cache
def simulate_source(kernel: Kernel, source: str, data_set: int) -> list[int] | Behavior:
    """Returns the bits of each scalar of the kernel's one output, or why there are none."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "oracle.cl").write_text(source)
        Path(directory, "oracle.sim").write_text(format_simulation(kernel, data_set))
        process = subprocess.run(
            ["prlimit", f"--cpu={ORACLE_CPU_SECONDS}", "--core=0", "oclgrind-kernel"]
            + ["--data-races", "--uninitialized", "--max-errors", "1", "--num-threads", "1"]
            + ["--build-options", "-cl-opt-disable -w", "oracle.sim"],
            cwd=directory,
            capture_output=True,
            text=True,
        )
    if "Build failure" in process.stderr:
        return Behavior.INVALID
    if process.returncode < 0 or "\tKernel:" in process.stderr:
        return Behavior.UNDEFINED
    words = [int(word) for word in re.findall(r"\] = (\d+)", process.stdout)]
    if not words:
        sys.exit(f"oclgrind-kernel gave no output for {kernel.name}:\n{process.stderr}")
    return words


def classify_mutant(mutant: Mutant) -> Behavior:
    kernel = mutant.kernel
    [output] = [item for item in kernel.read_benchmark()["buffers"].values() if "expect" in item]
    scalar_format, _ = get_buffer_layout(output)
    sign_bit = 1 << (8 * struct.calcsize(scalar_format) - 1)
    is_real = scalar_format in "efd"

    def get_ordinal(bits: int) -> int:
        """Adjacent floating-point values have adjacent ordinals, and both zeros have 0."""
        return sign_bit - bits if is_real and bits >= sign_bit else bits

    behavior = Behavior.IDENTICAL
    for data_set in range(DATA_SET_COUNT):
        expected = simulate_source(kernel, kernel.read_source(), data_set)
        if isinstance(expected, Behavior):
            sys.exit(f"{kernel.name}.cl is itself among the kernels that {expected.value}")
        actual = simulate_source(kernel, mutant.make_source(), data_set)
        if isinstance(actual, Behavior):
            return actual
        distance = max(
            abs(get_ordinal(first) - get_ordinal(second))
            for index, (first, second) in enumerate(zip(expected, actual, strict=True))
            if not (output["type"].endswith("3") and index % 4 == 3)
        )
        if distance > (MAX_ROUNDING_ULPS if is_real else 0):
            return Behavior.DIFFERENT
        if distance > 0:
            behavior = Behavior.ROUNDING
    return behavior


def run_clbench(clbench: str, suites: Sequence[Path], *options: str) -> list[dict[str, Any]]:
    command = [clbench, "run", *map(str, suites), "--sanitize", "--format=json", *options]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode not in (0, 1):
        sys.exit(f"clbench exited with code {process.returncode}:\n{process.stderr}")
    cases: list[dict[str, Any]] = json.loads(process.stdout)["cases"]
    return cases


def run_mutants(clbench: str, mutants: Sequence[Mutant]) -> list[str]:
    """Returns the status of each mutant under the suite of its original."""
    with tempfile.TemporaryDirectory() as directory:
        shutil.copytree(CORPUS_DIRECTORY, directory, dirs_exist_ok=True)
        benchmarks = []
        for index, mutant in enumerate(mutants):
            name = f"mutant_{index}"
            Path(directory, f"{name}.cl").write_text(mutant.make_source())
            benchmarks.append(
                mutant.kernel.read_benchmark() | {"source": f"{name}.cl", "name": name}
            )
        suite = Path(directory, "mutants.json")
        suite.write_text(json.dumps({"benchmarks": benchmarks}))
        return [case["status"] for case in run_clbench(clbench, [suite], TIMEOUT_OPTION)]


def measure_false_failures(clbench: str, kernels: Sequence[Kernel], seed_count: int) -> bool:
    """Prints the figure, and returns whether it meets its target."""
    cases = run_clbench(clbench, [kernel.suite_path for kernel in kernels], f"--soak={seed_count}")
    failed_cases = [case for case in cases if case["status"] != "passed"]
    for case in failed_cases:
        print(f"false failure: {case['id']} is {case['status']}: {case.get('message', '')}")
    print(f"{len(failed_cases)} of {len(cases)} correct kernels fail on any of {seed_count} seeds")
    return not failed_cases


def measure_detection(clbench: str, mutants: Sequence[Mutant]) -> bool:
    """Prints the figure, and returns whether it meets its target."""
    behaviors = [classify_mutant(mutant) for mutant in mutants]
    for behavior in Behavior:
        print(f"  {behaviors.count(behavior)} {behavior.value}")
    changed_mutants = []
    for mutant, behavior in zip(mutants, behaviors, strict=True):
        if behavior in (Behavior.DIFFERENT, Behavior.UNDEFINED):
            changed_mutants.append(mutant)
        elif behavior == Behavior.ROUNDING:
            print(f"rounding only: {mutant.format_change()}")
    if not changed_mutants:
        sys.exit("no sampled mutant changes behavior; increase --mutants")
    detected_counts: Counter[str] = Counter()
    for mutant, status in zip(changed_mutants, run_mutants(clbench, changed_mutants), strict=True):
        if status in FAILURE_STATUSES:
            detected_counts[mutant.kind] += 1
        else:
            print(f"survivor, {status}: {mutant.format_change()}")
    for kind, count in sorted(Counter(mutant.kind for mutant in changed_mutants).items()):
        print(f"  {kind}: {detected_counts[kind]} of {count}")
    rate = detected_counts.total() / len(changed_mutants)
    print(
        f"{detected_counts.total()} of {len(changed_mutants)} mutants that change behavior fail "
        f"({rate:.1%}; the target is {MIN_DETECTION_RATE:.0%})"
    )
    return rate >= MIN_DETECTION_RATE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clbench", default=str(REPOSITORY_ROOT / "build/clbench"))
    parser.add_argument(
        "--filter", default="", help="use the kernels whose name matches this regex"
    )
    parser.add_argument("--mutants", type=int, default=250, help="sample size; 0 skips the mutants")
    parser.add_argument("--sample-seed", type=int, default=1, help="seed of the sample of mutants")
    parser.add_argument(
        "--seeds", type=int, default=100, help="seeds for each correct kernel; 0 skips these"
    )
    options = parser.parse_args()
    for program in (options.clbench, "oclgrind-kernel", "prlimit"):
        if not shutil.which(program):
            parser.error(f"cannot find the program {program}")
    suites = sorted(CORPUS_DIRECTORY.glob("*.json"))
    kernels = [Kernel(path) for path in suites if re.search(options.filter, path.stem)]
    if not kernels:
        parser.error(f"--filter {options.filter} matches no kernel in {CORPUS_DIRECTORY}")

    meets_targets = True
    if options.seeds > 0:
        meets_targets &= measure_false_failures(options.clbench, kernels, options.seeds)
    if options.mutants > 0:
        mutants = [mutant for kernel in kernels for mutant in generate_mutants(kernel)]
        sample = sample_mutants(mutants, options.mutants, options.sample_seed)
        print(f"Of a sample of {len(sample)} from {len(mutants)} mutants:")
        meets_targets &= measure_detection(options.clbench, sample)
    return 0 if meets_targets else 1


if __name__ == "__main__":
    sys.exit(main())
