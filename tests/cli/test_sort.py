"""The sort workloads, against their own reference and against NumPy."""

import numpy as np
import pytest
from conftest import make_workload_benchmark
from workload_helpers import TUNINGS, get_compute_unit_count, run_with_arrays

DISTRIBUTIONS = [
    "uniform",
    "sorted",
    "reversed",
    "all_equal",
    "few_distinct",
    "low_entropy",
    "zipf",
]


@pytest.mark.parametrize("tuning", TUNINGS)
def test_sorts_pass(cli, tuning):
    large_size = 200003 if tuning == "cpu" else 10001 * get_compute_unit_count(cli) + 1
    cli.expect_passed(
        make_workload_benchmark(
            "radix_sort",
            n=[1, 2, 5003, large_size],
            distribution=DISTRIBUTIONS,
            values=["none", "uint"],
        ),
        make_workload_benchmark(
            "radix_sort", n=large_size, type="double", distribution=["normal", "zipf"]
        ),
        make_workload_benchmark("radix_sort", n=large_size, type="ulong", values="ulong", bits=41),
        make_workload_benchmark(
            "batched_sort",
            arrays=3,
            length=[2048, 5003, large_size],
            distribution=["shuffled", "uniform"],
        ),
        make_workload_benchmark(
            "batched_sort", arrays=200 * get_compute_unit_count(cli) + 1, length=[7, 33, 100]
        ),
        options=["--tuning", tuning],
    )


def test_sort_with_two_digit_histogram_passes(cli):
    n = 3 * 2**16 * get_compute_unit_count(cli) + 77
    # Both 16-bit counters of one word wrap.
    adjacent_pairs = {
        "keys": {"init": {"formula": "(i % 3 > 0) * 2^16 + i % 251 + (i == 9) * 2^31"}}
    }
    cli.expect_passed(
        make_workload_benchmark("radix_sort", n=n, distribution=DISTRIBUTIONS),
        make_workload_benchmark("radix_sort", adjacent_pairs, n=n),
        options=["--tuning=gpu"],
    )


def test_numpy_confirms_a_stable_sort(cli):
    keys = np.random.default_rng(1).integers(0, 2**32, 5000, np.uint32).repeat(61)[::-1].copy()
    sorted_keys, values = run_with_arrays(
        cli, "radix_sort", {"keys": keys}, ["sorted_keys", "sorted_values"], values="uint"
    )
    assert np.array_equal(sorted_keys, np.sort(keys))
    assert np.array_equal(values, np.argsort(keys, kind="stable"))


def test_numpy_confirms_the_order_of_signed_and_real_keys(cli):
    keys = np.append(np.random.default_rng(2).normal(size=200000) * 1e6, [np.inf, np.nan, -np.inf])
    assert np.array_equal(
        run_with_arrays(cli, "radix_sort", {"keys": keys}, ["sorted_keys"], type="double")[0],
        np.sort(keys),
        equal_nan=True,
    )
    rows = keys[:6144].astype(np.int32).reshape(3, 2048)
    assert np.array_equal(
        run_with_arrays(cli, "batched_sort", {"keys": rows}, ["sorted_keys"])[0], np.sort(rows)
    )


@pytest.mark.parametrize("tuning", TUNINGS)
@pytest.mark.parametrize("is_partitioned", [False, True])
def test_sort_by_low_bits_ignores_and_preserves_high_bits(cli, tuning, is_partitioned):
    bits = 12
    n = max(100003, 10001 * get_compute_unit_count(cli)) if is_partitioned else 1003
    keys = np.random.default_rng(5).integers(0, 2**32, n, np.uint32)
    (sorted_keys,) = run_with_arrays(
        cli, "radix_sort", {"keys": keys}, ["sorted_keys"], ["--tuning", tuning], bits=bits
    )
    assert np.array_equal(sorted_keys, keys[np.argsort(keys % 2**bits, kind="stable")])


def test_generated_keys_have_no_bits_above_bits(cli):
    bits = 6
    distributions = [*DISTRIBUTIONS, "shuffled"]
    cli.expect_passed(
        *(
            make_workload_benchmark(
                "radix_sort",
                {"sorted_keys": {"save": f"{name}.npy"}},
                n=1024,
                bits=bits,
                distribution=name,
            )
            for name in distributions
        )
    )
    for name in distributions:
        assert np.load(f"{name}.npy").max() < 2**bits, name
    assert np.array_equal(np.load("shuffled.npy"), np.arange(2**bits).repeat(1024 // 2**bits))
