"""The live gate. Its error rates are measured by scripts/gate_rates.py, not here."""

import pytest
from conftest import make_doubling_benchmark, make_single_item_benchmark
from gate_helpers import (
    FAST_ITERATION_COUNT,
    GATE_KERNEL_SOURCE,
    GATE_OPTIONS,
    SLOW_ITERATION_COUNT,
    get_verdicts,
    make_scale_benchmark,
)


@pytest.fixture
def compare(cli):
    """Returns a function that compares two lists of benchmarks, and returns the JSON report."""
    cli.write_file("gate.cl", GATE_KERNEL_SOURCE)

    def compare_benchmarks(old, new, *options, exit_code=0):
        suites = cli.write_suite(*old, name="old.json"), cli.write_suite(*new, name="new.json")
        return cli.run_json("compare", *suites, *GATE_OPTIONS, *options, exit_code=exit_code)

    return compare_benchmarks


@pytest.mark.parametrize(
    ("old_count", "new_count", "verdict", "exit_code"),
    [
        (SLOW_ITERATION_COUNT, SLOW_ITERATION_COUNT, "same", 0),
        (FAST_ITERATION_COUNT, SLOW_ITERATION_COUNT, "slower", 3),
        (SLOW_ITERATION_COUNT, FAST_ITERATION_COUNT, "faster", 0),
    ],
)
def test_live_verdicts(compare, old_count, new_count, verdict, exit_code):
    old, new = make_scale_benchmark(old_count), make_scale_benchmark(new_count)
    comparison = compare([old], [new], exit_code=exit_code)
    assert get_verdicts(comparison) == [verdict]
    assert comparison["gate_fails"] == (exit_code != 0)


@pytest.mark.parametrize("settings", [{"samples": 1}, {"samples": 10}, {"max_time": 0.001}])
def test_sampling_settings_do_not_hide_a_slowdown(compare, settings):
    old = make_scale_benchmark(settings=settings)
    new = make_scale_benchmark(SLOW_ITERATION_COUNT, settings=settings)
    assert get_verdicts(compare([old], [new], exit_code=3)) == ["slower"]


def test_the_slower_kernel_of_a_pipeline_is_named(compare):
    old, new = make_scale_benchmark(), make_scale_benchmark(SLOW_ITERATION_COUNT)
    for benchmark in (old, new):
        benchmark["steps"].insert(0, {"kernel": "copy", "global": 8, "args": ["x", "y"]})
    (case,) = compare([old], [new], exit_code=3)["cases"]
    assert "kernel scale:" in case["message"]
    assert [step["kernel"] for step in case["steps"]] == ["copy", "scale"]


@pytest.mark.parametrize(
    "remaining",
    [[], [make_scale_benchmark(expect=None)], [make_scale_benchmark(requires="cl_none")]],
    ids=["removed", "unchecked", "skipped"],
)
def test_a_case_or_check_that_new_lacks_is_missing(compare, remaining):
    old = [make_doubling_benchmark(), make_scale_benchmark()]
    new = [make_doubling_benchmark(), *remaining]
    assert get_verdicts(compare(old, new, exit_code=3))[1] == "missing"
    case = compare(old, new, "--accept=^scale$")["cases"][1]
    assert (case["verdict"], case["accepted"]) == ("missing", True)


def test_moving_a_check_to_another_buffer_fails_the_gate(compare):
    moved = make_scale_benchmark(expect=None, kernel="scale_and_overwrite")
    moved["buffers"]["x"]["expect"] = 1
    assert get_verdicts(compare([make_scale_benchmark()], [moved], exit_code=3)) == ["missing"]


@pytest.mark.sanitize
def test_a_failure_is_attributed_to_its_own_side(compare, force_cpu_device):
    correct = make_scale_benchmark()
    wrong = make_scale_benchmark(factor=3)
    crashing = make_single_item_benchmark("store_at_index", 2**44, 1, name="scale")
    for broken in (wrong, crashing):
        assert get_verdicts(compare([correct], [broken], "--accept=.", exit_code=1)) == ["failed"]
    assert get_verdicts(compare([wrong], [correct])) == ["fixed"]
    assert get_verdicts(compare([crashing], [correct], exit_code=3)) == ["not_compared"]


def test_an_old_version_that_does_not_build_is_not_compared(cli, compare):
    cli.write_file("invalid.cl", "kernel void scale(")
    sides = [make_scale_benchmark(source="invalid.cl")], [make_scale_benchmark()]
    (case,) = compare(*sides, exit_code=3)["cases"]
    assert (case["verdict"], case["cause"]) == ("not_compared", "failed in OLD")
    table = cli.run("compare", "old.json", "new.json", exit_code=3).stdout
    assert "1 failed in OLD" in table
    assert "--accept" in table
    assert compare(*sides, "--accept=scale")["cases"][0]["accepted"]


def test_old_is_not_blamed_for_an_input_that_new_overwrites(compare):
    new = make_scale_benchmark(kernel="scale_and_overwrite")
    (case,) = compare([make_scale_benchmark()], [new], exit_code=1)["cases"]
    assert case["verdict"] == "failed"
    assert "'x'" in case["message"]


@pytest.mark.parametrize("difference", ["size", "work", "input"])
def test_different_work_is_not_compared(compare, difference):
    old = make_scale_benchmark(work={"items": 8})
    new = make_scale_benchmark(
        n=4 if difference == "size" else 8, work={"items": 4 if difference == "work" else 8}
    )
    if difference == "input":
        new["buffers"]["x"]["init"] = 5
    (case,) = compare([old], [new], exit_code=3)["cases"]
    assert (case["verdict"], case["cause"]) == ("not_compared", "with different work")
    compare([old], [new], "--accept=other", "--accept", "", "--accept=", exit_code=3)
    assert compare([old], [new], "--accept=other", "--accept=scale")["cases"][0]["accepted"]


def test_outputs_without_expect_are_compared(compare):
    old = make_scale_benchmark(expect=None)
    assert get_verdicts(compare([old], [old])) == ["same"]
    empty = make_scale_benchmark(expect=None, kernel="empty")
    assert get_verdicts(compare([old], [empty], exit_code=1)) == ["failed"]


@pytest.mark.parametrize("addition", ["none", "buffer", "sample"])
def test_changing_a_kernel_and_its_expected_values_alike_fails(compare, addition):
    new = make_scale_benchmark(factor=3, expect="3*x[i]")
    if addition == "buffer":
        new["buffers"]["unused"] = {"type": "uint", "count": 1, "init": 0}
    if addition == "sample":
        new["buffers"]["y"]["expect"]["sample"] = 4
    (case,) = compare([make_scale_benchmark()], [new], exit_code=1)["cases"]
    assert "NEW disagrees with OLD" in case["message"]


@pytest.mark.parametrize("extension", ["txt", "raw"])
def test_changing_a_kernel_and_its_reference_alike_fails(cli, compare, extension):
    old, new = (
        make_single_item_benchmark("store_at_index", 0, value, expect="reference")
        for value in (1, 2)
    )
    for directory, side in (("old", old), ("new", new)):
        side["buffers"]["y"]["init"] = {
            "file": str(cli.write_file(f"{directory}/y.{extension}", "123 456 "))
        }
        side["reference"] = {"steps": side["steps"]}
    assert get_verdicts(compare([old], [new], exit_code=1)) == ["failed"]


def test_a_scratch_buffer_is_not_compared(compare):
    old, new = make_scale_benchmark(), make_scale_benchmark()
    for factor, benchmark in enumerate((old, new)):
        benchmark["buffers"]["temporary"] = {"type": "uint", "count": 8}
        benchmark["steps"].append(
            {"kernel": "scale", "global": 8, "args": ["x", "temporary", 1, factor]}
        )
    assert "'temporary'" in compare([old], [new], exit_code=1)["cases"][0]["message"]
    new["buffers"]["temporary"]["scratch"] = True
    (case,) = compare([old], [new], exit_code=3)["cases"]
    assert case["verdict"] == "not_compared"
    assert "not compared: 'temporary'" in case["message"]
    old["buffers"]["temporary"]["scratch"] = True
    assert compare([old], [new])["cases"][0]["verdict"] == "same"


def test_a_case_with_only_scratch_outputs_is_not_compared(compare):
    benchmark = make_scale_benchmark(expect=None)
    benchmark["buffers"]["y"]["scratch"] = True
    assert get_verdicts(compare([benchmark], [benchmark], exit_code=3)) == ["not_compared"]


def test_a_renamed_random_input_is_different_work(compare):
    new = make_scale_benchmark(expect="2*w[i]")
    new["buffers"]["w"] = new["buffers"].pop("x")
    new["steps"][0]["args"][0] = "w"
    (case,) = compare([make_scale_benchmark()], [new], exit_code=3)["cases"]
    assert (case["verdict"], case["cause"]) == ("not_compared", "with different work")


def test_accepted_outputs_do_not_excuse_a_slowdown(compare):
    old = make_scale_benchmark()
    changed = make_scale_benchmark(factor=3, expect="3*x[i]")
    assert compare([old], [changed], "--accept=scale")["cases"][0]["accepted"]
    slower = make_scale_benchmark(SLOW_ITERATION_COUNT, factor=3, expect="3*x[i]")
    assert get_verdicts(compare([old], [slower], "--accept=scale", exit_code=3)) == ["slower"]


def test_skipped_cases_pass_only_beside_a_compared_one(compare):
    skipped = make_scale_benchmark(name="skipped", requires="cl_none")
    assert get_verdicts(compare([skipped], [skipped], exit_code=4)) == ["skipped"]
    both = [make_scale_benchmark(), skipped]
    assert get_verdicts(compare(both, both)) == ["same", "skipped"]


def test_check_only_compares_no_times(compare):
    side = [make_scale_benchmark()]
    (case,) = compare(side, side, "--check-only", exit_code=3)["cases"]
    assert (case["verdict"], case["cause"]) == ("not_compared", "not timed")


def test_every_case_of_a_new_suite_is_checked(cli):
    correct = cli.write_suite(make_doubling_benchmark())
    assert get_verdicts(cli.run_json("compare", "/dev/null", correct, *GATE_OPTIONS)) == ["new"]
    wrong = cli.write_suite(make_doubling_benchmark(kernel="no_op"))
    assert get_verdicts(cli.run_json("compare", "/dev/null", wrong, exit_code=1)) == ["failed"]


def test_shared_kernel_files_are_pointed_out(compare):
    side = [make_scale_benchmark()]
    assert "same kernel files" in compare(side, side)["notes"][0]
