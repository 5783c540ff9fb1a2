#!/usr/bin/env python3
"""Runs a job array locally, as `sbatch --wait` does, with an empty environment but for OpenCL's.

MOCK_SBATCH_DEAD_TASK=N     task N never starts
MOCK_SBATCH_REQUEUE_TASK=N  task N is interrupted after its first case, and then started again;
                            only its first attempt gets CLBENCH_FAULT
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NODE_VARIABLE_PREFIXES = ("PATH", "HOME", "OCL_", "POCL_", "XDG_", "LD_", "ASAN_", "UBSAN_")


def interrupt_after_first_case(process, journal_path):
    while process.poll() is None:
        if journal_path.exists() and journal_path.read_text().count("\n") > 1:
            process.send_signal(signal.SIGTERM)
            process.wait()
        time.sleep(0.01)


def run_task(command, task_id, log_path):
    if task_id == os.environ.get("MOCK_SBATCH_DEAD_TASK"):
        return 1
    environment = {
        name: value for name, value in os.environ.items() if name.startswith(NODE_VARIABLE_PREFIXES)
    } | {"SLURM_ARRAY_TASK_ID": task_id}
    with log_path.open("a") as log:
        if task_id == os.environ.get("MOCK_SBATCH_REQUEUE_TASK"):
            fault = {"CLBENCH_FAULT": os.environ["CLBENCH_FAULT"]}
            process = subprocess.Popen(command, env=environment | fault, stdout=log, stderr=log)
            interrupt_after_first_case(process, log_path.with_suffix(".json.journal"))
        return subprocess.run(command, env=environment, stdout=log, stderr=log).returncode


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--wait", action="store_true", required=True)
    parser.add_argument("--array", required=True)
    parser.add_argument("--output", required=True)
    parser.add_argument("script")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    first_id, last_id = map(int, options.array.split("-"))
    with tempfile.TemporaryDirectory() as spool_directory:
        command = [shutil.copy(options.script, spool_directory), *options.arguments]
        return max(
            run_task(command, task_id, Path(options.output.replace("%a", task_id)))
            for task_id in map(str, range(first_id, last_id + 1))
        )


sys.exit(main())
