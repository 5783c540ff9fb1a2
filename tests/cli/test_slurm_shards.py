"""scripts/slurm-shards.sh, with a mock sbatch."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from conftest import CLBENCH, REPOSITORY_ROOT, get_statuses, make_doubling_benchmark
from test_faults import make_fault_environment


@pytest.fixture
def run_shards(cli):
    """Returns a function that runs benchmarks as two shards, and returns the standard error."""
    Path("bin").mkdir()
    Path("bin/sbatch").symlink_to(REPOSITORY_ROOT / "tests/faults/mock_sbatch.py")

    def run_script(*benchmarks, exit_code=0, **environment):
        script = REPOSITORY_ROOT / "scripts/slurm-shards.sh"
        path = f"{cli.directory / 'bin'}:{os.environ['PATH']}"
        process = subprocess.run(
            [script, "2", "my results", cli.write_suite(*benchmarks), "--check-only"],
            env=os.environ | {"CLBENCH": CLBENCH, "PATH": path} | environment,
            capture_output=True,
            text=True,
        )
        assert process.returncode == exit_code, process.stdout + process.stderr
        return process.stderr

    return run_script


def read_result(name="all.json"):
    return json.loads(Path("my results", name).read_text())


def test_a_shard_of_skipped_cases_is_no_failure(run_shards):
    run_shards(make_doubling_benchmark(), make_doubling_benchmark(name="s", requires="cl_none"))
    assert get_statuses(read_result()["cases"]) == ["passed", "skipped"]
    assert Path("my results/report.html").exists()
    (run_id,) = {read_result(f"shard-{index}.json")["provenance"]["run_id"] for index in (1, 2)}
    assert run_id.startswith("slurm-")


def test_a_wrong_case_fails(run_shards):
    run_shards(make_doubling_benchmark(), make_doubling_benchmark(kernel="no_op"), exit_code=1)
    assert get_statuses(read_result()["cases"]) == ["passed", "wrong"]


def test_a_dead_shard_fails(run_shards):
    benchmark = make_doubling_benchmark("n", params={"n": [8, 16]})
    assert "missing shards: 2/2" in run_shards(benchmark, exit_code=1, MOCK_SBATCH_DEAD_TASK="2")
    assert read_result()["interrupted"]


def test_a_requeued_shard_resumes(run_shards):
    benchmark = make_doubling_benchmark("n", params={"n": [8, 16, 32, 77]})
    run_shards(benchmark, MOCK_SBATCH_REQUEUE_TASK="1", **make_fault_environment("size_77_hangs"))
    assert "resuming after 1 finished case" in Path("my results/shard-1.log").read_text()
    assert get_statuses(read_result()["cases"]) == ["passed"] * 4


def test_invalid_input_is_refused_before_submission(run_shards):
    assert "use fewer shards" in run_shards(make_doubling_benchmark(), exit_code=2)
    Path("my results").mkdir()
    benchmark = make_doubling_benchmark("n", params={"n": [8, 16]})
    assert "must be new" in run_shards(benchmark, exit_code=2)
    assert not list(Path("my results").iterdir())
