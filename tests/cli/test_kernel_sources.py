"""How the host assembles a program from the files of kernels/."""

from conftest import REPOSITORY_ROOT, make_workload_benchmark
from workload_helpers import copy_and_edit_kernels


def get_build_error(cli, benchmark, env):
    """Returns the build log of `benchmark`, which must fail to build."""
    (case,) = cli.check_benchmarks(benchmark, options=["--tuning=cpu"], exit_code=1, env=env)
    assert case["status"] == "build_error"
    return case["build_log"]


def test_build_error_names_the_line_of_an_included_file(cli):
    original = "typedef ACCUMULATOR Accumulator;"
    lines = (REPOSITORY_ROOT / "kernels/common/group_scan.cl").read_text().splitlines()
    env = copy_and_edit_kernels(
        cli, "common/group_scan.cl", original, f"{original} undefined_type x;"
    )
    log = get_build_error(cli, make_workload_benchmark("scan", n=9), env)
    assert f"common/group_scan.cl:{lines.index(original) + 1}:" in log


def test_missing_included_file_is_an_input_error(cli):
    env = copy_and_edit_kernels(cli, "scan.cl", '"common/nvidia.cl"', '"common/missing.cl"')
    suite = cli.write_suite(make_workload_benchmark("scan", n=9))
    assert "common/missing.cl" in cli.expect_input_error("run", suite, env=env)


def test_struct_size_that_differs_from_the_host_fails_the_build(cli):
    env = copy_and_edit_kernels(
        cli, "sort/keys.cl", "#define MAX_LEVELS 10", "#define MAX_LEVELS 11"
    )
    log = get_build_error(cli, make_workload_benchmark("radix_sort", n=100000), env)
    assert "counters_size_must_match_host" in log
