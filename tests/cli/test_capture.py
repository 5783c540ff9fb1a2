"""The command `capture`."""

import json
import os
import resource
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import get_statuses

APPLICATION = [sys.executable, Path(__file__).parent / "applications/opencl_app.py"]


def capture_command(cli, command, *options, directory="out", **overrides):
    """Returns the kernels by name."""
    process = cli.run("capture", directory, "--format=json", *options, "--", *command, **overrides)
    return {kernel["name"]: kernel for kernel in json.loads(process.stdout)["kernels"]}


def capture_scenarios(cli, scenarios, *options, **overrides):
    return capture_command(cli, [*APPLICATION, *scenarios.split()], *options, **overrides)


def get_replay_statuses(kernels):
    return {name: get_statuses(kernel["replays"]) for name, kernel in kernels.items()}


def read_benchmarks():
    suite = json.loads(Path("out/suite.json").read_text())
    return {benchmark["name"]: benchmark for benchmark in suite["benchmarks"]}


def check_suite(cli):
    return get_statuses(cli.run_json("run", "out/suite.json", "--check-only")["cases"])


def test_the_gate_fails_on_a_slowdown_and_on_a_bug_in_a_captured_source(cli):
    process = cli.run("capture", "out", "--", *APPLICATION, "add", "mix")
    assert [line.split()[:2] for line in process.stdout.splitlines()[1:3]] == [
        ["mix_bits", "3"],
        ["add", "1"],
    ]
    assert "mixed" in process.stderr
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o700
    assert sorted(os.listdir("out")) == ["data", "src", "suite.json"]

    source = read_benchmarks()["mix_bits"]["source"]
    first_statement = "uint value = x[get_global_id(0)];"
    for name, addition, exit_code, verdict in [
        ("slow", "for (volatile uint k = 0; k < 40 * round_count; ++k) {}", 3, "slower"),
        ("bug", "value += get_global_id(0) == 77;", 1, "failed"),
    ]:
        shutil.copytree("out", name)
        path = Path(name, source)
        path.write_text(path.read_text().replace(first_statement, first_statement + addition))
        suites = "out/suite.json", f"{name}/suite.json"
        options = "--filter=mix_bits", "--cache=hot"
        comparison = cli.run_json("compare", *suites, *options, exit_code=exit_code)
        assert [case["verdict"] for case in comparison["cases"]] == [verdict]


@pytest.mark.sanitize
def test_every_kind_of_argument_is_captured_by_name(cli):
    kernels = capture_scenarios(cli, "arguments")
    assert list(get_replay_statuses(kernels).values()) == [["passed"]] * 3
    benchmarks = read_benchmarks()
    assert benchmarks["transform"]["steps"][0]["args"] == {
        "y": "y",
        "affine": {"struct": [{"uint": [3, 0x3F000000]}]},
        "pair": {"float2": [0.1, -0.0]},
        "tile": {"local": 16},
        "unused": None,
    }
    assert benchmarks["transform"]["defines"] == {"INCREMENT": "1"}
    values = np.load(Path("out", benchmarks["transform"]["buffers"]["y"]["init"]["file"]))
    assert (values.dtype, list(values)) == (np.float32, list(range(256)))
    assert benchmarks["add"]["steps"][0]["args"] == {
        "a": {"buffer": "a", "offset": 0, "count": 512},
        "b": {"buffer": "a", "offset": 256, "count": 512},
    }
    images = benchmarks["sample"]["buffers"]
    assert (images["source"]["access"], images["source"]["channel_type"]) == ("read", "unorm_int8")
    assert images["source"]["init"] == images["target"]["init"]


def test_user_events_threads_and_child_processes(cli):
    kernels = capture_scenarios(cli, "events threads child")
    assert get_replay_statuses(kernels) == {"add": ["passed"] * 4, "mix_bits": ["passed"]}
    assert (kernels["add"]["launches"], kernels["mix_bits"]["launches"]) == (151, 3)


def test_separately_compiled_units_are_captured(cli):
    assert get_replay_statuses(capture_scenarios(cli, "linked")) == {"add": ["passed"]}


def test_a_binary_is_mapped_to_its_source_or_listed_with_the_reason(cli):
    cold = capture_scenarios(cli, "cached", directory="cold")
    assert get_replay_statuses(cold) == {"add": ["passed"]}
    warm = capture_scenarios(cli, "cached", directory="warm")["add"]
    assert (warm["launches"], warm["cases"]) == (1, 0)
    assert "no known source" in warm["not_captured"][0]
    rebuilt = capture_scenarios(cli, "cached", "--reject-binaries")
    assert get_replay_statuses(rebuilt) == {"add": ["passed"]}


def test_svm_and_an_output_that_cannot_be_reproduced_are_explained(cli):
    kernels = capture_scenarios(cli, "svm varying")
    assert "SVM" in kernels["mix_bits"]["not_captured"][0]
    (note,) = kernels["store_address"]["replays"][0]["notes"]
    assert note in json.loads(Path("out/suite.json").read_text())["description"]


def test_the_limits_leave_room_for_a_late_kernel(cli):
    kernels = capture_scenarios(cli, "shapes large mix", "--max-cases=3", "--max-bytes=1M")
    assert (kernels["add"]["launches"], kernels["add"]["cases"]) == (3000, 2)
    assert "--max-cases" in kernels["add"]["not_captured"][0]
    assert "--max-bytes" in kernels["mix_bits"]["not_captured"][0]
    assert kernels["mix_bits"]["cases"] == 1


def test_kernels_that_are_not_selected_are_only_timed(cli):
    kernels = capture_scenarios(cli, "mix add", "--kernel=^a")
    assert get_replay_statuses(kernels) == {"mix_bits": [], "add": ["passed"]}
    assert kernels["mix_bits"]["time_ns"] > 0


@pytest.mark.parametrize(("ending", "exit_code"), [("crash", 1), ("interrupt", 130)])
def test_the_suite_is_valid_after_the_application_is_killed(cli, ending, exit_code):
    capture_scenarios(cli, f"add {ending}", exit_code=exit_code)
    assert check_suite(cli) == ["passed"]


def test_a_failed_write_loses_only_its_case(cli):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    kernels = capture_scenarios(cli, "large add", preexec_fn=limit_file_size)
    assert "could not be written" in kernels["mix_bits"]["not_captured"][0]
    assert check_suite(cli) == ["passed"]


@pytest.mark.sanitize
def test_a_command_without_kernels_and_bad_input(cli):
    words = ["[1,2]", "", "--", "--format=x"]
    process = cli.run("capture", "out", "--", "printf", "<%s>", *words, exit_code=4)
    assert "<[1,2]><><--><--format=x>" in process.stderr
    assert "never loaded the capture layer" in process.stderr
    failed = cli.run("capture", "out", "--format=json", "--", "sh", "-c", "exit 7", exit_code=1)
    assert json.loads(failed.stdout)["command_exit_code"] == 7
    assert "cannot run './missing'" in cli.expect_input_error("capture", "out", "--", "./missing")
    assert "regular expression" in cli.expect_input_error("capture", "out", "--kernel=(", "true")
    assert "COMMAND" in cli.expect_input_error("capture", "out", "--")
    assert not os.path.exists("out")
    cli.write_file("out/suite.json", "unchanged")
    assert "already exists" in cli.expect_input_error("capture", "out", "--", "touch", "ran")
    assert (Path("out/suite.json").read_text(), os.path.exists("ran")) == ("unchanged", False)


def test_pyopencl_with_a_warm_cache(cli):
    script = (
        "import numpy, pyopencl, pyopencl.array\n"
        "queue = pyopencl.CommandQueue(pyopencl.Context(dev_type=pyopencl.device_type.CPU))\n"
        "x = pyopencl.array.to_device(queue, numpy.arange(1000, dtype='float32'))\n"
        "assert (x * x).get()[30] == 900\n"
    )
    env = {"XDG_CACHE_HOME": str(cli.directory / "cache")}
    subprocess.run([sys.executable, "-c", script], env=os.environ | env, check=True)
    kernels = capture_command(cli, [sys.executable, "-c", script], env=env)
    assert get_replay_statuses(kernels) == {"multiply": ["passed"]}


def test_clfft(cli):
    kernels = capture_command(cli, ["clFFT-client", "--cpu", "--lenX=16", "--profile=1"])
    assert get_replay_statuses(kernels) == {"fft_fwd": ["passed"]}
