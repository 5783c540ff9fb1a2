"""The built-in workloads on conforming devices that lack optional features."""

import numpy as np
import pytest
from conftest import get_statuses, make_workload_benchmark
from test_faults import make_fault_environment
from workload_helpers import TUNINGS, copy_and_edit_kernels

pytestmark = pytest.mark.usefixtures("force_cpu_device")

FLUSH_TO_ZERO = make_fault_environment("flush_to_zero")
FLT_MIN = 2.0**-126


def make_tiny_operands(type_name, names):
    """Returns buffers of random zeros, subnormals, tiny normal numbers and ordinary numbers."""
    rng = np.random.default_rng(5)
    for name in names:
        exponents = rng.choice([-200, -149, -135, -127, -126, -124, -110, -63, 0, 100], 4000)
        values = rng.choice([-1, 1], 4000) * np.ldexp(rng.uniform(1, 2, 4000), exponents)
        dtype = np.complex64 if type_name == "cfloat" else np.float32
        np.save(f"{type_name}_{name}.npy", values.astype(np.float32).view(dtype))
    return {name: {"init": {"file": f"{type_name}_{name}.npy"}} for name in names}


def get_ulp_limits(cases):
    return [case["checks"][0]["tolerance"]["ulp"] for case in cases]


@pytest.mark.parametrize("tuning", TUNINGS)
@pytest.mark.parametrize(
    ("type_name", "operand_names", "ops"),
    [
        ("float", "ab", "mul div mod lt atan2"),
        ("float", "a", "ceil convert_double"),
        ("cfloat", "ab", "div"),
        ("cfloat", "a", "log atanh"),
    ],
)
def test_elementwise_passes_with_flush_to_zero(cli, type_name, operand_names, ops, tuning):
    buffers = make_tiny_operands(type_name, operand_names)
    cli.expect_passed(
        make_workload_benchmark("elementwise", buffers, op=ops.split(), type=type_name),
        options=["--tuning", tuning],
        env=FLUSH_TO_ZERO,
    )


def test_reduce_and_scan_pass_with_flush_to_zero(cli):
    subnormals = {"a": {"init": [FLT_MIN / 2] * 8}}
    cli.expect_passed(
        make_workload_benchmark("reduce", subnormals, op=["sum", "max"]),
        make_workload_benchmark("reduce", subnormals | {"b": {"init": [1e30] * 8}}, op="dot"),
        make_workload_benchmark("scan", subnormals, type="float"),
        env=FLUSH_TO_ZERO,
    )


def test_flushing_is_wrong_on_a_device_that_reports_subnormals(cli):
    cases = cli.check_benchmarks(
        make_workload_benchmark("elementwise", op="mul", n=64),
        env=make_fault_environment("flush_unreported"),
        exit_code=1,
    )
    assert get_statuses(cases) == ["wrong"]


def test_flush_to_zero_does_not_excuse_a_wrong_result_of_normal_operands(cli):
    """The remainder is 3 * FLT_MIN less a subnormal, and the edited kernel returns 0."""
    operands = {"a": {"init": [5.5 * FLT_MIN]}, "b": {"init": [3 * FLT_MIN]}}
    edited_kernels = copy_and_edit_kernels(
        cli, "elementwise/fmod.cl", "#ifdef FLUSHES_SUBNORMALS", "#if 0"
    )
    (case,) = cli.check_benchmarks(
        make_workload_benchmark("elementwise", operands, op="mod"),
        env=FLUSH_TO_ZERO | edited_kernels,
        exit_code=1,
    )
    assert case["status"] == "wrong"
    assert "edge values" not in case["message"]


def test_fmod_terminates_if_a_step_makes_no_progress(cli):
    edited_kernels = copy_and_edit_kernels(
        cli, "elementwise/fmod.cl", "x = reduce_modulo(x, step, x / step);", ""
    )
    cases = cli.check_benchmarks(
        make_workload_benchmark("elementwise", op="mod", n=64), env=edited_kernels, exit_code=1
    )
    assert get_statuses(cases) == ["wrong"]


def test_gpu_form_passes_with_builtins_near_their_limits(cli):
    """A relative error of 2 epsilon is at most 4 ULP, and the complex exp has two such errors."""
    edited_kernels = copy_and_edit_kernels(
        cli,
        "elementwise/functions_gpu.cl",
        "#define real_sincos sincos",
        "#define real_sincos(x, cosine) (sincos(x, cosine) * (1 + 0x1p-22f))\n"
        "INLINE real compute_inaccurate_exp(real x) { return exp(x) * (1 + 0x1p-22f); }\n"
        "#undef exp\n"
        "#define exp compute_inaccurate_exp",
    )
    (case,) = cli.expect_passed(
        make_workload_benchmark("elementwise", op="exp", type="cfloat", n=10000),
        options=["--tuning=gpu"],
        env=edited_kernels,
    )
    assert get_ulp_limits([case]) == [22]
    assert case["checks"][0]["worst_error"] > 8


def test_peak_uses_mad_only_without_hardware_fma(cli):
    benchmark = make_workload_benchmark("peak", op="flops", type=["float", "double"], n=64)
    float_case, double_case = cli.expect_passed(benchmark, env=FLUSH_TO_ZERO)
    assert "MULTIPLY_ADD=mad" in float_case["build_options"]
    assert "MULTIPLY_ADD=fma" in double_case["build_options"]


def test_tolerance_of_mad_detects_one_dropped_iteration(cli):
    edited_kernels = copy_and_edit_kernels(
        cli, "peak.cl", "iteration < ITERATIONS", "iteration < ITERATIONS - 1"
    )
    cases = cli.check_benchmarks(
        make_workload_benchmark("peak", op="flops", n=64),
        env=FLUSH_TO_ZERO | edited_kernels,
        exit_code=1,
    )
    assert get_statuses(cases) == ["wrong"]


def test_embedded_profile_has_its_own_ulp_limits(cli):
    benchmark = make_workload_benchmark("elementwise", op=["div", "sqrt"], n=64)
    assert get_ulp_limits(cli.expect_passed(benchmark)) == [2.5, 3]
    embedded_cases = cli.expect_passed(benchmark, env=make_fault_environment("embedded_profile"))
    assert get_ulp_limits(embedded_cases) == [3, 4]


def test_workloads_are_skipped_without_int64(cli):
    (case,) = cli.check_benchmarks(
        make_workload_benchmark("scan", n=64),
        env=make_fault_environment("embedded_without_int64"),
        exit_code=4,
    )
    assert case["status"] == "skipped"
    assert "cles_khr_int64" in case["message"]


def test_float_arithmetic_is_skipped_without_infinities(cli):
    cases = cli.check_benchmarks(
        make_workload_benchmark("elementwise", op="div", type=["float", "short", "int"], n=64),
        env=make_fault_environment("embedded_without_infinities"),
    )
    assert get_statuses(cases) == ["skipped", "skipped", "passed"]
    assert all("CL_FP_INF_NAN" in case["message"] for case in cases[:2])


NVIDIA_WITHOUT_PTX = make_fault_environment("nvidia_without_ptx")


def test_vendor_form_that_does_not_build_falls_back(cli):
    (case,) = cli.expect_passed(
        make_workload_benchmark("scan", n=5000), options=["--tuning=gpu"], env=NVIDIA_WITHOUT_PTX
    )
    assert "the portable form was used" in case["notes"][0]
    assert "nvidia.cl" in case["build_log"]
    assert "NVIDIA" not in case["build_options"]


def test_interleaved_cases_fall_back(cli):
    suite = cli.write_suite(make_workload_benchmark("scan", n=5000))
    options = ["--tuning=gpu", "--cache=hot", "--threshold=200"]
    comparison = cli.run_json("compare", suite, suite, *options, env=NVIDIA_WITHOUT_PTX)
    assert comparison["cases"][0]["verdict"] in ("same", "inconclusive")


def test_build_error_in_both_forms_is_reported(cli):
    edited_kernels = copy_and_edit_kernels(cli, "peak.cl", "++*launches", "++*undeclared")
    (case,) = cli.check_benchmarks(
        make_workload_benchmark("peak", n=64),
        options=["--tuning=gpu"],
        env=NVIDIA_WITHOUT_PTX | edited_kernels,
        exit_code=1,
    )
    assert case["status"] == "build_error"
    assert "undeclared" in case["message"]
