"""How `report` merges shards and repeated runs."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import KERNEL_SOURCE, QUICK_OPTIONS, get_statuses, make_doubling_benchmark
from gate_helpers import GATE_KERNEL_SOURCE, SLOW_ITERATION_COUNT, make_scale_benchmark


def run_shard(cli, index, *options):
    """Checks shard `index` of 2 of a suite, and returns the path of its result."""
    suite = cli.write_suite(make_doubling_benchmark("n", params={"n": [8, 16, 32]}))
    cli.run("run", suite, "--check-only", f"--shard={index}/2", *options, f"-o{index}.json")
    return f"{index}.json"


def update_result(name, **changes):
    Path(name).write_text(json.dumps(json.loads(Path(name).read_text()) | changes))


@pytest.mark.sanitize
def test_shards_merge_in_suite_order(cli):
    suite = cli.write_suite(make_doubling_benchmark("n", params={"n": [8, 16, 32, 64, 128]}))
    for shard in (1, 2, 3):
        cli.run("run", suite, *QUICK_OPTIONS, f"--shard={shard}/3", f"-o{shard}.json")
    merged = cli.run_json("report", "3.json", "1.json", "2.json", "-o", "all.html")
    ids = cli.run("run", suite, "--dry-run").stdout.split()
    assert [case["id"] for case in merged["cases"]] == ids
    assert "notes" not in merged
    assert "Rate against size" in Path("all.html").read_text()
    problems = cli.run("report", "1.json", "3.json", "3.json", exit_code=1).stderr
    assert "missing shards: 2/3" in problems
    assert "2 duplicate" in problems


def test_a_single_surviving_shard_is_incomplete(cli):
    process = cli.run("report", run_shard(cli, 1), "--format=junit", "-oall.json", exit_code=1)
    assert "missing shards: 2/2" in process.stderr
    assert ElementTree.fromstring(process.stdout).find(".//error").get("type") == "incomplete"
    assert cli.run_json("report", "all.json", exit_code=1)["interrupted"]


def test_an_interrupted_shard_fails_until_it_is_repeated(cli):
    shards = run_shard(cli, 1), run_shard(cli, 2)
    update_result("2.json", interrupted=True)
    assert "2.json is incomplete" in cli.run("report", *shards, exit_code=1).stderr
    Path("2.json").rename("0-interrupted.json")
    assert (
        len(cli.run_json("report", "0-interrupted.json", "1.json", run_shard(cli, 2))["cases"]) == 3
    )


@pytest.mark.parametrize(
    ("difference", "message"),
    [("source", "k.cl"), ("settings", "settings"), ("run id", "--run-id"), ("date", "7 days")],
)
def test_shards_of_different_runs_do_not_merge(cli, difference, message):
    first = run_shard(cli, 1)
    if difference == "source":
        cli.write_file("k.cl", KERNEL_SOURCE + "// changed\n")
    if difference == "date":
        update_result(first, started="2020-01-01T00:00:00Z")
    options = {"settings": ["--seed=2"], "run id": ["--run-id=2"]}.get(difference, [])
    problems = cli.run("report", first, run_shard(cli, 2, *options), exit_code=1).stderr
    assert "not shards of one run" in problems
    assert message in problems


def test_shards_with_one_run_id_merge_whatever_their_dates(cli):
    shards = [run_shard(cli, index, "--run-id=nightly") for index in (1, 2)]
    update_result(shards[0], started="2020-01-01T00:00:00Z")
    assert get_statuses(cli.run_json("report", *shards)["cases"]) == ["passed"] * 3


def test_an_unreadable_result_fails_the_report(cli):
    shards = run_shard(cli, 1), run_shard(cli, 2)
    cli.write_file("truncated.json", Path(shards[0]).read_text()[:50])
    for paths in ([*shards, "truncated.json"], ["."]):
        process = cli.run("report", *paths, exit_code=1)
        assert "truncated.json" in process.stderr
        assert "3 passed" in process.stdout
    assert "truncated.json" in cli.expect_input_error("report", "truncated.json")


def test_a_later_duplicate_hides_a_failure_only_if_it_is_the_fix(cli):
    wrong = cli.write_suite(make_doubling_benchmark(source="edited.cl"), name="wrong.json")
    cli.write_file("edited.cl", KERNEL_SOURCE.replace("= 2 * x", "= 3 * x"))
    cli.run("run", wrong, "--check-only", "-o1.json", exit_code=1)
    cli.run("run", cli.write_suite(make_doubling_benchmark()), "--check-only", "-o2.json")
    merged = cli.run_json("report", "1.json", "2.json", exit_code=1)
    assert get_statuses(merged["cases"]) == ["wrong"]
    cli.write_file("edited.cl", KERNEL_SOURCE)
    cli.run("run", wrong, "--check-only", "-o3.json")
    assert get_statuses(cli.run_json("report", "1.json", "3.json")["cases"]) == ["passed"]


@pytest.mark.parametrize("counts", [[1, SLOW_ITERATION_COUNT], [SLOW_ITERATION_COUNT, 1]])
def test_the_best_case_is_ranked_across_shards(cli, counts):
    cli.write_file("gate.cl", GATE_KERNEL_SOURCE)
    suite = cli.write_suite(make_scale_benchmark("count", params={"count": counts}))
    for shard in (1, 2):
        options = "--samples=9", "--cache=hot", "--best=count", f"--shard={shard}/2"
        cli.run("run", suite, *options, f"-o{shard}.json")
    (best,) = cli.run_json("report", "1.json", "2.json")["best"]
    assert (best["winner"], best["ties"]) == ("scale/count=1", [])
