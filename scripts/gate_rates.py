#!/usr/bin/env python3
"""Measures how often `clbench compare` raises a false alarm, and how often it detects a slowdown.

A false alarm is any non-zero exit code for unchanged code. A slowdown counts as detected only with
the verdict `slower`. The trials of one figure are separate processes, and background processes load
every core for a third of the time. The exit code is 1 if a figure misses its target.
"""

import argparse
import json
import multiprocessing
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

# More work leaves the outputs unchanged, because the gate compares them. In `memory`, additional
# work-groups repeat earlier ones. In `compute`, the loop is a bijection that maps only 0 to 0.
KERNEL_SOURCE = """
kernel void memory(global const uint* in, global uint* out, uint group_count) {
  const size_t index = get_group_id(0) % group_count * get_local_size(0) + get_local_id(0);
  out[index] = in[index] + 1;
}

kernel void compute(global const uint* in, global uint* out, uint iteration_count) {
  uint x = in[get_global_id(0)];
  for (uint k = 0; k < iteration_count; ++k) x = (x ^ x >> 7) * 2654435761u;
  out[get_global_id(0)] = in[get_global_id(0)] + (x != 0);
}
"""

SUITE_CASE_COUNT = 50
LARGE_SLOWDOWN = 10
MAX_LIVE_FALSE_ALARM_RATE = 0.01
MAX_STORED_FALSE_ALARM_RATE = 0.02
MIN_SMALL_SLOWDOWN_DETECTION_RATE = 0.95
MINIMAL_SAMPLING_OPTIONS = ("--samples=1", "--max-time=0.001")
# Stored runs sample for less than the default second, which makes them noisier, not easier.
STORED_CASE_OPTION = "--max-time=0.05"
STORED_SUITE_OPTION = "--max-time=0.01"


@dataclass(frozen=True)
class KernelKind:
    name: str
    item_count: int
    iteration_count: int = 0  # 0 selects the kernel `memory`

    def make_benchmark(self, name: str, work_factor: float) -> dict[str, Any]:
        group_size = min(self.item_count, 256)
        group_count = self.item_count // group_size
        if self.iteration_count:
            kernel, global_size = "compute", self.item_count
            scalar = round(self.iteration_count * work_factor)
        else:
            kernel, global_size = "memory", round(group_count * work_factor) * group_size
            scalar = group_count
        buffer = {"type": "uint", "count": self.item_count}
        launch = {"kernel": kernel, "global": global_size, "local": group_size}
        return {
            "name": name,
            "source": "kernels.cl",
            "buffers": {"in": buffer | {"init": {"uniform": [1, 2**31]}}, "out": buffer},
            "steps": [launch | {"args": ["in", "out", scalar]}],
        }


KINDS_BY_DEVICE = {
    "cpu": [
        KernelKind("memory-bound", 2**20),
        KernelKind("compute-bound", 256, 1000),
        KernelKind("very-short", 1, 10000),
    ],
    "gpu": [
        KernelKind("memory-bound", 2**24),
        KernelKind("compute-bound", 2**18, 4000),
        KernelKind("very-short", 1, 20000),
    ],
}


@dataclass(frozen=True)
class GateRun:
    exit_code: int
    cases: list[dict[str, Any]]


def generate_load() -> None:
    """Keeps one core busy for a third of the time. All processes follow the same schedule."""
    rng = random.Random(1)
    memory = bytearray(2**25)
    while True:
        time.sleep(rng.uniform(0.2, 4))
        deadline = time.monotonic() + rng.uniform(0.1, 2)
        while time.monotonic() < deadline:
            memory.reverse()


class RateMeasurement:
    def __init__(self, options: argparse.Namespace, directory: Path) -> None:
        self.options = options
        self.directory = directory
        self.kinds = KINDS_BY_DEVICE[options.device]
        self.missed_target_count = 0
        self.result_cache: dict[tuple[Path, str], list[Path]] = {}
        (directory / "kernels.cl").write_text(KERNEL_SOURCE)

    def write_suite(self, work_factor: float = 1, case_count: int | None = None) -> Path:
        """Writes one case of each kind, named after it, or `case_count` numbered cases."""
        kinds = islice(cycle(self.kinds), case_count or len(self.kinds))
        benchmarks = [
            kind.make_benchmark(f"{kind.name}-{index}" if case_count else kind.name, work_factor)
            for index, kind in enumerate(kinds)
        ]
        path = self.directory / f"{len(benchmarks)}-cases-{work_factor:g}x.json"
        path.write_text(json.dumps({"settings": {"cache": "hot"}, "benchmarks": benchmarks}))
        return path

    def make_command(self, *arguments: str | Path) -> list[str | Path]:
        return [self.options.clbench, *arguments, f"--device={self.options.device}"]

    def run_comparison(self, *arguments: str | Path) -> GateRun:
        command = self.make_command(
            "compare", *arguments, f"--threshold={self.options.threshold}", "--format=json"
        )
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if not process.stdout:
            raise RuntimeError(f"{command} exited with {process.returncode}: {process.stderr}")
        return GateRun(process.returncode, json.loads(process.stdout)["cases"])

    def run_live_trials(self, *arguments: str | Path) -> list[GateRun]:
        return [self.run_comparison(*arguments) for _ in range(self.options.trials)]

    def get_stored_results(self, suite: Path, option: str) -> list[Path]:
        """Returns one result more than there are trials, and runs the suite only once for each."""
        if (suite, option) not in self.result_cache:
            results = Path(self.options.keep or self.directory) / f"{suite.stem}{option}"
            results.mkdir(parents=True, exist_ok=True)
            paths = [results / f"{index}.json" for index in range(self.options.trials + 1)]
            for path in paths:
                if not path.exists():
                    command = self.make_command("run", suite, option, "-o", path)
                    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            self.result_cache[suite, option] = paths
        return self.result_cache[suite, option]

    def print_row(
        self, title: str, cases: list[dict[str, Any]], outcome: str, target: str, is_met: bool
    ) -> None:
        self.missed_target_count += not is_met
        ratios = [case["ratio"] for case in cases if "ratio" in case]
        inconclusive_count = sum(case["verdict"] == "inconclusive" for case in cases)
        cells = [
            title,
            outcome,
            target if is_met else f"{target}: MISSED",
            f"{inconclusive_count / len(cases):.0%}",
            f"{statistics.median(ratios):.2f}" if ratios else "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)

    def report_false_alarms(self, title: str, trials: Sequence[GateRun], max_rate: float) -> None:
        alarm_count = sum(trial.exit_code != 0 for trial in trials)
        self.print_row(
            title,
            [case for trial in trials for case in trial.cases],
            f"false alarms: {alarm_count} of {len(trials)}",
            f"at most {max_rate:.0%}",
            alarm_count / len(trials) <= max_rate,
        )

    def report_detections(self, title: str, trials: Sequence[GateRun], min_rate: float) -> None:
        """Prints a row for each kind. One process has them all, which only widens the intervals."""
        for kind in self.kinds:
            cases = [case for trial in trials for case in trial.cases if case["id"] == kind.name]
            detected_count = sum(case["verdict"] == "slower" for case in cases)
            self.print_row(
                f"{title}, {kind.name}",
                cases,
                f"detected: {detected_count} of {len(trials)}",
                f"at least {min_rate:.0%}",
                detected_count / len(trials) >= min_rate,
            )

    def measure_live_false_alarms(self) -> None:
        suite = self.write_suite()
        for kind in self.kinds:
            trials = self.run_live_trials(suite, suite, f"--filter={kind.name}")
            title = f"Live, unchanged, {kind.name}"
            self.report_false_alarms(title, trials, MAX_LIVE_FALSE_ALARM_RATE)

    def measure_cold_false_alarms(self) -> None:
        """Uses one kind, because flushing a CPU's caches takes far longer than a kernel."""
        suite, name = self.write_suite(), "compute-bound"
        trials = self.run_live_trials(suite, suite, f"--filter={name}", "--cache=cold")
        title = f"Live, unchanged, cold caches, {name}"
        self.report_false_alarms(title, trials, MAX_LIVE_FALSE_ALARM_RATE)

    def measure_live_suite_false_alarms(self) -> None:
        suite = self.write_suite(case_count=SUITE_CASE_COUNT)
        title = f"Live, unchanged, {SUITE_CASE_COUNT} cases"
        trials = self.run_live_trials(suite, suite)
        self.report_false_alarms(title, trials, MAX_LIVE_FALSE_ALARM_RATE)

    def measure_live_small_slowdowns(self) -> None:
        percent = 2 * self.options.threshold
        trials = self.run_live_trials(self.write_suite(), self.write_suite(1 + percent / 100))
        title = f"Live, {percent:g}% more work"
        self.report_detections(title, trials, MIN_SMALL_SLOWDOWN_DETECTION_RATE)

    def measure_live_large_slowdowns(self) -> None:
        sides = self.write_suite(), self.write_suite(LARGE_SLOWDOWN)
        title = f"Live, {LARGE_SLOWDOWN}x the work"
        self.report_detections(title, self.run_live_trials(*sides), 1)
        for option in MINIMAL_SAMPLING_OPTIONS:
            self.report_detections(f"{title}, `{option}`", self.run_live_trials(*sides, option), 1)

    def measure_stored_false_alarms(self) -> None:
        """Compares each result with the one before it, one kind at a time."""
        results = self.get_stored_results(self.write_suite(), STORED_CASE_OPTION)
        for kind in self.kinds:
            trials = [
                self.run_comparison(*sides, f"--filter={kind.name}") for sides in pairwise(results)
            ]
            title = f"Stored, unchanged, `{STORED_CASE_OPTION}`, {kind.name}"
            self.report_false_alarms(title, trials, MAX_STORED_FALSE_ALARM_RATE)

    def measure_stored_suite_false_alarms(self) -> None:
        suite = self.write_suite(case_count=SUITE_CASE_COUNT)
        results = self.get_stored_results(suite, STORED_SUITE_OPTION)
        trials = [self.run_comparison(*sides) for sides in pairwise(results)]
        title = f"Stored, unchanged, `{STORED_SUITE_OPTION}`, {SUITE_CASE_COUNT} cases"
        self.report_false_alarms(title, trials, MAX_STORED_FALSE_ALARM_RATE)

    def measure_stored_large_slowdowns(self) -> None:
        for option in (STORED_CASE_OPTION, *MINIMAL_SAMPLING_OPTIONS):
            old_results = self.get_stored_results(self.write_suite(), option)
            new_results = self.get_stored_results(self.write_suite(LARGE_SLOWDOWN), option)
            pairs = zip(old_results[1:], new_results[1:], strict=True)
            trials = [self.run_comparison(*sides) for sides in pairs]
            self.report_detections(f"Stored, {LARGE_SLOWDOWN}x the work, `{option}`", trials, 1)


PARTS: dict[str, Callable[[RateMeasurement], None]] = {
    "live": RateMeasurement.measure_live_false_alarms,
    "live-cold": RateMeasurement.measure_cold_false_alarms,
    "live-suite": RateMeasurement.measure_live_suite_false_alarms,
    "live-small": RateMeasurement.measure_live_small_slowdowns,
    "live-large": RateMeasurement.measure_live_large_slowdowns,
    "stored": RateMeasurement.measure_stored_false_alarms,
    "stored-suite": RateMeasurement.measure_stored_suite_false_alarms,
    "stored-large": RateMeasurement.measure_stored_large_slowdowns,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=list(KINDS_BY_DEVICE))
    parser.add_argument(
        "--parts", default=",".join(PARTS), help="the rows to measure (default: %(default)s)"
    )
    parser.add_argument("--trials", type=int, default=100, help="for each figure (default: 100)")
    parser.add_argument(
        "--threshold", type=float, default=5, help="in percent; the small slowdown is twice that"
    )
    parser.add_argument(
        "--keep", metavar="DIRECTORY", help="keep the stored results there, and reuse them"
    )
    parser.add_argument("--no-load", action="store_true", help="start no background load")
    parser.add_argument("--clbench", default=Path(__file__).parents[1] / "build/clbench")
    options = parser.parse_args()
    options.parts = options.parts.split(",")
    if unknown_parts := set(options.parts) - set(PARTS):
        parser.error(f"--parts: unknown {sorted(unknown_parts)}; choose from {', '.join(PARTS)}")
    if options.trials < 1:
        parser.error("--trials must be at least 1")
    return options


def main() -> int:
    options = parse_options()
    for _ in range(0 if options.no_load else multiprocessing.cpu_count()):
        multiprocessing.Process(target=generate_load, daemon=True).start()
    print("| Comparison | Outcome | Target | Inconclusive cases | Median ratio |")
    print("|:--|--:|--:|--:|--:|", flush=True)
    with tempfile.TemporaryDirectory() as directory:
        measurement = RateMeasurement(options, Path(directory))
        for part in options.parts:
            start_time = time.monotonic()
            PARTS[part](measurement)
            print(f"{part} took {time.monotonic() - start_time:.1f} s", file=sys.stderr)
    return int(measurement.missed_target_count > 0)


if __name__ == "__main__":
    sys.exit(main())
