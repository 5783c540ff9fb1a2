"""Driver failures and dry runs that must not be recorded as something else."""

from pathlib import Path

from conftest import (
    QUICK_OPTIONS,
    get_statuses,
    make_doubling_benchmark,
    make_single_item_benchmark,
)
from test_faults import make_fault_environment


def test_the_download_time_excludes_inputs(cli):
    benchmark = make_doubling_benchmark()
    benchmark["buffers"]["x"] |= {"count": 2**18, "access": "read"}
    process_environment = make_fault_environment("large_reads_take_a_second")
    (case,) = cli.expect_passed(benchmark, env=process_environment)
    assert case["phases_ns"]["download"] < 1e9
    (case,) = cli.expect_passed(make_doubling_benchmark(2**18), env=process_environment)
    assert case["phases_ns"]["download"] >= 1e9


def test_a_restarted_worker_does_not_run_on_another_device(cli, force_cpu_device):
    cases = cli.check_benchmarks(
        make_single_item_benchmark("store_at_index", 2**44, 1),
        make_doubling_benchmark(),
        env=make_fault_environment("device_name_varies"),
        exit_code=1,
    )
    assert get_statuses(cases) == ["crashed", "crashed"]
    assert "the devices changed" in cases[1]["message"]


def test_a_build_without_a_context_fails_and_keeps_the_binary(cli):
    binary = cli.write_file("k.bin", "earlier")
    environment = make_fault_environment("context_fails")
    process = cli.run("build", "k.cl", "--binary", binary, env=environment, exit_code=1)
    assert "built" not in process.stdout
    assert binary.read_text() == "earlier"
    process = cli.run("exec", "k.cl", "--global=1", env=environment, exit_code=4)
    assert "skipped" in process.stdout


def test_a_harness_that_does_not_build_is_named(cli):
    environment = make_fault_environment("harness_build_fails")
    (case,) = cli.check_benchmarks(make_doubling_benchmark(), env=environment, exit_code=1)
    assert case["status"] == "build_error"
    assert "clbench's own kernels" in case["message"]


def test_a_zero_duration_keeps_the_device_clock(cli):
    suite = cli.write_suite(make_doubling_benchmark(), make_doubling_benchmark(name="next", n=32))
    environment = make_fault_environment("test_kernel_takes_no_time")
    cases = cli.run_json("run", suite, *QUICK_OPTIONS, env=environment)["cases"]
    assert [case["clock"] for case in cases] == ["device", "device"]


def test_a_dry_run_of_exec_writes_nothing_if_the_build_fails(cli):
    cli.write_file("invalid.cl", "kernel void k(")
    cli.write_file("r.json", "earlier")
    cli.run("exec", "invalid.cl", "--global=1", "--dry-run", "-o", "r.json", exit_code=1)
    assert Path("r.json").read_text() == "earlier"


def test_a_dry_run_validates_best(cli):
    suite = cli.write_suite(make_doubling_benchmark("n", params={"n": [8, 16]}))
    assert "--best" in cli.expect_input_error("run", suite, "--dry-run", "--best=size")
