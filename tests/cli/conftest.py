import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]
BUILD_DIRECTORY = Path(os.environ.get("CLBENCH_BUILD", REPOSITORY_ROOT / "build"))
CLBENCH = os.environ.get("CLBENCH", str(BUILD_DIRECTORY / "clbench"))

# One source for most tests, so that the driver compiles it once.
KERNEL_SOURCE = """
kernel void double_values(global const int* x, global int* y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }
kernel void saxpy(float a, global const float* x, global float* y, uint n) {
  if (get_global_id(0) < n) y[get_global_id(0)] += a * x[get_global_id(0)];
}
kernel void store_at_index(global int* y, long index, int value) { y[index] = value; }
kernel void no_op(global const int* x, global int* y) {}
kernel void infinite_loop(global volatile int* y) { while (y[0] != 12345) {} }
kernel void busy_loop(global uint* y, uint iteration_count) {
  uint x = iteration_count;
  for (uint k = 0; k < iteration_count; ++k) x = (x ^ x >> 7) * 2654435761u + 1;
  y[0] = 1;
  y[1] = x;
}
"""


def make_doubling_benchmark(n=64, kernel="double_values", **overrides):
    return {
        "source": "k.cl",
        "buffers": {
            "x": {"type": "int", "count": n, "init": {"uniform": [1, 1000]}},
            "y": {"type": "int", "count": n, "expect": {"formula": "2*x[i]"}},
        },
        "steps": [{"kernel": kernel, "global": n, "args": ["x", "y"]}],
        **overrides,
    }


def make_single_item_benchmark(kernel, *args, expect=None, **overrides):
    """One work-item on a buffer y of two ints, or uints for `busy_loop`."""
    y = {"type": "uint" if kernel == "busy_loop" else "int", "count": 2, "init": 0}
    return {
        "source": "k.cl",
        "buffers": {"y": y if expect is None else y | {"expect": expect}},
        "steps": [{"kernel": kernel, "global": 1, "args": ["y", *args]}],
        **overrides,
    }


def make_workload_benchmark(name, buffers=None, **params):
    return {"workload": name, "params": params} | ({"buffers": buffers} if buffers else {})


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "sanitize: a quick test that CI repeats with a sanitized executable"
    )


class CliRunner:
    """Runs the executable in an empty directory of its own."""

    def __init__(self, directory):
        self.directory = directory
        self.write_file("k.cl", KERNEL_SOURCE)

    def write_file(self, name, content):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def write_suite(self, *benchmarks, name="suite.json", **overrides):
        self.write_file(name, json.dumps({"benchmarks": benchmarks, **overrides}, indent=1))
        return name

    def run(self, *arguments, exit_code=0, env=None, launcher=(), **overrides):
        process = subprocess.run(
            [*launcher, CLBENCH, *map(str, arguments)],
            env=os.environ | (env or {}),
            encoding="utf-8",
            timeout=600,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | overrides,
        )
        assert process.returncode == exit_code, f"{str(process.stdout)[-6000:]}\n{process.stderr}"
        return process

    def run_json(self, *arguments, **overrides):
        return json.loads(self.run(*arguments, "--format=json", **overrides).stdout)

    def check_benchmarks(self, *benchmarks, options=(), **overrides):
        return self.run_json(
            "run", self.write_suite(*benchmarks), "--check-only", *options, **overrides
        )["cases"]

    def expect_passed(self, *benchmarks, **overrides):
        cases = self.check_benchmarks(*benchmarks, **overrides)
        assert {case["status"] for case in cases} == {"passed"}
        return cases

    def expect_input_error(self, *arguments, **overrides):
        process = self.run(*arguments, exit_code=2, **overrides)
        assert process.stdout == ""
        return process.stderr


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLBENCH_DEVICE", os.environ.get("CLBENCH_DEVICE", "cpu"))
    monkeypatch.setenv("CLBENCH_PYTHON", sys.executable)  # it has NumPy
    monkeypatch.setenv("POCL_AFFINITY", "0")  # tests run in parallel
    return CliRunner(tmp_path)


@pytest.fixture
def force_cpu_device(cli, monkeypatch):
    """For kernels that hang or write far out of bounds, which can make a shared GPU unusable."""
    monkeypatch.setenv("CLBENCH_DEVICE", "cpu")


def get_statuses(cases):
    return [case["status"] for case in cases]


QUICK_OPTIONS = ("--samples=3", "--cache=hot")
