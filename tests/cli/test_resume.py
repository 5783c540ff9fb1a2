"""The journal of a run, and --resume."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import CLBENCH, KERNEL_SOURCE, get_statuses, make_doubling_benchmark
from test_faults import make_fault_environment, make_trace_environment, wait_until

RUN_ARGUMENTS = ("run", "suite.json", "--check-only", "-o", "results/r.json")
RESULT_PATH = Path("results/r.json")
JOURNAL_PATH = Path("results/r.json.journal")


@pytest.fixture
def start_hanging_run(cli):
    """Returns a function that starts a run of three cases, and waits until the third one hangs."""
    cli.write_suite(make_doubling_benchmark("n", params={"n": [8, 16, 77]}))
    RESULT_PATH.parent.mkdir()
    processes = []

    def start_run(*options):
        trace_path = cli.write_file("hanging.trace", "")
        environment = make_trace_environment(trace_path) | make_fault_environment("size_77_hangs")
        process = subprocess.Popen(
            [CLBENCH, *RUN_ARGUMENTS, *options],
            stdout=subprocess.DEVNULL,
            env=os.environ | environment,
        )
        processes.append(process)
        wait_until(lambda: "double_values 77" in trace_path.read_text())
        return process

    yield start_run
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def killed_run(start_hanging_run):
    process = start_hanging_run()
    process.kill()
    process.wait()


def resume_and_get_launched_sizes(cli):
    """Resumes the run, checks its result, and returns the global sizes that it launched."""
    trace_path = cli.write_file("resumed.trace", "")
    cli.run(*RUN_ARGUMENTS, "--resume", env=make_trace_environment(trace_path))
    result = json.loads(RESULT_PATH.read_text())
    assert [case["params"]["n"] for case in result["cases"]] == [8, 16, 77]
    assert get_statuses(result["cases"]) == ["passed"] * 3
    assert "interrupted" not in result
    assert not JOURNAL_PATH.exists()
    launches = [line.split() for line in trace_path.read_text().splitlines()]
    return {int(size) for kernel, size in launches if kernel == "double_values"}


@pytest.mark.sanitize
def test_sigkill_costs_one_case(cli, killed_run):
    for path in (JOURNAL_PATH, JOURNAL_PATH.parent):
        report = cli.run_json("report", path, exit_code=1)
        assert report["interrupted"]
        assert get_statuses(report["cases"]) == ["passed"] * 2
    assert resume_and_get_launched_sizes(cli) == {77}


def test_a_torn_last_line_is_run_again(cli, killed_run):
    JOURNAL_PATH.write_bytes(JOURNAL_PATH.read_bytes()[:-20])
    assert len(cli.run_json("report", JOURNAL_PATH, exit_code=1)["cases"]) == 1
    assert resume_and_get_launched_sizes(cli) == {16, 77}


def test_a_damaged_line_is_an_error(cli, killed_run):
    header, _, second_case = JOURNAL_PATH.read_text().splitlines(keepends=True)
    JOURNAL_PATH.write_text(header + "{damaged\n" + second_case)
    assert f"{JOURNAL_PATH}:2" in cli.expect_input_error(*RUN_ARGUMENTS, "--resume")


def test_a_run_that_was_interrupted_twice_ends_complete(cli, start_hanging_run):
    for _ in range(2):
        process = start_hanging_run("--resume")
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 128 + signal.SIGTERM
    assert resume_and_get_launched_sizes(cli) == {77}
    assert get_statuses(cli.run_json("report", RESULT_PATH.parent)["cases"]) == ["passed"] * 3


def test_another_run_is_not_resumed(cli, killed_run):
    journal = JOURNAL_PATH.read_bytes()
    arguments = (*RUN_ARGUMENTS, "--resume")
    assert "settings" in cli.expect_input_error(*arguments, "--seed=2")
    assert "selection" in cli.expect_input_error(*arguments, "--filter=n=8")
    other_device = make_fault_environment("device_name_varies")
    assert "device" in cli.expect_input_error(*arguments, env=other_device)
    cli.write_file("k.cl", KERNEL_SOURCE + "// changed\n")
    assert "k.cl" in cli.expect_input_error(*arguments)
    assert JOURNAL_PATH.read_bytes() == journal


def test_a_fresh_run_keeps_the_earlier_journal(cli, killed_run):
    journal = JOURNAL_PATH.read_bytes()
    assert "--resume" in cli.run(*RUN_ARGUMENTS).stderr
    assert Path(f"{JOURNAL_PATH}.old").read_bytes() == journal


def test_two_runs_cannot_share_a_journal(cli, start_hanging_run):
    start_hanging_run()
    assert "another clbench" in cli.expect_input_error(*RUN_ARGUMENTS, "--resume")


def test_resume_needs_an_output_but_no_journal(cli):
    suite = cli.write_suite(make_doubling_benchmark())
    assert "-o" in cli.expect_input_error("run", suite, "--resume")
    process = cli.run("run", suite, "--check-only", "--resume", "-o", "r.json")
    assert "starts from its first case" in process.stderr
    assert not Path("r.json.journal").exists()
