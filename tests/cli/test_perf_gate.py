"""scripts/perf-gate.sh, on temporary git repositories."""

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import CLBENCH, REPOSITORY_ROOT
from gate_helpers import GATE_KERNEL_SOURCE, GATE_OPTIONS, make_scale_benchmark

SLOW_KERNEL_SOURCE = GATE_KERNEL_SOURCE.replace("k < iteration_count", "k < 300 * iteration_count")


def run_git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.check_output(["git", *identity, *arguments], text=True).strip()


def commit_all(directory="."):
    """Commits the work tree in `directory`, and returns the short id of the commit."""
    run_git("-C", directory, "init", "-q")
    run_git("-C", directory, "add", "--all", "--no-warn-embedded-repo")
    run_git("-C", directory, "commit", "-qm", "Change the kernels")
    return run_git("-C", directory, "rev-parse", "--short", "HEAD")


def run_gate(*arguments, exit_code=0):
    process = subprocess.run(
        [REPOSITORY_ROOT / "scripts/perf-gate.sh", *arguments, *GATE_OPTIONS],
        env=os.environ | {"CLBENCH": CLBENCH},
        capture_output=True,
        text=True,
    )
    output = process.stdout + process.stderr
    assert process.returncode == exit_code, output
    assert ".base." not in output
    return output


@pytest.fixture
def repository(cli, monkeypatch):
    """Enters a repository whose one commit has bench/suite.json. `cli` then writes files there."""
    parent_directory = cli.directory
    cli.directory = parent_directory / "my repository"
    cli.write_file("bench/gate.cl", GATE_KERNEL_SOURCE)
    cli.write_suite(make_scale_benchmark(), name="bench/suite.json")
    monkeypatch.chdir(cli.directory)
    commit_all()
    yield cli
    assert not list(parent_directory.glob("*.base.*"))


def test_a_slowdown_is_reported_with_commit_ids(repository):
    assert "1 same" in run_gate("HEAD", "bench/suite.json")
    repository.write_file("bench/gate.cl", SLOW_KERNEL_SOURCE)
    output = run_gate("HEAD", "bench/suite.json", exit_code=3)
    commit = run_git("rev-parse", "--short", "HEAD")
    assert f"old: {commit}:bench/suite.json; new: {commit}-dirty:bench/suite.json" in output
    assert "**slower**" in Path("perf-gate.md").read_text()
    assert ElementTree.parse("perf-gate.xml").find(".//failure") is not None


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_moved_suite_is_compared_with_its_old_version(repository, is_committed):
    base_commit = run_git("rev-parse", "HEAD")
    Path("bench").rename("new directory")
    Path("new directory/suite.json").rename("new directory/kernels.json")
    repository.write_file("new directory/gate.cl", SLOW_KERNEL_SOURCE)
    if is_committed:
        commit_all()
    git_status = run_git("status", "--porcelain", "--", ":!perf-gate.*")
    assert "1 slower" in run_gate(base_commit, "new directory/kernels.json", exit_code=3)
    assert run_git("status", "--porcelain", "--", ":!perf-gate.*") == git_status


def test_an_unmatched_deleted_suite_needs_base_suite(repository):
    Path("bench/suite.json").unlink()
    repository.write_file("bench/gate.cl", SLOW_KERNEL_SOURCE)
    suite = repository.write_suite(
        make_scale_benchmark(), name="bench/other.json", description="A long text. " * 200
    )
    message = run_gate("HEAD", suite, exit_code=2)
    assert "bench/suite.json" in message
    assert "--base-suite" in message
    assert "1 slower" in run_gate("HEAD", suite, "--base-suite", "bench/suite.json", exit_code=3)
    assert "1 new" in run_gate("HEAD", suite, "--base-suite=/dev/null")
    assert "has no file" in run_gate("HEAD", suite, "--base-suite=suite.json", exit_code=2)


def test_a_new_suite_is_checked(repository):
    suite = repository.write_suite(make_scale_benchmark(), name="bench/new.json")
    assert "1 new" in run_gate("HEAD", suite)
    repository.write_suite(make_scale_benchmark(factor=3), name=suite)
    assert "1 failed" in run_gate("HEAD", suite, exit_code=1)


@pytest.mark.parametrize(
    "arguments",
    [
        ["no-such-ref", "bench/suite.json"],
        ["HEAD", "no-such-suite.json"],
        ["HEAD", "bench/suite.json", "--no-such-option"],
        ["HEAD", "bench/suite.json", "--dry-run"],
        ["HEAD", "../outside.json"],
    ],
)
def test_a_gate_that_compares_nothing_fails_and_leaves_no_stale_report(repository, arguments):
    repository.write_suite(make_scale_benchmark(), name="../outside.json")
    reports = [repository.write_file(f"perf-gate.{kind}", "passes") for kind in ("md", "xml")]
    run_gate(*arguments, exit_code=2)
    assert not any(report.exists() for report in reports)


def test_an_uncommitted_data_file_is_named_by_commit(repository):
    benchmark = make_scale_benchmark()
    benchmark["buffers"]["x"]["init"] = {"file": "x.txt"}
    repository.write_suite(benchmark, name="bench/suite.json")
    commit = commit_all()
    repository.write_file("bench/x.txt", "1 2 3 4 5 6 7 8")
    message = run_gate("HEAD", "bench/suite.json", exit_code=2)
    assert f"{commit}:bench/x.txt" in message
    assert "only committed files" in message


@pytest.mark.parametrize("route", ["absolute path", "link", "parent directory", "include"])
def test_an_old_side_that_reads_the_work_tree_is_not_compared(repository, route):
    kernel_path = Path("bench/gate.cl").resolve()
    Path("bench/link.cl").symlink_to(kernel_path)
    repository.write_file("bench/include.cl", f'#include "{kernel_path}"\n')
    source = {
        "absolute path": str(kernel_path),
        "link": "link.cl",
        "parent directory": "../../my repository/bench/gate.cl",
        "include": "include.cl",
    }[route]
    repository.write_suite(make_scale_benchmark(source=source), name="bench/suite.json")
    commit_all()
    repository.write_file("bench/gate.cl", SLOW_KERNEL_SOURCE)
    assert "from the work tree" in run_gate("HEAD", "bench/suite.json", exit_code=3)


def test_a_suite_that_links_out_of_the_base_commit_is_refused(repository):
    Path("bench/link.json").symlink_to(Path("bench/suite.json").resolve())
    commit_all()
    assert "leads out of the checkout" in run_gate("HEAD", "bench/link.json", exit_code=2)


def test_a_retargeted_directory_link_is_followed_in_each_version(repository):
    Path("current").symlink_to("bench")
    commit_all()
    repository.write_file("next/gate.cl", SLOW_KERNEL_SOURCE)
    repository.write_suite(make_scale_benchmark(), name="next/suite.json")
    Path("current").unlink()
    Path("current").symlink_to("next")
    assert "1 slower" in run_gate("HEAD", "current/suite.json", exit_code=3)


def test_a_submodule_is_compared_at_the_commit_that_the_base_records(repository):
    repository.write_file("library/gate.cl", GATE_KERNEL_SOURCE)
    suite = repository.write_suite(make_scale_benchmark(), name="library/suite.json")
    commit_all("library")
    commit_all()
    repository.write_file("library/gate.cl", SLOW_KERNEL_SOURCE)
    commit_all("library")
    assert "1 slower" in run_gate("HEAD", suite, exit_code=3)
    # As in a shallow clone, the submodule now lacks the commit that the base records.
    Path("library/.git").rename("../library.git")
    commit_all("library")
    assert "not fetched" in run_gate("HEAD", suite, exit_code=2)


def write_tuned_version(cli, iteration_count):
    benchmark = make_scale_benchmark("COUNT", tune={"COUNT": [iteration_count]})
    suite = cli.write_suite(benchmark, name="bench/suite.json")
    cli.run("tune", suite, "--cache=hot", "-o", "bench/tuned.json")


def test_each_version_runs_its_own_committed_winner(repository):
    write_tuned_version(repository, 1000)
    commit_all()
    write_tuned_version(repository, 300000)
    run_gate("HEAD", "bench/suite.json", "--tuned", "bench/tuned.json", exit_code=3)


def test_old_is_not_fixed_if_it_reads_the_new_kernel(repository):
    source = str(repository.directory / "bench/gate.cl")
    repository.write_suite(make_scale_benchmark(source=source), name="bench/suite.json")
    commit_all()
    repository.write_file("bench/gate.cl", SLOW_KERNEL_SOURCE.replace("= factor", "= 2 * factor"))
    benchmark = make_scale_benchmark(source=source, expect="4*x[i]")
    repository.write_suite(benchmark, name="bench/suite.json")
    assert "OLD reads" in run_gate("HEAD", "bench/suite.json", exit_code=3)
