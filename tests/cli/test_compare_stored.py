"""The gate on stored results."""

import json

import pytest
from conftest import make_doubling_benchmark
from gate_helpers import (
    GATE_KERNEL_SOURCE,
    SLOW_ITERATION_COUNT,
    get_verdicts,
    make_scale_benchmark,
    read_stored_sample,
)


def write_stored_result(cli, name, factor=1, day=1, run_changes=None, **case_changes):
    """Writes the first case of a recorded result, with its times multiplied by `factor`."""
    run = read_stored_sample() | {"started": f"2030-05-{day:02}T00:00:00Z"} | (run_changes or {})
    case = run["cases"][0] | case_changes
    case["samples_ns"] = [factor * time for time in case["samples_ns"]]
    case["time_ns"] |= {
        key: factor * case["time_ns"][key] for key in ("median", "low", "high", "min")
    }
    cli.write_file(name, json.dumps(run | {"cases": [case]}))
    return name


def run_and_store(cli, name, benchmark, *options):
    cli.write_file("gate.cl", GATE_KERNEL_SOURCE)
    cli.run("run", cli.write_suite(benchmark), "--cache=hot", *options, "-o", name)
    return name


@pytest.mark.sanitize
def test_stored_verdicts(cli):
    old = write_stored_result(cli, "history/1.json")
    write_stored_result(cli, "history/2.json", 1.01, day=2)
    for side in (old, "history"):
        slower = write_stored_result(cli, "new.json", 2)
        (case,) = cli.run_json("compare", side, slower, exit_code=3)["cases"]
        assert case["low"] < case["ratio"] == pytest.approx(2, 0.02)
        faster = write_stored_result(cli, "new.json", 0.5)
        assert get_verdicts(cli.run_json("compare", side, faster)) == ["faster"]
    assert get_verdicts(cli.run_json("compare", old, old)) == ["same"]
    suite = cli.write_suite(make_doubling_benchmark())
    assert "two suites, or two results" in cli.expect_input_error("compare", old, suite)


def test_strict_fails_an_inconclusive_case(cli):
    sides = write_stored_result(cli, "old.json"), write_stored_result(cli, "new.json", 1.15)
    assert get_verdicts(cli.run_json("compare", *sides)) == ["inconclusive"]
    assert cli.run_json("compare", *sides, "--strict", exit_code=3)["gate_fails"]


def test_other_devices_caches_and_clocks_need_allow_different(cli):
    old = write_stored_result(cli, "old.json")
    device = read_stored_sample()["devices"][0] | {"name": "other"}
    for changes in ({"run_changes": {"devices": [device]}}, {"cache": "cold"}):
        new = write_stored_result(cli, "new.json", **changes)
        assert "--allow-different" in cli.expect_input_error("compare", old, new)
        cli.run("compare", old, new, "--allow-different")
    new = write_stored_result(cli, "new.json", clock="host")
    (case,) = cli.run_json("compare", old, new, exit_code=3)["cases"]
    assert (case["verdict"], case["cause"]) == ("not_compared", "on different clocks")
    cli.run("compare", old, new, "--allow-different")


def test_the_baseline_is_the_latest_result_of_a_history(cli):
    # The file names are in the reverse order of the dates.
    for day, factor in enumerate([20, 20, 20, 20, 1, 1], start=1):
        write_stored_result(cli, f"history/{9 - day}.json", factor, day)
    new = write_stored_result(cli, "history/new.json", 20, day=7)
    (case,) = cli.run_json("compare", "history", new, exit_code=3)["cases"]
    assert (case["verdict"], case["ratio"]) == ("slower", pytest.approx(20))


def test_three_noisy_samples_raise_no_false_alarm(cli):
    old = write_stored_result(cli, "old.json", samples_ns=[2900, 3000, 3100] * 10)
    new = write_stored_result(cli, "new.json", samples_ns=[8000, 9500, 30000])
    assert get_verdicts(cli.run_json("compare", old, new)) == ["inconclusive"]


def test_an_incomplete_side_fails_the_gate(cli):
    complete = write_stored_result(cli, "complete.json")
    incomplete = write_stored_result(cli, "incomplete.json", run_changes={"interrupted": True})
    assert "NEW is incomplete" in cli.run("compare", complete, incomplete, exit_code=3).stdout
    cli.write_file("more.json", json.dumps(read_stored_sample()))
    assert get_verdicts(cli.run_json("compare", complete, "more.json"))[1] == "new"
    case = cli.run_json("compare", incomplete, "more.json", exit_code=3)["cases"][1]
    assert (case["verdict"], case["cause"]) == ("not_compared", "absent from an incomplete OLD")


@pytest.mark.parametrize("option", ["--samples=1", "--max-time=0.0001"])
def test_a_run_stores_enough_samples_to_detect_a_slowdown(cli, option):
    old = run_and_store(cli, "old.json", make_scale_benchmark(), option)
    new = run_and_store(cli, "new.json", make_scale_benchmark(SLOW_ITERATION_COUNT), option)
    (case,) = json.loads((cli.directory / old).read_text())["cases"]
    assert len(case["samples_ns"] + case.get("extra_samples_ns", [])) >= 10
    assert get_verdicts(cli.run_json("compare", old, new, exit_code=3)) == ["slower"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"n": 4}, "with different work"), ({"factor": 3}, "with outputs that cannot be compared")],
)
def test_fingerprints_reveal_other_sizes_and_outputs(cli, changes, cause):
    old = run_and_store(cli, "old.json", make_scale_benchmark(expect=None), "--samples=1")
    new = run_and_store(
        cli, "new.json", make_scale_benchmark(expect=None, **changes), "--samples=1"
    )
    (case,) = cli.run_json("compare", old, new, exit_code=3)["cases"]
    assert (case["verdict"], case["cause"]) == ("not_compared", cause)


def test_results_without_times_are_not_compared(cli):
    result = run_and_store(cli, "result.json", make_scale_benchmark(), "--check-only")
    assert get_verdicts(cli.run_json("compare", result, result, exit_code=3)) == ["not_compared"]
