"""The command `tune`, --tuned and exec --tune."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import CLBENCH, get_statuses
from test_faults import wait_until

# The kernel's time is proportional to its iteration count. Each defect makes it the fastest;
# defect 5 is right only for the inputs of the first seed.
VARIANT_SOURCE = """
kernel void variant(global const uint* x, global volatile uint* y, uint iteration_count) {
#if DEFECT == 1
#error DEFECT 1 does not build
#elif DEFECT == 2
  y[1L << 40] = 1;
#elif DEFECT == 3
  while (y[1] != 12345) {}
#endif
  uint state = x[0];
  for (uint k = 0; DEFECT == 0 && k < iteration_count; ++k) state = (state ^ state >> 7) * 31 + 1;
  y[1] = state;
  y[1] = x[0];
  y[0] = DEFECT == 4 ? 0 : DEFECT == 5 ? FIRST_INPUT : x[0];
}
"""
COUNT_SOURCE = """
kernel void count(global const uint* x, global volatile uint* y, uint n) {
  for (uint k = 0; k < n; ++k) y[0] = k;
  y[0] = x[0];
}
"""


def write_count_suite(cli, counts, is_checked=True):
    cli.write_file("count.cl", COUNT_SOURCE)
    return cli.write_suite(
        {
            "source": "count.cl",
            "tune": {"COUNT": counts},
            "buffers": {
                "x": {"type": "uint", "count": 1, "init": 7},
                "y": {"type": "uint", "count": 1} | ({"expect": [7]} if is_checked else {}),
            },
            "steps": [{"kernel": "count", "global": 1, "local": 1, "args": ["x", "y", "COUNT"]}],
        },
        settings={"cache": "hot"},
    )


def get_values(cases, name="COUNT"):
    return [case["params"][name] for case in cases]


@pytest.mark.usefixtures("force_cpu_device")
def test_no_defective_variant_wins(cli):
    benchmark = {
        "source": "variant.cl",
        "tune": {"DEFECT": [0, 1, 2, 3, 4, 5], "COUNT": [300000, 3000000]},
        "where": "DEFECT == 0 || COUNT == 300000",
        "buffers": {
            "x": {"type": "uint", "count": 2, "init": {"uniform": [1, 1000000]}, "save": "x.txt"},
            "y": {"type": "uint", "count": 2, "init": 0, "expect": {"formula": "x[0]"}},
        },
        "steps": [{"kernel": "variant", "global": 1, "local": 1, "args": ["x", "y", "COUNT"]}],
    }
    cli.write_file("variant.cl", VARIANT_SOURCE)
    cli.write_suite(benchmark | {"defines": {"FIRST_INPUT": 0}})
    cli.run("run", "suite.json", "--check-only")
    first_input = int(Path("x.txt").read_text().split()[0])
    cli.write_suite(benchmark | {"defines": {"FIRST_INPUT": first_input}})

    start_time = time.monotonic()
    result = cli.run_json("tune", "suite.json", "--strategy=exhaustive", "--cache=hot")
    assert time.monotonic() - start_time < 55, "the hang took the whole default timeout"
    failures = ["build_error", "crashed", "timeout", "wrong", "wrong"]
    assert get_statuses(result["cases"]) == ["passed", "passed", *failures]
    assert "with seed 2" in result["cases"][-1]["message"]
    (best,) = result["best"]
    assert best["params"] == {"DEFECT": 0, "COUNT": 300000}
    assert "DEFECT=0" in best["build_options"]
    assert best["ties"] == []


def test_a_search_resumes_and_its_winner_runs(cli):
    suite = write_count_suite(cli, [3000000, 1000000, 1000])
    arguments = "tune", suite, "--strategy=exhaustive", "-o", "tuned.json"
    first_cases = cli.run_json(*arguments, "--budget=2")["cases"]
    assert "settings differ" in cli.expect_input_error(*arguments, "--resume", "--seed=5")
    assert "selection" in cli.expect_input_error(*arguments, "--resume", "--set=COUNT=1,2,3")
    cases = cli.run_json(*arguments, "--resume")["cases"]
    assert get_values(cases) == [3000000, 1000000, 1000]
    assert [case["samples_ns"] for case in cases[:2]] == [c["samples_ns"] for c in first_cases]
    cli.run("report", "tuned.json")

    assert get_values(cli.run_json("run", suite, "--check-only")["cases"]) == [3000000]
    tuned_run = cli.run_json("run", suite, "--check-only", "--tuned=tuned.json", "-o", "run.json")
    assert get_values(tuned_run["cases"]) == [1000]
    (compared,) = cli.run_json(
        "compare", suite, suite, "--tuned=tuned.json", "--threshold=300", "--max-time=0.1"
    )["cases"]
    assert compared["new_ns"] < cases[1]["time_ns"]["min"]
    assert "has no winner" in cli.expect_input_error("run", suite, "--tuned=run.json")


def test_a_signal_to_the_process_group_gives_the_best_so_far(cli):
    suite = write_count_suite(cli, [1000, *range(1000000, 1001000)])
    journal_path = Path("tuned.json.journal")
    command = [CLBENCH, "tune", suite, "--strategy=exhaustive", "-o", "tuned.json"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        try:
            wait_until(lambda: journal_path.exists() and journal_path.read_text().count("\n") > 2)
            os.killpg(process.pid, signal.SIGTERM)
            assert b"with COUNT=1000\n" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 128 + signal.SIGTERM
    result = json.loads(Path("tuned.json").read_text())
    assert result["interrupted"]
    assert get_values(result["best"]) == [1000]

    resumed = cli.run_json(*command[1:], "--resume", "--time-limit=0.001")
    assert len(resumed["cases"]) == len(result["cases"]) + 1
    assert "time limit" in resumed["notes"][0]
    assert not journal_path.exists()


def test_an_unchecked_configuration_does_not_win(cli):
    suite = write_count_suite(cli, [1000, 1000000], is_checked=False)
    result = cli.run_json("tune", suite, exit_code=1)
    assert "best" not in result
    assert get_statuses(result["cases"]) == ["unchecked"]


def test_exec_tunes_without_a_suite(cli):
    cli.write_file("count.cl", COUNT_SOURCE)
    result = cli.run_json(
        *("exec", "count.cl", "--global=1", "--local=1", "--arg=x=[7]", "--arg=y=out:1"),
        *("--arg=n=COUNT", "--expect=y=7", "--cache=hot"),
        *("--tune=COUNT=1000000,1000,1", "--where=COUNT>1"),
    )
    assert sorted(get_values(result["cases"])) == [1000, 1000000]
    assert get_values(result["best"]) == [1000]


def test_a_replay_needs_no_device(cli):
    cli.write_file("space.csv", "A,B,time_ms\n1,1,3\n1,2,\n2,1,0.5\n")
    result = cli.run_json("tune", "--replay=space.csv", env={"OCL_ICD_VENDORS": "none"})
    assert sorted(get_statuses(result["cases"])) == ["launch_error", "passed", "passed"]
    (best,) = result["best"]
    assert (best["params"], best["time_ns"]) == ({"A": 2, "B": 1}, 500000)
    cli.write_file("failed.csv", "A,time_ms\n1,\n")
    cli.run("tune", "--replay=failed.csv", exit_code=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tune", "either a SUITE or --replay"),
        ("tune scan", 'no benchmark has "tune"'),
        ("tune suite.json --budget 0", "--budget"),
        ("tune suite.json --strategy best", "not auto, random or exhaustive"),
        ("tune suite.json --check-only", "needs times"),
        ("tune suite.json --resume", "needs the -o"),
        ("exec count.cl --budget 5", "need --tune"),
    ],
)
def test_an_invalid_tune_command(cli, arguments, message):
    write_count_suite(cli, [1])
    assert message in cli.expect_input_error(*arguments.split())
