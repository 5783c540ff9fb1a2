"""Runs the sweep of tool_speed.py in Kernel Tuner, on the first device of the platform argv[1]."""

import sys

import numpy as np
import pyopencl
from kernel_tuner import tune_kernel
from tool_speed import SAXPY_SOURCE, SWEEP_PARAMS, SWEEP_SAMPLE_COUNT, SWEEP_SIZE

x, y = np.random.default_rng(1).random((2, SWEEP_SIZE), np.float32)
results, _ = tune_kernel(
    "saxpy",
    SAXPY_SOURCE.replace("kernel", "__kernel"),
    SWEEP_SIZE,
    [np.zeros_like(x), x, y, np.int32(SWEEP_SIZE)],
    SWEEP_PARAMS,
    block_size_names=["WG"],
    grid_div_x=["WG", "ITEMS_PER_THREAD"],
    answer=[2 * x + y, None, None, None],
    iterations=SWEEP_SAMPLE_COUNT,
    platform=[platform.name for platform in pyopencl.get_platforms()].index(sys.argv[1]),
    lang="OpenCL",
    quiet=True,
)
assert len(results) == 100
