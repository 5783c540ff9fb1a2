"""Wrong kernels that a single check of the first run would pass."""

import json

import pytest
from conftest import QUICK_OPTIONS, get_statuses, make_doubling_benchmark

STATEFUL_SOURCE = """
global uint run_count = 0;
global int cache[64];

// In the fifth run, exchanges the elements at `first` and `second`.
kernel void swap_once(global uchar* y, uint n, uint first, uint second) {
  for (uint i = 0; i < n; ++i) y[i] = i % 251;
  if (++run_count != 5) return;
  y[first] = second % 251;
  y[second] = first % 251;
}
kernel void cached(global const int* x, global int* y) {
  const size_t i = get_global_id(0);
  if (cache[i] == 0) cache[i] = 2 * x[i];
  y[i] = cache[i];
}
"""

STATELESS_SOURCE = """
kernel void write_const(global const int* x, global int* y) {
  const size_t i = get_global_id(0);
  y[i] = 2 * x[i];
  if (i + 1 == get_global_size(0)) ((global int*)x)[i] = 0;
}
kernel void accumulate(global const int* x, global int* y) { y[get_global_id(0)] += 2 * x[get_global_id(0)]; }
kernel void clamp_values(global float* y, float low, float high) {
  y[get_global_id(0)] = fmin(fmax(y[get_global_id(0)], low), high);
}
"""


@pytest.fixture(autouse=True)
def write_sources(cli):
    cli.write_file("stateful.cl", STATEFUL_SOURCE)
    cli.write_file("stateless.cl", STATELESS_SOURCE)


def make_cached_benchmark(**overrides):
    return make_doubling_benchmark(
        kernel="cached", source="stateful.cl", options="-cl-std=CL2.0", **overrides
    )


@pytest.mark.parametrize(
    ("n", "first", "second"),
    [(100, 0, 1), (200003, 0, 64), (200003, 4, 8), (200003, 1, 65537), (200003, 200001, 200002)],
)
@pytest.mark.usefixtures("force_cpu_device")
def test_one_sample_with_two_exchanged_elements_fails(cli, n, first, second):
    benchmark = {
        "source": "stateful.cl",
        "options": "-cl-std=CL2.0",
        "buffers": {"y": {"type": "uchar", "count": n, "expect": {"formula": "i % 251"}}},
        "steps": [{"kernel": "swap_once", "global": 1, "args": ["y", n, first, second]}],
    }
    (case,) = cli.run_json("run", cli.write_suite(benchmark), "--samples=5", exit_code=1)["cases"]
    assert "suggests a race" in case["message"]
    assert f"y[{second}]" in case["message"]


@pytest.mark.usefixtures("force_cpu_device")
def test_a_cached_result_fails_on_the_second_seed(cli):
    suite = cli.write_suite(make_cached_benchmark())
    (case,) = cli.run_json("run", suite, *QUICK_OPTIONS, exit_code=1)["cases"]
    assert case["message"].startswith("with seed 2: ")


@pytest.mark.usefixtures("force_cpu_device")
def test_program_scope_variables_are_reset_for_each_case(cli):
    benchmarks = [make_cached_benchmark(name=name) for name in ("first", "second")]
    for value, benchmark in enumerate(benchmarks, 1):
        benchmark["buffers"]["x"]["init"] = value
    for case in cli.expect_passed(*benchmarks):
        assert "program-scope variables" in case["notes"][0]


@pytest.mark.parametrize("n", [64, 100000])
def test_a_write_to_a_const_buffer_fails(cli, n):
    benchmark = make_doubling_benchmark(n, "write_const", source="stateless.cl")
    (case,) = cli.check_benchmarks(benchmark, exit_code=1)
    assert "'x' was changed, but the kernels take it only as const" in case["message"]


def test_an_output_that_is_read_first_is_named(cli):
    benchmark = make_doubling_benchmark(kernel="accumulate", source="stateless.cl")
    (case,) = cli.check_benchmarks(benchmark, exit_code=1)
    assert "'y' is read before it is written" in case["message"]


@pytest.mark.parametrize(("low", "high"), [(0, 1e30), (-1e30, 0)])
def test_a_clamp_of_one_element_past_the_end_fails(cli, low, high):
    benchmark = {
        "source": "stateless.cl",
        "buffers": {"y": {"type": "float", "count": 63, "init": 1}},
        "steps": [{"kernel": "clamp_values", "global": 64, "args": ["y", low, high]}],
    }
    assert "at index 63" in cli.check_benchmarks(benchmark, exit_code=1)[0]["message"]


def test_a_vacuous_check_fails_every_command(cli):
    benchmark = make_doubling_benchmark()
    for buffer in benchmark["buffers"].values():
        buffer["init"] = 0
    suite = cli.write_suite(benchmark)
    cli.run("run", suite, *QUICK_OPTIONS, "-o", "result.json", exit_code=1)
    cases = json.loads((cli.directory / "result.json").read_text())["cases"]
    assert get_statuses(cases) == ["unchecked"]
    assert "a kernel that does nothing would pass" in cases[0]["message"]
    junit = cli.run("report", "result.json", "--format=junit", exit_code=1).stdout
    assert '<failure type="unchecked"' in junit
    cli.run("compare", "result.json", "result.json", exit_code=1)
    cli.run("compare", suite, suite, *QUICK_OPTIONS, "--accept", cases[0]["id"], exit_code=1)


def test_the_build_log_warns_of_an_uninitialized_variable(cli):
    cli.write_file("a.cl", "kernel void k(global int* y) {\n  int sum;\n  y[0] += sum;\n}\n")
    process = cli.run("build", "a.cl")
    assert "a.cl:3:" in process.stdout + process.stderr
    assert "'sum' is uninitialized" in process.stdout + process.stderr
    process = cli.run("build", "stateless.cl")
    assert "warning" not in process.stdout + process.stderr
