"""Read-backs, conditions and untimed setup."""

import pytest
from conftest import QUICK_OPTIONS, get_statuses

SOURCE = """
kernel void add(global int* y, int amount) { y[get_global_id(0)] += amount; }
kernel void halve(global int* y) { y[0] /= 2; }
kernel void square(global const int* x, global int* y) { y[get_global_id(0)] = x[get_global_id(0)] * x[get_global_id(0)]; }
kernel void negate(global const int* x, global int* y) { y[get_global_id(0)] = -x[get_global_id(0)]; }
kernel void no_op(global const int* x, global int* y) {}
kernel void racy_copy(global const int* x, global int* y) { y[0] = get_global_id(0); y[0] = x[0]; }
"""


@pytest.fixture(autouse=True)
def write_source(cli):
    cli.write_file("a.cl", SOURCE)


def launch(kernel, size, *args, condition=None):
    step = {"kernel": kernel, "global": size, "args": args}
    return step | ({"if": condition} if condition else {})


def make_benchmark(name, buffers, *steps, **overrides):
    buffers = {key: {"type": "int"} | buffer for key, buffer in buffers.items()}
    return {"name": name, "source": "a.cl", "buffers": buffers, "steps": steps, **overrides}


def make_setup_benchmark(name, setup_step=None, kernel="negate", expect=None, **overrides):
    """The setup squares x, and the step negates the squares."""
    buffers = {
        "x": {"count": 8, "init": {"uniform": [2, 1000]}},
        "squares": {"count": 8, "access": "read"},
        "y": {"count": 8, "expect": expect or {"formula": "-squares[i]"}},
    }
    setup = [setup_step or launch("square", 8, "x", "squares")]
    return make_benchmark(
        name, buffers, launch(kernel, 8, "squares", "y"), setup=setup, **overrides
    )


@pytest.mark.sanitize
def test_values_are_read_back_in_every_run(cli):
    buffers = {
        "n": {"init": [40]},
        "y": {"count": 8, "init": 0, "expect": [19, 19, 14, 14, 14, 4, 4, 4]},
    }
    body = [launch("halve", 1, "n"), launch("add", 8, "y", 1)]
    benchmark = make_benchmark(
        "halving",
        buffers,
        {"repeat": "2^40", "steps": [{"if": "n[0] > 2", "steps": body}]},  # n becomes 2
        launch("add", "y[7] + 1", "y", "5 * n[0]"),
        {"repeat": "n[0] + 3", "steps": [launch("add", "n[0]", "y", 1)]},
        launch("add", "n[0] - 2", "y", 100),
    )
    (case,) = cli.run_json("run", cli.write_suite(benchmark), *QUICK_OPTIONS)["cases"]
    assert case["status"] == "passed"
    launch_counts = {step["kernel"]: step["launches"] for step in case["steps"]}
    assert (launch_counts["halve"], launch_counts["add"]) == (4, 10)
    assert launch_counts["(read-back)"] > 4


def test_read_backs_that_must_not_pass(cli):
    y = {"y": {"init": [1], "expect": [1]}}
    unwritten, negative, skipped, copied = cli.check_benchmarks(
        make_benchmark("unwritten", y | {"n": {"count": 1}}, launch("add", "n[0]", "y", 0)),
        make_benchmark("negative", y, launch("add", "y[0] - 3", "y", 0)),
        make_benchmark("skipped", y, launch("add", 1, "y", 5, condition="y[0] > 1")),
        make_benchmark(
            "copied",
            {"x": {"init": [3]}, "y": {"expect": [3]}},
            {"copy": "x", "to": "y"},
            launch("no_op", 1, "x", "y"),
        ),
        exit_code=1,
    )
    assert get_statuses([unwritten, negative]) == ["wrong", "launch_error"]
    assert "n[0] is read back, but was never written" in unwritten["message"]
    assert negative["message"].startswith("with y[0] = 1: suite.json:")
    for case in (skipped, copied):
        assert case["status"] == "unchecked"
        assert "a kernel that does nothing would pass" in case["message"]


@pytest.mark.sanitize
def test_the_outcome_of_the_setup_is_the_initial_data(cli):
    reference = {"steps": [launch("negate", 8, "squares", "y")]}
    in_place = make_benchmark(
        "in_place",
        {"y": {"init": [1, 2], "expect": {"formula": "y[i] + 1"}}},
        launch("add", 2, "y", 1),
        setup=[launch("add", 2, "y", 10)],
    )
    suite = cli.write_suite(
        make_setup_benchmark("formula"),
        make_setup_benchmark("input", expect={"formula": "-x[i] * x[i]"}),
        make_setup_benchmark("reference", expect="reference", reference=reference),
        in_place,
    )
    cases = cli.run_json("run", suite, *QUICK_OPTIONS)["cases"]
    assert get_statuses(cases) == ["passed"] * 4
    assert [step["kernel"] for step in cases[0]["steps"]] == ["negate"]


def test_setups_that_must_not_pass(cli):
    precomputed, partial, outside = cli.check_benchmarks(
        make_setup_benchmark("precomputed", kernel="no_op")
        | {"setup": [launch("square", 8, "x", "squares"), launch("negate", 8, "squares", "y")]},
        make_setup_benchmark("partial", launch("square", 7, "x", "squares")),
        make_setup_benchmark("outside", launch("square", 9, "x", "squares")),
        exit_code=1,
    )
    assert get_statuses([precomputed, partial, outside]) == ["unchecked", "wrong", "wrong"]
    assert partial["message"].startswith("in the setup: squares[7] was never written")
    assert outside["message"].startswith("in the setup: 1 write outside 'squares'")


def test_compare_finds_outputs_that_a_changed_setup_causes(cli):
    old = cli.write_suite(make_setup_benchmark("case"), name="old.json")
    new = cli.write_suite(make_setup_benchmark("case", launch("negate", 8, "x", "squares")))
    process = cli.run("compare", old, new, "--cache=hot", "--max-time=0.1", exit_code=1)
    assert "of 'y' differ" in process.stdout


def test_the_sanitizer_runs_the_setup_and_conditional_steps(cli):
    buffers = {"x": {"init": [3]}, "t": {"init": [0]}, "y": {"expect": [-3]}}
    race = launch("racy_copy", 2, "x", "t", condition="x[0] > 0") | {"local": 1}
    negate = launch("negate", 1, "x", "y")
    in_setup, in_steps, large = cli.check_benchmarks(
        make_benchmark("in_setup", buffers, negate, setup=[race]),
        make_benchmark("in_steps", buffers, race, negate),
        make_benchmark("large", buffers | {"t": {"count": "2^20", "init": 0}}, race, negate),
        options=["--sanitize"],
        exit_code=1,
    )
    assert get_statuses([in_setup, in_steps, large]) == ["wrong", "wrong", "unchecked"]
    assert "data race" in in_setup["message"]
    assert "not sanitized" in large["message"]
