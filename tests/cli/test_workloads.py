"""The bundled suites, and the workloads other than elementwise and the sorts."""

import numpy as np
import pytest
from conftest import QUICK_OPTIONS, get_statuses, make_workload_benchmark
from workload_helpers import TUNINGS, make_sizes


def test_mission_is_checked_timed_and_set_beside_the_host(cli):
    cases = cli.run_json("run", "mission", *QUICK_OPTIONS, "--max-time=0.01")["cases"]
    assert get_statuses(cases) == ["passed"] * 8
    for case in cases:
        time = case["time_ns"]
        assert 0 < time["min"] <= time["low"] <= time["median"] <= time["high"]
        assert set(case["phases_ns"]) == {"build", "prepare", "upload", "download", "check"}
        assert case["cpu"]["speedup"] == pytest.approx(case["cpu"]["time_ns"] / time["median"])
        assert case["cpu"]["speedup_with_transfers"] < case["cpu"]["speedup"]


def test_quick_covers_every_workload_and_reports_share_of_peak(cli):
    cases = cli.run_json("run", "quick", *QUICK_OPTIONS)["cases"]
    assert set(get_statuses(cases)) == {"passed"}
    assert {case["workload"] for case in cases} == {
        w["name"] for w in cli.run_json("list")["workloads"]
    }
    assert cases[1]["share_of_peak"] == pytest.approx(
        cases[1]["bytes_per_second"] / cases[0]["bytes_per_second"]
    )


@pytest.mark.parametrize("tuning", TUNINGS)
def test_scans_reductions_generators_and_peak_pass(cli, tuning):
    generators = ["lcg", "philox"]
    cli.expect_passed(
        make_workload_benchmark("scan", n=make_sizes(1, 400001)),
        make_workload_benchmark("scan", n=[1, 1048321], type="float", kind="inclusive"),
        make_workload_benchmark("scan", n=70001, type="double", op="prod"),
        make_workload_benchmark("reduce", n=make_sizes(2, 400001), op=["sum", "prod", "stddev"]),
        make_workload_benchmark("reduce", n=[1, 70001], op=["min", "dot", "mean"], type="short"),
        make_workload_benchmark(
            "random", generator=generators, streams=[1, 7, 512, 1030], length=[1, 131]
        ),
        make_workload_benchmark("monte_carlo", generator=generators, n=[1, 100003]),
        make_workload_benchmark(
            "peak", op=["read", "write", "triad", "flops", "launch", "upload", "download"], n=1001
        ),
        options=["--tuning", tuning],
    )


@pytest.mark.parametrize("tuning", TUNINGS)
def test_oclgrind_reports_no_error_in_any_workload(cli, tuning):
    suite = cli.write_suite(
        make_workload_benchmark("elementwise", op="mod", n=301),
        make_workload_benchmark("elementwise", op="atanh", type="cfloat", n=301),
        make_workload_benchmark("reduce", op=["sum", "stddev"], n=5001),
        make_workload_benchmark("scan", n=40001 if tuning == "cpu" else 12001),
        make_workload_benchmark(
            "radix_sort",
            n=80001 if tuning == "cpu" else [3001, 8801],
            values="uint",
            bits=16,
            distribution="zipf",
        ),
        make_workload_benchmark("radix_sort", n=[4201, 8801], distribution="low_entropy"),
        make_workload_benchmark("batched_sort", arrays=17, length=[70, 300]),
        make_workload_benchmark("batched_sort", arrays=201, length=5),
        make_workload_benchmark(
            "random", generator=["lcg", "philox"], streams=[3, 16, 67], length=21
        ),
        make_workload_benchmark("monte_carlo", generator=["lcg", "philox"], n=1001),
        make_workload_benchmark(
            "peak", op=["copy", "read", "write", "triad", "flops", "launch"], n=21
        ),
    )
    process = cli.run(
        "run",
        suite,
        "--check-only",
        "--tuning",
        tuning,
        "--device=0",
        launcher=["oclgrind", "--data-races"],
    )
    assert "Oclgrind" in process.stdout
    assert process.stderr == ""


def test_float_sum_is_exact_beyond_2_to_the_24(cli):
    cli.expect_passed(
        make_workload_benchmark(
            "reduce", {"a": {"init": 1}, "out": {"save": "sum.txt"}}, n=20000000
        )
    )
    assert np.loadtxt("sum.txt") == 20000000


def test_lcg_text_has_a_column_for_each_stream(cli):
    cli.expect_passed(
        make_workload_benchmark(
            "random", {"seeds": {"init": [0, 1]}, "out": {"save": "r.txt"}}, type="uint", length=3
        )
    )
    assert np.loadtxt("r.txt", np.uint32)[:, 0].tolist() == [1013904223, 1196435762, 3519870697]
