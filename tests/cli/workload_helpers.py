"""Helpers for the tests of the built-in workloads."""

import random
import shutil

import numpy as np
from conftest import REPOSITORY_ROOT, make_workload_benchmark

TUNINGS = ["cpu", "gpu"]


def make_sizes(seed, max_size, count=4):
    """Returns 1, 2, max_size, and `count` log-uniform sizes below max_size."""
    rng = random.Random(seed)
    return sorted({1, 2, max_size} | {int(max_size ** rng.random()) for _ in range(count)})


def get_compute_unit_count(cli):
    return cli.run_json("devices")["devices"][0]["compute_units"]


def run_with_arrays(cli, name, inputs, outputs, options=(), **params):
    """Runs the workload `name` on the arrays in `inputs`, and returns the buffers `outputs`."""
    for key, values in inputs.items():
        np.save(f"{key}.npy", values)
    buffers = {key: {"init": {"file": f"{key}.npy"}} for key in inputs}
    cli.expect_passed(
        make_workload_benchmark(
            name, buffers | {key: {"save": f"{key}.npy"} for key in outputs}, **params
        ),
        options=options,
    )
    return [np.load(f"{key}.npy") for key in outputs]


def copy_and_edit_kernels(cli, file, original, replacement):
    """Copies kernels/, edits `file` in the copy, and returns the environment that selects it."""
    path = shutil.copytree(REPOSITORY_ROOT / "kernels", cli.directory / "kernels") / file
    source = path.read_text()
    assert original in source
    path.write_text(source.replace(original, replacement))
    return {"CLBENCH_KERNEL_DIR": "kernels"}
