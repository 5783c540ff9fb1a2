#!/usr/bin/env python3
"""Measures `clbench tune` beside Kernel Tuner, and prints each figure with its target.

Needs the Python packages kernel_tuner and pyopencl. The exit code is 1 if a target is missed.
"""

import argparse
import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import DEFAULT_EXECUTABLE, SCRIPT_DIRECTORY, ClbenchRunner, RatioTable
from kernel_tuner_replay import find_best_time_ms, read_times_ms
from tool_speed import measure_interleaved

GEMM_SUITE = SCRIPT_DIRECTORY.parents[1] / "suites/examples/gemm.json"
GEMM_BUDGET = 200
TARGET_SHARE_BY_BUDGET = {50: 0.92, 100: 0.97, 200: 0.99}
PEER_STRATEGIES = (
    "random_sample,genetic_algorithm,diff_evo,dual_annealing,simulated_annealing,greedy_ils,pso,"
    "bayes_opt"
)


def replay_in_clbench(executable: Path, space: Path, seed: int) -> list[float]:
    """Returns the best time in ms after each budget. The proposals do not depend on the budget."""
    budget = max(TARGET_SHARE_BY_BUDGET)
    arguments = [f"--replay={space}", f"--budget={budget}", f"--seed={seed}", "--format=json"]
    cases = json.loads(subprocess.check_output([str(executable), "tune", *arguments]))["cases"]
    times_ms = [
        case["time_ns"]["median"] / 1e6 if case["status"] == "passed" else float("inf")
        for case in cases
    ]
    return [min(times_ms[:budget]) for budget in TARGET_SHARE_BY_BUDGET]


def replay_in_peer(strategy: str, space: Path, seed: int) -> list[float]:
    """Runs one search for each budget, since some strategies adapt to it."""
    return [find_best_time_ms(space, strategy, budget, seed) for budget in TARGET_SHARE_BY_BUDGET]


def decompress_space(path: Path, directory: Path) -> Path:
    if path.suffix != ".gz":
        return path
    copy = directory / path.stem
    copy.write_bytes(gzip.decompress(path.read_bytes()))
    return copy


def measure_shares(options: argparse.Namespace, directory: Path) -> int:
    """Prints the mean shares of the optimum, and returns the number of missed targets."""
    spaces = [decompress_space(path, directory) for path in options.spaces]
    optimum_by_space = {
        space: min(filter(None, read_times_ms(space)[1].values())) for space in spaces
    }
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    searches = [(space, seed) for space in spaces for seed in seeds]
    searchers = {"clbench": (replay_in_clbench, options.clbench.resolve())} | {
        f"Kernel Tuner, {strategy}": (replay_in_peer, strategy)
        for strategy in filter(None, options.strategies.split(","))
    }
    print(f"Share of the optimum; spaces: {len(spaces)}, seeds: {len(seeds)}\n")
    print("| Evaluations | " + " | ".join(map(str, TARGET_SHARE_BY_BUDGET)) + " |")
    print("|:--|--:|--:|--:|")
    print("| Target | " + " | ".join(map(str, TARGET_SHARE_BY_BUDGET.values())) + " |")
    shares_by_searcher = {}
    with ProcessPoolExecutor() as executor:
        for name, (replay, argument) in searchers.items():
            futures = [executor.submit(replay, argument, *search) for search in searches]
            shares = [
                [optimum_by_space[space] / time_ms for time_ms in future.result()]
                for (space, _), future in zip(searches, futures, strict=True)
            ]
            means = [statistics.mean(column) for column in zip(*shares, strict=True)]
            shares_by_searcher[name] = means
            print(f"| {name} | " + " | ".join(f"{mean:.3f}" for mean in means) + " |", flush=True)
    print()
    pairs = zip(shares_by_searcher["clbench"], TARGET_SHARE_BY_BUDGET.values(), strict=True)
    return sum(share < target for share, target in pairs)


def run_with_cold_cache(command: list[str]) -> tuple[float, bytes]:
    """Returns the wall time of `command` in ns, and its output."""
    with tempfile.TemporaryDirectory() as cache:
        names = ("CUDA_CACHE_PATH", "POCL_CACHE_DIR", "XDG_CACHE_HOME")
        start = time.perf_counter_ns()
        output = subprocess.check_output(command, env=os.environ | dict.fromkeys(names, cache))
        return time.perf_counter_ns() - start, output


def measure_gemm(runner: ClbenchRunner, is_gpu: bool, budget: int, table: RatioTable) -> None:
    """Kernel Tuner checks and times the configurations that clbench's search chose."""
    n = 2048 if is_gpu else 256
    clbench_ns, output = run_with_cold_cache(
        runner.make_command("tune", GEMM_SUITE, f"--set=n={n}", f"--budget={budget}")
    )
    if len(json.loads(output)["cases"]) != budget:
        raise RuntimeError(f"clbench tune did not evaluate {budget} configurations")
    result_path = runner.temporary_directory / "gemm-result.json"
    result_path.write_bytes(output)
    peer_script = SCRIPT_DIRECTORY / "kernel_tuner_gemm.py"
    peer_ns, peer_output = run_with_cold_cache(
        [sys.executable, str(peer_script), str(GEMM_SUITE), str(result_path)]
    )
    table.add_row(
        f"{budget} checked configurations of a GEMM, n = {n}, cold compiler cache",
        clbench_ns,
        f"Kernel Tuner, {int(peer_output)} of them",
        peer_ns,
        4 if is_gpu else 1.5,
    )


def measure_large_space(runner: ClbenchRunner, table: RatioTable) -> None:
    """Times a whole search of one evaluation, with a warm compiler cache."""
    source = "kernel void store_index(global int* y) { y[get_global_id(0)] = get_global_id(0); }"
    (runner.temporary_directory / "index.cl").write_text(source)
    names = [f"P{index}" for index in range(9)]
    for title, where in {
        "all valid": ["1"],
        "one in 10^6 valid": [f"P{index} + P{index + 3} == 11" for index in range(6)],
        "one condition on all parameters": [" * ".join(names) + " == 64"],
    }.items():
        suite = runner.write_suite(
            {
                "source": "index.cl",
                "tune": {name: list(range(1, 11)) for name in names},
                "where": where,
                "buffers": {"y": {"type": "int", "count": 64, "expect": {"formula": "i"}}},
                "steps": [{"kernel": "store_index", "global": 64, "args": ["y"]}],
            }
        )
        time_ns = measure_interleaved([runner.make_command("tune", suite, "--budget=1")], 3)[0]
        table.add_row(f"first evaluation of 10^9, {title}", time_ns, "time limit", 1e9, 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument(
        "spaces",
        nargs="*",
        type=Path,
        help="recorded spaces as for `tune --replay`, which may be compressed (.csv.gz)",
    )
    parser.add_argument("--filter", default="", help="a regular expression: share, gemm or first")
    parser.add_argument("--seeds", type=int, default=20, help="the number of searches of a space")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--strategies", default=PEER_STRATEGIES, help="Kernel Tuner's, with commas")
    parser.add_argument("--gemm-budget", type=int, default=GEMM_BUDGET)
    parser.add_argument("--clbench", type=Path, default=DEFAULT_EXECUTABLE)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        failure_count = 0
        if options.spaces and re.search(options.filter, "share"):
            failure_count += measure_shares(options, Path(directory))
        runner = ClbenchRunner(options.clbench.resolve(), options.device, Path(directory))
        table = RatioTable()
        if re.search(options.filter, "first"):
            measure_large_space(runner, table)
        if re.search(options.filter, "gemm"):
            measure_gemm(runner, options.device == "gpu", options.gemm_budget, table)
    return 1 if failure_count + table.failure_count else 0


if __name__ == "__main__":
    sys.exit(main())
