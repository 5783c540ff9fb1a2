"""References and generators in Python, C, C++ and other programs."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import CLBENCH, QUICK_OPTIONS, get_statuses, make_doubling_benchmark

C_SOURCE = "void reference(const int* x, int* y, short n) { while (n--) y[n] = FACTOR * x[n]; }"
COMMAND_SOURCE = """
import json, sys, numpy as np
factor = json.load(open(sys.argv[1] + "/params.json"))["factor"]
np.save(sys.argv[1] + "/expected/y.npy", factor * np.load(sys.argv[1] + "/x.npy"))
"""


def make_reference_benchmark(reference, **overrides):
    benchmark = make_doubling_benchmark(reference=reference, **{"let": {"n": 64}} | overrides)
    benchmark["buffers"]["y"]["expect"] = "reference"
    return benchmark


@pytest.mark.sanitize
def test_each_form_passes_a_right_kernel_and_fails_a_wrong_one(cli):
    cli.write_file("r.py", "def reference(x, factor): return {'y': factor * x}")
    cli.write_file("r.c", C_SOURCE + "\nint main(void) { return 1; }")
    cli.write_file("r.cpp", C_SOURCE)
    cli.write_file("command.py", COMMAND_SOURCE)
    references = [
        {"python": "r.py"},
        {"c": "r.c", "options": "-DFACTOR=${factor}"},
        {"c": "r.cpp", "options": "-DFACTOR=${factor}", "args": ["x", "y", "len(y)"]},
        {"command": [sys.executable, "command.py"]},
    ]
    benchmarks = [
        make_reference_benchmark(
            reference, name=f"{index}-{factor}", let={"n": 64, "factor": factor}
        )
        for index, reference in enumerate(references)
        for factor in (2, 3)
    ]
    assert get_statuses(cli.check_benchmarks(*benchmarks, exit_code=1)) == ["passed", "wrong"] * 4


def test_a_failure_is_reported_as_that_of_the_reference(cli):
    examples = [
        ("py", "def reference(x):\n  return 1 // 0", "launch_error", 'r0.py", line 2'),
        ("py", "def reference(x): return x[1:]", "launch_error", "63 values"),
        ("py", "def reference(x): return x + 0.5", "launch_error", "invalid values for 'y'"),
        ("py", "def reference(x, y): 2 * x", "launch_error", "returned None"),
        ("py", "def reference(z): pass", "launch_error", "its argument 'z'"),
        ("c", "void reference(int* y) { y[0] = missing; }", "build_error", "r5.c:1:"),
        ("c", "void reference(int* y) { *(volatile int*)8 = 1; }", "launch_error", "SIGSEGV"),
    ]
    benchmarks = []
    for index, (extension, source, _, _) in enumerate(examples):
        name = cli.write_file(f"r{index}.{extension}", source).name
        reference = {"python" if extension == "py" else "c": name}
        benchmarks.append(make_reference_benchmark(reference, name=name))
    cases = cli.check_benchmarks(*benchmarks, exit_code=1)
    for case, (_, _, status, text) in zip(cases, examples, strict=True):
        assert case["status"] == status
        assert case["message"].startswith(f"the reference {case['id']} ")
        assert text in case["message"]
        assert "python_driver" not in case["message"]


def test_a_pointer_of_the_wrong_type_is_refused(cli):
    cli.write_file("r.c", "void reference(const float* x, int* y) {}")
    suite = cli.write_suite(make_reference_benchmark({"c": "r.c"}))
    assert "'x' holds int, but the reference takes it as" in cli.expect_input_error("run", suite)


def test_cases_share_the_results_of_a_generator_and_a_reference(cli):
    cli.write_file(
        "host.py",
        """import numpy as np
def generate(n, seed):
    print("generate", seed, file=open("log", "a"))
    return {"x": np.random.default_rng(seed).integers(1, 99, n)}
def reference(x, y):
    print("reference", file=open("log", "a"))
    y[:] = 2 * x
""",
    )
    program = {"python": "host.py"}
    benchmark = make_reference_benchmark(program, generator=program, params={"WG": [1, 2, 4]})
    benchmark["buffers"]["x"]["init"] = "generator"
    benchmark["steps"][0]["local"] = "WG"
    assert len(cli.expect_passed(benchmark)) == 3
    log = Path("log").read_text().splitlines()
    assert log == ["generate 1", "reference", "generate 2", "reference"]
    assert not Path("__pycache__").exists()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_process_running(process_id):
    command = ["ps", "-o", "state=", "-p", process_id]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() not in ("", "Z")


@pytest.mark.parametrize("is_killed", [False, True])
def test_no_process_or_file_outlives_a_reference_that_hangs(cli, is_killed):
    cli.expect_passed(make_doubling_benchmark())  # the build must not pass the short timeout
    script = 'sleep 600 & echo "$! $0" > started.tmp; mv started.tmp started; wait'
    benchmark = make_reference_benchmark({"command": ["sh", "-c", script]})
    if is_killed:
        with subprocess.Popen([CLBENCH, "run", cli.write_suite(benchmark)]) as process:
            wait_until(Path("started").exists)
            process.send_signal(signal.SIGKILL)
    else:
        (case,) = cli.check_benchmarks(benchmark, options=["--timeout=3"], exit_code=1)
        assert case["status"] == "timeout"
        assert case["message"].startswith("the reference")
    process_id, directory = Path("started").read_text().split()
    wait_until(lambda: not is_process_running(process_id) and not Path(directory).exists())


def test_exec_takes_a_c_reference_and_times_it_as_the_baseline(cli):
    cli.write_file(
        "r.c",
        "void saxpy(float a, const float* x, float* y, int n) { while (n--) y[n] += a * x[n]; }",
    )
    arguments = ["--arg=a=0.5", "--arg=n=1000", "--arg=x=signed:n", "--arg=y=signed:n"]
    options = ["--kernel=saxpy", "--global=n", "--reference=r.c", "--cpu-baseline", *QUICK_OPTIONS]
    (case,) = cli.run_json("exec", "k.cl", *arguments, *options)["cases"]
    assert case["status"] == "passed"
    assert case["cpu"]["name"] == "r.c"
    assert case["cpu"]["time_ns"] > 0


STATE_KERNEL_SOURCE = """
kernel void update(global float* x, global float* state, global ulong* y, float shift) {
  const size_t i = get_global_id(0);
  state[i] = x[i] - shift;
  y[i] = i % 2 ? ~i : i;
}
"""
LONG_INTEGERS = "[2**64 - 1 - i if i % 2 else i for i in range(8)]"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (f"return dict(y={LONG_INTEGERS}, state=x.astype('f8') - shift)", "passed"),
        (f"return dict(y={LONG_INTEGERS}, state=x)", "wrong"),
        (f"y[:] = {LONG_INTEGERS}; state -= 1", "wrong"),
        (f"y[:] = {LONG_INTEGERS}; state.fill(1)", "launch_error"),
    ],
)
def test_exec_ignores_no_output_of_a_python_reference(cli, body, status):
    cli.write_file("s.cl", STATE_KERNEL_SOURCE)
    cli.write_file("r.py", f"def reference(x, state, y, shift): {body}")
    x = '{"type": "float", "count": 8, "init": {"uniform": [1000, 1001]}}'
    arguments = [f"--arg=x={x}", "--arg=state=signed:8", "--arg=y=out:8", "--arg=shift=1000.1"]
    options = ["--global=8", "--reference=r.py", "--check-only"]
    result = cli.run_json("exec", "s.cl", *arguments, *options, exit_code=int(status != "passed"))
    assert result["cases"][0]["status"] == status
