"""Helpers for the tests of `compare`, `report` and the CI scripts."""

import json

from conftest import REPOSITORY_ROOT

FAST_ITERATION_COUNT = 1000
SLOW_ITERATION_COUNT = 300000
# Unchanged code is never this much slower, and SLOW_ITERATION_COUNT always is.
GATE_OPTIONS = ("--cache=hot", "--threshold=300")

# The loop of `scale` is a bijection that maps only 0 to 0, so its length changes only the time.
GATE_KERNEL_SOURCE = """
kernel void scale(global const uint* x, global uint* y, uint iteration_count, uint factor) {
  uint state = x[get_global_id(0)];
  for (uint k = 0; k < iteration_count; ++k) state = (state ^ state >> 7) * 2654435761u;
  y[get_global_id(0)] = factor * x[get_global_id(0)] + (state == 0);
}
kernel void copy(global const uint* x, global uint* y) { y[get_global_id(0)] = x[get_global_id(0)]; }
kernel void empty(global const uint* x, global uint* y, uint iteration_count, uint factor) {}
kernel void scale_and_overwrite(global uint* x, global uint* y, uint iteration_count, uint factor) {
  y[get_global_id(0)] = factor * x[get_global_id(0)];
  x[get_global_id(0)] = 1;
}
"""


def make_scale_benchmark(
    iteration_count=FAST_ITERATION_COUNT,
    n=8,
    factor=2,
    expect="2*x[i]",
    kernel="scale",
    **overrides,
):
    """Computes y = factor * x. It needs GATE_KERNEL_SOURCE in the file gate.cl."""
    y = {"type": "uint", "count": n} | ({"expect": {"formula": expect}} if expect else {})
    return {
        "name": "scale",
        "source": "gate.cl",
        "buffers": {"x": {"type": "uint", "count": n, "init": {"uniform": [2, 1000]}}, "y": y},
        "steps": [{"kernel": kernel, "global": n, "args": ["x", "y", iteration_count, factor]}],
        **overrides,
    }


def get_verdicts(comparison):
    return [case["verdict"] for case in comparison["cases"]]


def read_stored_sample(name="version-1.json"):
    return json.loads((REPOSITORY_ROOT / "tests/stored" / name).read_text())
