"""The elementwise workload, against its own reference and against NumPy."""

import os

import numpy as np
import pytest
from conftest import make_workload_benchmark
from workload_helpers import TUNINGS, make_sizes, run_with_arrays

NARRAY_TYPES = ["uchar", "short", "int", "uint", "long", "float", "double", "cfloat", "cdouble"]


def get_narray_ops(cli, type_name):
    cases = cli.run_json("run", "narray", "--dry-run")["cases"]
    return [case["params"]["op"] for case in cases if case["params"]["type"] == type_name]


def get_supported_ops(cli, type_name):
    """Reads the ops of `type_name` from the error message for an op that it does not have."""
    unsupported_op = "and" if type_name in ("cfloat", "cdouble") else "conj"
    suite = cli.write_suite(
        make_workload_benchmark("elementwise", op=unsupported_op, type=type_name)
    )
    message = cli.expect_input_error("run", suite, "--dry-run")
    return message.split("; it has ")[1].splitlines()[0].split(", ")


@pytest.mark.parametrize("type_name", NARRAY_TYPES)
def test_narray_has_every_op_between_narray_types(cli, type_name):
    expected_ops = [
        op
        for op in get_supported_ops(cli, type_name)
        if not op.startswith("convert_") or op.removeprefix("convert_") in NARRAY_TYPES
    ]
    assert sorted(get_narray_ops(cli, type_name)) == sorted(expected_ops)


@pytest.mark.parametrize("tuning", TUNINGS)
@pytest.mark.parametrize("type_name", NARRAY_TYPES)
def test_every_narray_op_passes_under_oclgrind(cli, type_name, tuning):
    """Each op is a program of its own, which Oclgrind builds ten times faster than PoCL."""
    ops = get_narray_ops(cli, type_name)
    cases = cli.expect_passed(
        make_workload_benchmark("elementwise", op=ops, type=type_name, n=37),
        options=["--tuning", tuning, "--device=0"],
        launcher=["oclgrind"],
    )
    assert [case["params"]["op"] for case in cases] == ops


@pytest.mark.parametrize(
    ("type_name", "ops"),
    [
        ("uchar", "div mul lt"),
        ("short", "mod pow"),
        ("int", "div convert_cfloat"),
        ("long", "mod"),
        ("float", "sub mul div sin round convert_uchar"),
        ("double", "mod pow"),
        ("cfloat", "mul div pow sqrt log tan acosh"),
        ("cdouble", "mul_add exp atanh abs"),
    ],
)
def test_elementwise_ops_pass(cli, type_name, ops):
    cli.expect_passed(
        make_workload_benchmark(
            "elementwise", op=ops.split(), type=type_name, n=make_sizes(type_name, 9001, 1)
        )
    )


@pytest.mark.parametrize("type_name", ["float", "double"])
def test_real_functions_meet_their_ulp_limits_over_wide_ranges(cli, type_name):
    """The operands are sorted, so that most vectors have no extreme lane and take the fast path."""
    rng = np.random.default_rng(4)
    n = int(os.environ.get("CLBENCH_TEST_VALUES", "100000"))
    magnitudes = np.sort(np.exp2(rng.uniform(-45, 45, n)))
    half_pi_multiples = np.sort(np.round(np.exp2(rng.uniform(0, 41, n)))) * (np.pi / 2)
    near_one = np.sort(rng.uniform(0, 1.5, n))
    a = np.concatenate(
        [
            magnitudes,
            -magnitudes,
            half_pi_multiples,
            near_one,
            1 + magnitudes,
            np.linspace(-750, 750, n),
        ]
    )
    limit = 110 if type_name == "float" else 760
    np.save("a.npy", a.astype(np.float32 if type_name == "float" else np.float64))
    np.save("b.npy", rng.uniform(-limit, limit, a.size) / (np.log(abs(a)) + 1e-9))
    np.save("c.npy", a * rng.uniform(-3, 3, a.size))
    buffers = {key: {"init": {"file": f"{key}.npy"}} for key in "abc"}
    ops = "sin cos tan atan log2 sinh cosh tanh asinh acosh atanh"
    cli.expect_passed(
        make_workload_benchmark("elementwise", {"a": buffers["a"]}, op=ops.split(), type=type_name),
        make_workload_benchmark(
            "elementwise", {"a": buffers["a"], "b": buffers["b"]}, op="pow", type=type_name
        ),
        make_workload_benchmark(
            "elementwise", {"a": buffers["a"], "b": buffers["c"]}, op="atan2", type=type_name
        ),
    )


@pytest.mark.parametrize("type_name", ["char", "uchar"])
def test_packed_division_passes_for_every_pair_of_bytes(cli, type_name):
    low = -128 if type_name == "char" else 0
    pairs = {
        "a": {"init": {"formula": f"i % 256 + {low}"}},
        "b": {"init": {"formula": f"floor(i / 256) + {low}"}},
    }
    cli.expect_passed(
        make_workload_benchmark("elementwise", pairs, op=["div", "mod"], type=type_name, n=65536),
        options=["--tuning=gpu"],
    )


def test_numpy_confirms_atanh_over_the_whole_range(cli):
    components = np.random.default_rng(3).integers(0, 2**32, 200000, np.uint32).view(np.float32)
    components[np.isnan(components)] = 1
    components[::7] = np.float32(-1) + components[::7] % np.float32(1e-6)
    components[1::10] = -0.0
    z = components.view(np.complex64)
    actual = run_with_arrays(cli, "elementwise", {"a": z}, ["out"], op="atanh", type="cfloat")[
        0
    ].view(np.float32)
    with np.errstate(divide="ignore"):
        expected = np.arctanh(z.astype(np.complex128)).view(np.float64)
    finite = np.isfinite(expected)
    assert np.array_equal(np.signbit(actual), np.signbit(expected))
    assert np.array_equal(actual[~finite], expected[~finite])
    assert np.all(
        abs(actual[finite] - expected[finite])
        <= 4 * np.spacing(abs(expected[finite]).astype(np.float32))
    )


@pytest.mark.parametrize(
    ("op", "expected"), [("div", [-3, -3, 0, -(2**31)]), ("mod", [1, -1, 5, 0])]
)
def test_division_by_zero_and_overflow_are_defined(cli, op, expected):
    operands = {"a": np.array([7, -7, 5, -(2**31)]), "b": np.array([-2, 2, 0, -1])}
    (actual,) = run_with_arrays(cli, "elementwise", operands, ["out"], op=op, type="int")
    assert actual.tolist() == expected
