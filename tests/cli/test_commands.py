"""The commands, their options and their exit codes."""

import os
import pty
import re
import shutil
import subprocess

import numpy as np
import pytest
from conftest import (
    CLBENCH,
    QUICK_OPTIONS,
    REPOSITORY_ROOT,
    get_statuses,
    make_doubling_benchmark,
    make_workload_benchmark,
)

SAXPY_COMMAND = [
    "exec",
    "k.cl",
    "--kernel=saxpy",
    "--global",
    "2^6",
    "--arg",
    "a=2",
    "--arg",
    "n=2^6",
]


def test_device_listing_and_selection(cli):
    (device,) = cli.run_json("devices", "--device=cpu")["devices"]
    assert device["class"] == "cpu"
    assert device["name"] in cli.run("devices").stdout
    for choice in (device["index"], device["name"][2:9].upper(), "all"):
        assert (
            device
            in cli.run_json(
                "run",
                cli.write_suite(make_doubling_benchmark()),
                "--check-only",
                "--device",
                choice,
            )["devices"]
        )
    assert "no device matches" in cli.run("run", "scan", "--device=abacus", exit_code=4).stderr


def test_build_shows_signatures_and_writes_a_binary(cli):
    assert (
        "saxpy(float a, global const float* x, global float* y, uint n)"
        in cli.run("build", "k.cl", "--binary=k.bin").stdout
    )
    assert os.path.getsize("k.bin") > 0
    cli.write_file("a.cl", "\nkernel void k(global int* y) { *y = VALUE; }")
    assert (
        cli.run_json("build", "a.cl", "-DVALUE=1", "--options", "-cl-mad-enable")["builds"][0][
            "kernels"
        ][0]["name"]
        == "k"
    )
    assert "a.cl:2" in cli.run("build", "a.cl", exit_code=1).stderr
    assert "overwrite" in cli.expect_input_error("build", "a.cl", "--binary=a.cl")


def test_set_filter_and_dry_run(cli):
    process = cli.run("run", "mission", "--dry-run", "--set", "n=2^4,min(5,9)", "--filter=add")
    assert process.stdout.split() == [f"elementwise/n={n}/op=add/type=float" for n in (16, 5)]


def test_the_command_line_overrides_suite_settings(cli):
    suite = cli.write_suite(
        make_doubling_benchmark(settings={"samples": 4}), settings={"samples": 9, "cache": "hot"}
    )
    for options, count in (([], 4), (["--samples=2"], 2)):
        (case,) = cli.run_json("run", suite, *options)["cases"]
        assert (len(case["samples_ns"]), case["cache"]) == (count, "hot")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("runn", "did you mean 'run'"),
        ("run mision", "did you mean 'mission'"),
        ("run scan --set nn=1", "did you mean 'n'"),
        ("run scan --set n=0", "for n"),
        ("run scan --set n=2.5", "2.5"),
        ("run elementwise --set op=xor", "float has no op 'xor'"),
        ("run scan --filter (", "regular expression"),
        ("run scan --filter sort", "matches no case"),
        ("run scan --samples -1", "--samples"),
        ("run scan --shard 3/2", "--shard"),
        ("run scan --best tile", "--best"),
        ("run scan -o a.txt", "unknown file extension"),
        ("run scan -o nowhere/a.json", "directory does not exist"),
        ("run scan -o a.json -o ./a.json", "both"),
        ("run scan --frobnicate", "--frobnicate"),
    ],
)
def test_an_invalid_command_line(cli, arguments, message):
    assert message in cli.expect_input_error(*arguments.split())


@pytest.mark.sanitize
def test_exec_checks_saves_and_prints_its_suite(cli):
    x = np.arange(64, dtype=np.float32)
    np.save("x.npy", x)
    arguments = [
        *SAXPY_COMMAND,
        "--arg",
        "x=x.npy",
        "--arg",
        "y=zeros:n",
        "--expect",
        "y=a*x[i]+y[i]",
        "--save",
        "y=y.npy",
        *QUICK_OPTIONS,
    ]
    cli.write_file("printed.json", cli.run(*arguments, "--print-suite").stdout)
    assert not os.path.exists("y.npy")
    for command in (arguments, ["run", "printed.json"]):
        (case,) = cli.run_json(*command)["cases"]
        assert (case["id"], case["status"], len(case["samples_ns"])) == ("saxpy", "passed", 3)
        assert np.array_equal(np.load("y.npy"), 2 * x)
    mismatching_arguments = [
        *SAXPY_COMMAND,
        "--arg",
        "x=x.npy",
        "--arg",
        "y=uniform:64",
        "--expect",
        "y=y.npy",
    ]
    assert get_statuses(cli.run_json(*mismatching_arguments, exit_code=1)["cases"]) == ["wrong"]


def test_exec_suggests_the_missing_arguments(cli):
    message = cli.expect_input_error(*SAXPY_COMMAND)
    assert "saxpy(float a, global const float* x" in message
    assert "--arg n=2^6 --arg x=signed:COUNT --arg y=signed:COUNT" in message
    assert "--kernel" in cli.expect_input_error("exec", "k.cl")


def test_exec_rejects_an_unused_sweep_parameter(cli):
    arguments = [*SAXPY_COMMAND, "--arg=x=zeros:n", "--arg=y=zeros:n", "--set=WG=8,16", "--dry-run"]
    assert cli.run(*arguments, "--local=WG").stdout.split() == ["saxpy/WG=8", "saxpy/WG=16"]
    assert "nothing uses it" in cli.expect_input_error(*arguments)


def run_on_terminal(cli, env):
    master_fd, slave_fd = pty.openpty()
    cli.run(
        "run",
        cli.write_suite(make_doubling_benchmark()),
        "--check-only",
        stdout=slave_fd,
        stderr=slave_fd,
        env={"TERM": "xterm"} | env,
    )
    return os.read(master_fd, 9999).decode()


def test_color_and_progress_appear_only_on_a_terminal(cli):
    assert "\x1b[32mpassed" in run_on_terminal(cli, {"NO_COLOR": ""})
    uncolored_output = run_on_terminal(cli, {"NO_COLOR": "1"})
    assert "[1/1] double_values" in uncolored_output
    assert not re.search(r"\x1b\[\d+m", uncolored_output)
    piped = cli.run("run", "suite.json", "--check-only")
    assert "\x1b" not in piped.stdout + piped.stderr


def test_help_has_examples_and_completion_has_options(cli):
    assert re.fullmatch(r"clbench \d+\.\d+\.\d+\n", cli.run("--version").stdout)
    for command in ["devices", "list", "build", "run", "exec", "compare", "report"]:
        assert f"Examples:\n  clbench {command}" in cli.run(command, "--help").stdout
    completion_request = (
        '; COMP_WORDS=(clbench compare --thr); COMP_CWORD=2; _clbench; echo "${COMPREPLY[@]}"'
    )
    assert (
        subprocess.check_output(
            ["bash", "-c", cli.run("--bash-completion").stdout.strip() + completion_request]
        )
        == b"--threshold\n"
    )


def test_the_tutorial_runs_as_written(cli):
    blocks = re.findall(
        r"```sh\n(.*?)```", (REPOSITORY_ROOT / "docs/tutorial.md").read_text(), re.DOTALL
    )
    env = os.environ | {"PATH": f"{os.path.dirname(CLBENCH)}:{os.environ['PATH']}"}
    outputs = "".join(
        subprocess.check_output(["bash", "-ec", block], env=env, text=True) for block in blocks
    )
    assert "1 passed" in outputs
    assert "1 wrong" in outputs
    assert os.path.exists("report.html")


def test_a_size_over_the_device_limit_is_skipped_with_the_reason(cli):
    (case,) = cli.check_benchmarks(make_workload_benchmark("radix_sort", n="2^40"), exit_code=4)
    assert "4.00 TiB" in case["message"]


def test_the_man_page_covers_every_option_and_environment_variable(cli):
    roff = cli.run("--man-page").stdout
    sections = dict(re.findall(r"^\.S[HS] (.*)\n((?:(?!\.S[HS] ).*\n)*)", roff, re.MULTILINE))
    for command in ["devices", "list", "build", "run", "exec", "compare", "report"]:
        help_text = cli.run(command, "--help").stdout
        flags = re.findall(
            r"^ +(?:-\w, ?)?(--[\w-]+)", help_text.split("Examples:")[0], re.MULTILINE
        )
        assert "--format" in flags
        for flag in flags:
            assert r"\fB" + flag.replace("-", r"\-") + r"\fR" in sections[f"clbench {command}"]
        assert f"  clbench {command}" in sections["EXAMPLES"]
    assert re.findall(r"\\fB(\d)\\fR", sections["EXIT STATUS"]) == list("01234")
    variables = re.findall(r"\\fB(\w+)\\fR", sections["ENVIRONMENT"])
    assert "CLBENCH_DEVICE" in variables
    manual = (REPOSITORY_ROOT / "docs/commands.md").read_text()
    assert [name for name in variables if f"| `{name}` |" not in manual] == []


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_the_man_page_renders_without_warnings(cli):
    rendered = subprocess.run(
        ["groff", "-man", "-ww", "-Tutf8", "-P-cbou"],
        input=cli.run("--man-page").stdout,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert rendered.stderr == ""
    assert "--arg y=uniform:2^20 \\\n" in rendered.stdout
    assert "--expect 'y=2*x[i]+y[i]'" in rendered.stdout
