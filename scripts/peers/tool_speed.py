"""Compares the wall time of clbench's commands with other tools, or with a fixed time limit."""

import importlib.util
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from common import SCRIPT_DIRECTORY, ClbenchRunner, JsonObject, RatioTable

SWEEP_PARAMS: dict[str, list[int]] = {
    "WG": [16, 32, 64, 128, 256],
    "ITEMS_PER_THREAD": list(range(1, 21)),
}
SWEEP_SIZE = 2**18
SWEEP_SAMPLE_COUNT = 7
SAXPY_SOURCE = """
kernel void saxpy(global float* out, global const float* x, global const float* y, int n) {
  const int first = get_global_id(0) * ITEMS_PER_THREAD;
  for (int i = first; i < min(first + ITEMS_PER_THREAD, n); ++i) out[i] = 2 * x[i] + y[i];
}
"""


def measure_command(command: list[str]) -> tuple[float, int]:
    """Returns the wall time of `command` in ns, and the peak RSS of its processes in bytes."""
    start = time.perf_counter_ns()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter_ns() - start, usage.ru_maxrss * 1024


def measure_interleaved(commands: list[list[str]], round_count: int) -> list[float]:
    """Returns the median time of each command. An extra first round warms the compiler caches."""
    times = [[measure_command(command)[0] for command in commands] for _ in range(round_count + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def make_saxpy_benchmark(runner: ClbenchRunner, n: int, params: JsonObject) -> JsonObject:
    (runner.temporary_directory / "saxpy.cl").write_text(SAXPY_SOURCE)
    input_buffer = {"type": "float", "count": n, "init": {"uniform": [0, 1]}}
    out = {"type": "float", "count": n, "expect": {"formula": "2*x[i] + y[i]"}}
    global_size = f"round_up(ceil_div({n}, ITEMS_PER_THREAD), WG)"
    return {
        "source": "saxpy.cl",
        "params": params,
        "defines": {"ITEMS_PER_THREAD": "${ITEMS_PER_THREAD}"},
        "buffers": {"out": out, "x": input_buffer, "y": input_buffer},
        "steps": [
            {"kernel": "saxpy", "global": global_size, "local": "WG", "args": ["out", "x", "y", n]}
        ],
    }


def measure_saxpy_cases(runner: ClbenchRunner, n: int, count: int, *options: str) -> float:
    suite = runner.write_suite(
        make_saxpy_benchmark(
            runner, n, {"WG": 64, "ITEMS_PER_THREAD": 1, "_copy": list(range(count))}
        )
    )
    return measure_interleaved([runner.make_command("run", suite, *options)], 1)[0]


def measure_device_listing(runner: ClbenchRunner, table: RatioTable) -> None:
    if shutil.which("clinfo"):
        clbench_ns, peer_ns = measure_interleaved(
            [[str(runner.executable), "devices"], ["clinfo", "-l"]], 11
        )
        table.add_row("devices", clbench_ns, "clinfo -l, plus 30 ms", peer_ns + 3e7, 1)


def measure_many_cases(runner: ClbenchRunner, table: RatioTable) -> None:
    time_1000_ns, time_10000_ns = (
        measure_saxpy_cases(runner, 64, count, "--cache=hot", "--samples=5")
        for count in (1000, 10000)
    )
    table.add_row("10,000 tiny cases", time_10000_ns, "11 times 1,000 cases", 11 * time_1000_ns, 1)


def measure_sweep(runner: ClbenchRunner, table: RatioTable) -> None:
    if not importlib.util.find_spec("kernel_tuner"):
        return
    suite = runner.write_suite(make_saxpy_benchmark(runner, SWEEP_SIZE, SWEEP_PARAMS))
    platform = runner.get_device_info()["platform"]
    clbench_command = runner.make_command(
        "run", suite, "--cache=hot", f"--samples={SWEEP_SAMPLE_COUNT}"
    )
    times = measure_interleaved(
        [
            clbench_command,
            [sys.executable, str(SCRIPT_DIRECTORY / "kernel_tuner_sweep.py"), platform],
        ],
        3,
    )
    table.add_row("sweep of 100 checked variants", times[0], "Kernel Tuner", times[1], 2)


def measure_short_case(runner: ClbenchRunner, table: RatioTable) -> None:
    time_1_ns, time_21_ns = (measure_saxpy_cases(runner, 2**24, count) for count in (1, 21))
    table.add_row(
        "a further short case, to 1%", (time_21_ns - time_1_ns) / 20, "time limit", 1e8, 1
    )


def measure_whole_commands(runner: ClbenchRunner, table: RatioTable) -> None:
    commands = {
        "sort 2^28": ["radix_sort", "--set=n=2^28"],
        "atanh 2^27": ["elementwise", "--set=n=2^27", "--set=op=atanh", "--set=type=cfloat"],
    }
    for title, arguments in commands.items():
        nanoseconds, memory = measure_command(runner.make_command("run", *arguments))
        table.add_row(
            f"whole command, {title}; memory {memory / 2**31:.2f}x the buffers",
            nanoseconds,
            "time limit",
            1e10,
            1,
        )
        table.failure_count += memory > 3 * 2**31


def measure_tool(runner: ClbenchRunner, is_gpu: bool, pattern: str, table: RatioTable) -> None:
    measurements: dict[str, Callable[[ClbenchRunner, RatioTable], None]] = {
        "tool devices": measure_device_listing,
        "tool many_cases": measure_many_cases,
        "tool sweep": measure_sweep,
    }
    if is_gpu:
        measurements |= {
            "tool short_case": measure_short_case,
            "tool whole_commands": measure_whole_commands,
        }
    for title, measure in measurements.items():
        if re.search(pattern, title):
            measure(runner, table)
