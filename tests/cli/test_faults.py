"""Driver faults, crashing and hanging kernels, interrupted runs, and the traced launches."""

import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import (
    BUILD_DIRECTORY,
    CLBENCH,
    QUICK_OPTIONS,
    get_statuses,
    make_doubling_benchmark,
    make_single_item_benchmark,
    make_workload_benchmark,
)

FAULT_LAYER = str(BUILD_DIRECTORY / "tests/libfault_layer.so")


def make_fault_environment(name):
    return {"LD_PRELOAD": FAULT_LAYER, "CLBENCH_FAULT": name}


def make_trace_environment(trace_path):
    """Makes the fault layer append "KERNEL GLOBAL_SIZE" to trace_path for each launch."""
    return {"LD_PRELOAD": FAULT_LAYER, "CLBENCH_LAUNCH_TRACE": str(trace_path)}


def test_a_cold_cache_is_flushed_before_each_sample(cli, force_cpu_device):
    sample_count = 12
    suite = cli.write_suite(make_doubling_benchmark())
    traces = {}
    for cache in ("cold", "hot"):
        trace_path = cli.directory / f"{cache}.trace"
        cli.run(
            "run",
            suite,
            f"--samples={sample_count}",
            f"--cache={cache}",
            env=make_trace_environment(trace_path),
        )
        traces[cache] = trace_path.read_text()
    # The flush is the only launch, by kernel and global size, that a hot run lacks.
    (flush_launch,) = set(traces["cold"].splitlines()) - set(traces["hot"].splitlines())
    preceding_launches = traces["cold"].split("double_values 64\n")[:-1]
    assert sum(flush_launch in launches for launches in preceding_launches) >= sample_count


def test_no_platform(cli):
    os.mkdir("none")
    for command in (["devices"], ["run", "mission"]):
        process = cli.run(
            *command, exit_code=4, env={"OCL_ICD_VENDORS": "none/", "OCL_ICD_FILENAMES": ""}
        )
        assert "pocl-opencl-icd" in process.stderr


@pytest.mark.parametrize("name", ["platform_empty", "platform_fails", "platform_aborts"])
def test_a_faulty_platform_does_not_affect_the_others(cli, name):
    process = cli.run(
        "run",
        cli.write_suite(make_doubling_benchmark()),
        "--check-only",
        env=make_fault_environment(name),
    )
    assert "1 passed" in process.stdout
    assert (process.stderr == "") == (name == "platform_empty")


def test_an_invalid_device_name_is_sanitized(cli):
    assert cli.run_json("devices", env=make_fault_environment("invalid_device_name"))["devices"][0][
        "name"
    ].startswith("Odd")
    assert (
        "\x1b" not in cli.run("devices", env=make_fault_environment("invalid_device_name")).stdout
    )


def test_without_fp64_only_doubles_are_skipped(cli):
    cases = cli.check_benchmarks(
        make_workload_benchmark("reduce", type=["float", "double"], n=100001),
        env=make_fault_environment("no_fp64"),
    )
    assert get_statuses(cases) == ["passed", "skipped"]


def test_subnormals_may_be_flushed_only_where_the_device_says_so(cli):
    y = {"type": "float", "init": [1], "expect": [1e-40], "tolerance": {"ulp": 1}}
    cli.write_file("a.cl", "kernel void k(global float* y) { *y = 0; }")
    benchmark = {
        "source": "a.cl",
        "buffers": {"y": y},
        "steps": [{"kernel": "k", "global": 1, "args": ["y"]}],
    }
    cli.expect_passed(benchmark, env=make_fault_environment("flush_subnormals"))
    assert get_statuses(cli.check_benchmarks(benchmark, exit_code=1)) == ["wrong"]


def test_a_failed_allocation_is_skipped(cli):
    cases = cli.check_benchmarks(
        make_doubling_benchmark(2**20),
        make_doubling_benchmark(name="small"),
        env=make_fault_environment("allocation_fails"),
    )
    assert get_statuses(cases) == ["skipped", "passed"]


@pytest.mark.parametrize(
    "name",
    [
        "timestamps_zero",
        "timestamps_backward",
        "timestamps_fast",
        "timestamps_slow",
        "no_profiling",
    ],
)
def test_invalid_timestamps_fall_back_to_the_host_timer(cli, name):
    (case,) = cli.run_json(
        "run",
        cli.write_suite(make_single_item_benchmark("busy_loop", 10**6)),
        *QUICK_OPTIONS,
        env=make_fault_environment(name),
    )["cases"]
    assert case["clock"] == "host"
    assert "host's clock" in case["notes"][0]
    assert case["time_ns"]["min"] > 2e5  # a million dependent multiplications


@pytest.mark.sanitize
def test_a_crash_and_a_timeout_do_not_affect_other_cases(cli, force_cpu_device):
    hanging_benchmark = make_single_item_benchmark("infinite_loop", settings={"timeout": 4})
    cases = cli.check_benchmarks(
        make_single_item_benchmark("store_at_index", 2**44, 1),
        hanging_benchmark,
        make_doubling_benchmark(),
        exit_code=1,
    )
    assert get_statuses(cases) == ["crashed", "timeout", "passed"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_exited(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


@pytest.fixture
def hung_run(force_cpu_device, cli):
    """Yields a process whose second case is in an infinite loop, and the pid of its worker."""
    cli.write_file("r.json", "earlier")
    trace_path = cli.write_file("launches.trace", "")
    suite = cli.write_suite(
        make_doubling_benchmark(),
        make_single_item_benchmark("infinite_loop"),
        make_doubling_benchmark(name="last"),
    )
    process = subprocess.Popen(
        [CLBENCH, "run", suite, "--check-only", "-o", "r.json", "-o", "r.csv"],
        stdout=subprocess.PIPE,
        env=os.environ | make_trace_environment(trace_path),
    )
    wait_until(lambda: "infinite_loop" in trace_path.read_text())
    worker_pid = int(subprocess.check_output(["pgrep", "-P", str(process.pid)]))
    yield process, worker_pid
    process.kill()
    wait_until(lambda: has_exited(worker_pid))
    assert not list(cli.directory.glob(".*"))


def test_ctrl_c_keeps_finished_cases_and_the_earlier_result(hung_run):
    process, _ = hung_run
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert Path("r.json").read_text() == "earlier"
    assert json.loads(Path("r.partial.json").read_text())["cases"][0]["status"] == "passed"
    assert "double_values" in Path("r.csv").read_text()


def test_a_killed_worker_is_replaced(hung_run):
    process, worker_pid = hung_run
    os.kill(worker_pid, signal.SIGKILL)
    assert process.wait(60) == 1
    assert get_statuses(json.loads(Path("r.json").read_text())["cases"])[1:] == [
        "crashed",
        "passed",
    ]


def test_the_worker_exits_when_its_parent_is_killed(hung_run):
    process, worker_pid = hung_run
    process.kill()
    wait_until(lambda: has_exited(worker_pid))
    assert Path("r.json").read_text() == "earlier"


def test_a_full_disk_preserves_existing_files(cli):
    cli.run("run", cli.write_suite(make_doubling_benchmark()), *QUICK_OPTIONS, "-o", "r.json")
    cli.write_file("r.html", "earlier")
    process = cli.run(
        "report",
        "r.json",
        "-o",
        "r.html",
        "-o",
        "r.csv",
        exit_code=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert "r.html" in process.stderr
    assert Path("r.html").read_text() == "earlier"
    assert "double_values" in Path("r.csv").read_text()
    assert not list(cli.directory.glob(".*"))
    with open("/dev/full", "w") as full_device:
        assert (
            "standard output" in cli.run("report", "r.json", exit_code=2, stdout=full_device).stderr
        )


def test_output_files_are_written_despite_a_closed_pipe(cli):
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    cli.run(
        "run",
        cli.write_suite(make_doubling_benchmark()),
        "--check-only",
        "-o",
        "r.csv",
        stdout=write_fd,
    )
    assert "passed" in Path("r.csv").read_text()
