"""Checks and times in Kernel Tuner the configurations of a `clbench tune` result.

argv[1] is the GEMM suite and argv[2] the result. Prints the number of configurations. Those that
did not build or launch in clbench are left out, since some such errors end a Kernel Tuner run.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl
from kernel_tuner import tune_kernel

suite_path = Path(sys.argv[1])
benchmark = json.loads(re.sub(r"//.*", "", suite_path.read_text()))["benchmarks"][0]
result = json.loads(Path(sys.argv[2]).read_text())
n = result["cases"][0]["params"]["n"]
platforms = pyopencl.get_platforms()
platform_index = [platform.name for platform in platforms].index(result["devices"][0]["platform"])
device = platforms[platform_index].get_devices()[0]
configurations = [
    tuple(case["params"][name] for name in benchmark["tune"])
    for case in result["cases"]
    if case["status"] in ("passed", "timeout")
]
PYTHON_BY_TOKEN = {
    "n": str(n),
    "||": "or",
    "device_max_work_group_size": str(device.max_work_group_size),
    "device_local_memory_bytes": str(device.local_mem_size),
}


def translate_condition(condition: str) -> str:
    return re.sub(r"\w+|\|\|", lambda match: PYTHON_BY_TOKEN.get(match[0], match[0]), condition)


class FixedListStrategy:
    @staticmethod
    def tune(_space: Any, runner: Any, tuning_options: Any) -> Any:
        return runner.run(configurations, tuning_options)


a, b = np.random.default_rng(1).uniform(-1, 1, (2, n, n)).astype(np.float32)
results, _ = tune_kernel(
    "gemm",
    (suite_path.parent / benchmark["source"]).read_text(),
    (n, n),
    [a, b, np.zeros_like(a), np.int32(n)],
    benchmark["tune"],
    restrictions=[translate_condition(condition) for condition in benchmark["where"]],
    block_size_names=["GROUP_N", "GROUP_M"],
    grid_div_x=["TILE_N"],
    grid_div_y=["TILE_M"],
    answer=[None, None, a @ b, None],
    atol=1e-3,
    strategy=FixedListStrategy,
    platform=platform_index,
    lang="OpenCL",
    quiet=True,
)
print(len(results))
