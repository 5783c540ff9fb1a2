"""Mutation tests: the verification of each workload detects a small error in its kernels."""

import pytest
from conftest import make_workload_benchmark
from workload_helpers import copy_and_edit_kernels

# Each mutation is (file, original text, replacement, workload, parameters).
# fmt: off
SHARED_MUTATIONS = [
    ("elementwise/elementwise.cl", "lanes[k] = EXPRESSION", "lanes[k] = (EXPRESSION) * 1.0000001f",
     "elementwise", {"n": 99}),
    ("elementwise/fmod.cl", "fma(-vec_rint(ratio), divisor, x)", "x - fma(vec_rint(ratio), divisor, R(0))",
     "elementwise", {"op": "mod", "n": 99}),
    ("elementwise/complex_log.cl", "0.333332032f", "0.33334f",
     "elementwise", {"op": "atanh", "type": "cfloat", "n": 9999}),
    ("elementwise/complex_log.cl", "vec_copysign(w.im, a.im)", "a.im < R(0) ? -w.im : w.im",
     "elementwise", {"op": "atanh", "type": "cfloat", "n": 9}),
    ("sort/keys.cl", "((key) ^ TOP_BIT)", "(key)",
     "batched_sort", {"arrays": 2, "distribution": "uniform"}),
    ("common/generators.cl", "* 0x1p-32f", "* 0x1.fffffep-33f",
     "random", {}),
    ("reduce.cl", "load_Inputs(a, i, n,", "load_Inputs(a, i, n - 1,",
     "reduce", {"n": 999999}),
    ("scan.cl", "= aggregate SCAN_OP exclusive_prefix", "= aggregate SCAN_OP exclusive_prefix + (tile == 9)",
     "scan", {"n": 999999}),
    ("monte_carlo.cl", "min(n - start,", "min(n - start - 1,",
     "monte_carlo", {"n": 9999999}),
    ("peak.cl", "iteration < ITERATIONS", "iteration < ITERATIONS - 16",
     "peak", {"op": "flops", "n": 99}),
]
CPU_MUTATIONS = [
    ("sort/block_sort_cpu_stable.cl", "to_bit_ordered(key) < to_bit_ordered", "to_bit_ordered(key) <= to_bit_ordered",
     "radix_sort", {"n": 20, "values": "uint", "distribution": "few_distinct"}),
    ("sort/network_cpu.cl", "k = 0; k < tail_count; ++k)\n    destination", "k = 0; k + 1 < tail_count; ++k)\n    destination",
     "radix_sort", {"n": 999}),
    ("elementwise/functions_cpu.cl", "4 ? 9 : 17", "4 ? 7 : 13",
     "elementwise", {"op": "sin", "type": "double", "n": 999}),
]
GPU_MUTATIONS = [
    ("elementwise/integer.cl", "bytes ^ offsets : bytes", "bytes : bytes",
     "elementwise", {"op": "mod", "type": "char", "n": 99}),
    ("sort/block_sort_gpu.cl", "atomic_or(&temp_storage->is_unsorted, 1)", "atomic_or(&temp_storage->is_unsorted, 0)",
     "radix_sort", {"n": 2000, "distribution": "zipf"}),
    ("sort/merge_gpu.cl", "r + s < run_index[k]", "r + s >= run_index[k]",
     "radix_sort", {"n": 3001, "values": "uint", "distribution": "few_distinct"}),
    ("sort/partition_gpu.cl", "phase == local_id / COUNTER_COLUMNS", "(phase ^ 1) == local_id / COUNTER_COLUMNS",
     "radix_sort", {"n": 1000003, "values": "uint", "bits": 8}),
    ("sort/short_arrays_gpu.cl", "= MAX_ITEM;", "= 0;",
     "batched_sort", {"arrays": 4001, "length": 8}),
]
# fmt: on


def make_parameters(tuning, mutations):
    return [pytest.param(tuning, *mutation, id=f"{tuning}-{mutation[0]}") for mutation in mutations]


@pytest.mark.parametrize(
    ("tuning", "file", "original", "replacement", "workload", "params"),
    make_parameters("cpu", SHARED_MUTATIONS + CPU_MUTATIONS)
    + make_parameters("gpu", SHARED_MUTATIONS + GPU_MUTATIONS),
)
def test_mutated_kernel_is_reported_wrong(
    cli, tuning, file, original, replacement, workload, params
):
    env = copy_and_edit_kernels(cli, file, original, replacement)
    suite = cli.write_suite(make_workload_benchmark(workload, **params))
    (case,) = cli.run_json("run", suite, "--tuning", tuning, exit_code=1, env=env)["cases"]
    assert case["status"] == "wrong"
    assert "time_ns" not in case
