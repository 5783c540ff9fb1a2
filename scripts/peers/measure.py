#!/usr/bin/env python3
"""Measures clbench and its peers, and prints each ratio with its target.

On a GPU the peers need nvcc; with the Python package nvidia-cuda-cccl, its CUB is timed too. On a
CPU they need libhwy-dev and ruby-narray. Rows for clinfo, clpeak and Kernel Tuner appear where
those are installed.
The exit code is 1 if a ratio is below its target.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from clpeak_speed import measure_peak
from common import DEFAULT_EXECUTABLE, ClbenchRunner, RatioTable
from kernel_speed import measure_kernels
from rows import make_cpu_rows, make_gpu_rows
from tool_speed import measure_tool


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--filter", default="", help="a regular expression for the rows' titles")
    parser.add_argument("--rounds", type=int, help="default: 5 on a CPU, 1 on a GPU")
    parser.add_argument("--clbench", type=Path, default=DEFAULT_EXECUTABLE)
    options = parser.parse_args()
    is_gpu = options.device == "gpu"
    round_count = options.rounds or (1 if is_gpu else 5)
    with tempfile.TemporaryDirectory() as directory:
        runner = ClbenchRunner(options.clbench.resolve(), options.device, Path(directory))
        device = runner.get_device_info()
        print(f"{device['name']}, {device['platform']} {device['driver']}\n")
        table = RatioTable()
        measure_kernels(
            runner,
            make_gpu_rows() if is_gpu else make_cpu_rows(),
            options.filter,
            round_count,
            table,
        )
        measure_peak(runner, options.filter, round_count, table)
        measure_tool(runner, is_gpu, options.filter, table)
    return 1 if table.failure_count else 0


if __name__ == "__main__":
    sys.exit(main())
