"""Default tolerances, rounded arguments and flushed subnormals, with real kernels."""

import json

import pytest
from conftest import get_statuses
from gate_helpers import GATE_OPTIONS

SOURCE = """
#define INDEX get_global_id(0)
kernel void mask(global const float* x, global float* y, float factor) {
  y[INDEX] = INDEX % 4 == 0 ? x[INDEX] * factor : -1e9f;
}
kernel void scale(global const float* x, global float* y, float factor) {
  y[INDEX] = x[INDEX] * factor;
}
kernel void exceeds(global const float* x, global int* y, float threshold) {
  y[INDEX] = x[INDEX] > threshold;
}
kernel void reaches(global const float* x, global int* y, float threshold) {
  y[INDEX] = x[INDEX] >= threshold;
}
kernel void add_offset(global const float* x, global float* y, float offset) {
  volatile float shifted = x[INDEX] + offset;
  y[INDEX] = shifted - offset;
}
"""
COUNT = 256
MASK_FORMULA = "i % 4 == 0 ? x[i] / 8 : -1e9"


@pytest.fixture(autouse=True)
def write_source(cli):
    cli.write_file("tolerances.cl", SOURCE)


def make_step(kernel, argument):
    return {"kernel": kernel, "global": COUNT, "args": ["x", "y", argument]}


def make_benchmark(kernel, argument, y, init=None, **overrides):
    x = {"type": "float", "count": COUNT, "init": init or {"uniform": [0.5, 1]}}
    return {
        "source": "tolerances.cl",
        "buffers": {"x": x, "y": {"type": "float", "count": COUNT} | y},
        "steps": [make_step(kernel, argument)],
        **overrides,
    }


@pytest.mark.parametrize(
    ("expect", "overrides", "rule"),
    [
        ({"formula": MASK_FORMULA}, {}, "formula"),
        ("reference", {"reference": {"steps": [make_step("mask", 0.125)]}}, "relative"),
    ],
)
def test_large_elements_do_not_excuse_small_ones(cli, expect, overrides, rule):
    benchmark = make_benchmark(
        "mask", "factor", {"expect": expect}, params={"factor": [0.125, 0.1251]}, **overrides
    )
    correct, wrong = cli.check_benchmarks(benchmark, exit_code=1)
    assert get_statuses([correct, wrong]) == ["passed", "wrong"]
    (check,) = wrong["checks"]
    assert (check["mismatches"], check["tolerance"]["rule"]) == (COUNT // 4, rule)
    allowed_error = check["first"][0]["allowed_error"]
    assert 0 < allowed_error < 3e-6
    assert f"(allowed error {allowed_error:.3g})" in wrong["message"]
    assert "--tolerance y=rel:R,abs:A" in wrong["message"]


def test_a_formula_uses_a_float_argument_as_the_kernel_receives_it(cli):
    y = {"type": "int", "expect": {"formula": "x[i] > threshold"}}
    benchmarks = [
        make_benchmark(kernel, "threshold", y, init=0.1, let={"threshold": 0.1})
        for kernel in ("exceeds", "reaches")
    ]
    assert get_statuses(cli.check_benchmarks(*benchmarks, exit_code=1)) == ["passed", "wrong"]


@pytest.mark.parametrize("tolerance", [{}, {"tolerance": {"ulp": 1}}])
@pytest.mark.parametrize(("value", "formula"), [(2e-38, "x[i] / 4"), (1e-40, "x[i] * 2^100.0")])
def test_only_a_build_option_allows_flushed_results_and_operands(cli, tolerance, value, formula):
    # The factor 0 gives the result of a kernel that flushes, on any device.
    y = {"expect": {"formula": formula}} | tolerance
    benchmarks = [
        make_benchmark("scale", 0, y, init=value, name=name, options=options)
        for name, options in (("flushing", "-cl-denorms-are-zero"), ("default", ""))
    ]
    assert get_statuses(cli.check_benchmarks(*benchmarks, exit_code=1)) == ["passed", "wrong"]


def compare_live(cli, old, new, exit_code):
    suites = [cli.write_suite(old, name="old.json"), cli.write_suite(new, name="new.json")]
    (case,) = cli.run_json("compare", *suites, *GATE_OPTIONS, exit_code=exit_code)["cases"]
    return case


def test_the_gate_compares_small_elements_of_an_unchecked_buffer(cli):
    old, new = (make_benchmark("mask", factor, {}) for factor in (0.125, 0.1251))
    assert "NEW disagrees with OLD" in compare_live(cli, old, new, exit_code=1)["message"]


@pytest.mark.parametrize("sample", [{}, {"sample": 4}])
def test_the_gate_allows_the_bounds_of_a_formula_at_every_index(cli, sample):
    y = {"expect": {"formula": "x[i] + 4096 - 4096"} | sample}
    old, new = (make_benchmark("add_offset", offset, y) for offset in (0, 4096))
    assert compare_live(cli, old, new, exit_code=0)["verdict"] != "failed"


def test_the_gate_does_not_use_the_bounds_of_the_new_formula(cli):
    old, new = (
        make_benchmark("add_offset", offset, {"expect": {"formula": formula, "sample": 4}})
        for offset, formula in ((0, "x[i]"), (4096, "x[i] + 4096 - 4096"))
    )
    assert "NEW disagrees with OLD" in compare_live(cli, old, new, exit_code=1)["message"]


def test_a_result_with_the_default_rule_of_version_0_2_opens(cli):
    suite = cli.write_suite(make_benchmark("scale", 2, {"expect": {"formula": "2 * x[i]"}}))
    result = cli.run_json("run", suite, "--check-only")
    tolerance = {"rule": "typical", "rel": 1e-5}
    result["cases"][0]["checks"][0]["tolerance"] = tolerance
    stored = cli.run_json("report", cli.write_file("stored.json", json.dumps(result)))
    assert stored["cases"][0]["checks"][0]["tolerance"] == tolerance
