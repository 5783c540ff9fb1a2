"""--sanitize, and clbench under the `oclgrind` launcher."""

import subprocess
import sys

import pytest
from conftest import CLBENCH, QUICK_OPTIONS, REPOSITORY_ROOT, get_statuses, make_workload_benchmark

# Each kernel sets y to x on a CPU device. The line with a defect ends with the kernel's name.
DEFECTIVE_SOURCE = """#include "load.h"
#define I get_global_id(0)
#define LANE get_local_id(0)
kernel void race(global const int* x, global int* y) {
  volatile local int tile[64];
  tile[LANE] = x[I];
  y[I] = x[I] + 0 * tile[63 - LANE];  // race
}
kernel void overread(global const int* x, global int* y) {
  y[I] = x[I] + 0 * load_next(x, I);
}
kernel void uninitialized(global const int* x, global int* y) {
  local int zero;
  y[I] = x[I] + 0 * zero;  // uninitialized
}
kernel void divergence(global const int* x, global int* y) {
  y[I] = x[I];
  if (x[I] > 0 || LANE > 0) return;
  barrier(CLK_LOCAL_MEM_FENCE);  // divergence
}
"""
HEADER = "int load_next(global const int* x, size_t i) {\n  return x[i + 1];  // overread\n}\n"

CORRECT_SOURCE = """
#define I get_global_id(0)
typedef struct { char tag; float3 position; } Particle;
kernel void copy(global const int* x, global int* y) { y[I] = x[I]; }
kernel void gather(global const int* x, global const int* indexes, global int* y) { y[I] = x[indexes[I]]; }
kernel void write_indexes(global int* indexes) { indexes[I] = get_global_size(0) - 1 - I; }
kernel void padding(global const int* x, global int* y, global Particle* particles) {
  Particle particle;
  particle.tag = 1;
  particle.position.x = particle.position.y = particle.position.z = x[I];
  particles[I] = particle;
  y[I] = particles[I].position.z;
}
kernel void vector3(global const int* x, global int* y, global float3* vectors) {
  float3 vector;
  vector.x = vector.y = vector.z = x[I];
  vectors[I] = vector;
  y[I] = dot(vectors[I], (float3)(0, 1, 0));
}
kernel void atomics(global const int* x, global int* y, global float* sum) {
  uint old;
  do old = as_uint(sum[0]);
  while (atomic_cmpxchg((global uint*)sum, old, as_uint(as_float(old) + 1)) != old);
  atomic_inc((global int*)sum + 1);
  sum[2] = 1;
  if (I == 0) printf("%d\\n", 7);
  y[I] = x[I];
}
kernel void halves(global const int* x, global int* y, global half* storage) {
  vstore_half((float)x[I], I, storage);
  y[I] = vload_half(I, storage);
}
kernel void copy_image(read_only image2d_t x, write_only image2d_t y) {
  const int2 position = (int2)(I, get_global_id(1));
  write_imagef(y, position, read_imagef(x, position));
}
kernel void assume_one_group(global const int* x, global int* y) { y[get_local_id(0)] = x[get_local_id(0)]; }
kernel void sine(global const int* x, global int* y) {
  float cosine;
  y[I] = x[I] + sincos(0.0f, &cosine);
}
kernel void long_loop(global const int* x, global int* y) {
  uint state = x[I];
  for (int i = 0; i < 2000000; ++i) state = state * 3 ^ state >> 3;
  y[I] = x[I] + (state == 12345);
}
"""


def make_copy_benchmark(kernel, count=128, extra_buffers=None, source="correct.cl"):
    buffers = {
        "x": {"type": "int", "count": count, "init": {"formula": "i % 1000"}},
        "y": {"type": "int", "count": count, "expect": {"formula": "x[i]"}},
    } | (extra_buffers or {})
    step = {"kernel": kernel, "global": count, "local": 64, "args": list(buffers)}
    return {"source": source, "buffers": buffers, "steps": [step]}


def make_defective_benchmark(kernel, count=128):
    return make_copy_benchmark(kernel, count, source="lib/defective.cl")


def make_scratch_buffer(type_name, count):
    return {"extra": {"type": type_name, "count": count, "init": 0, "scratch": True}}


def sanitize_benchmarks(cli, *benchmarks, exit_code=0):
    suite = cli.write_suite(*benchmarks)
    return cli.run_json("run", suite, "--sanitize", *QUICK_OPTIONS, exit_code=exit_code)["cases"]


def assert_quotes_defect(message, kernel):
    name, text = ("load.h", HEADER) if kernel == "overread" else ("defective.cl", DEFECTIVE_SOURCE)
    [(number, line)] = [
        entry for entry in enumerate(text.splitlines(), 1) if entry[1].endswith(f"// {kernel}")
    ]
    assert any(
        f"lib/{name}:{number}," in location and location.endswith(line.strip())
        for location in message.splitlines()
    ), message


@pytest.fixture(autouse=True)
def write_sources(cli, force_cpu_device):
    cli.write_file("lib/defective.cl", DEFECTIVE_SOURCE)
    cli.write_file("lib/load.h", HEADER)
    cli.write_file("correct.cl", CORRECT_SOURCE)


@pytest.mark.parametrize("count", [128, 2**20])
def test_each_kind_of_defect_is_wrong_with_its_source_line(cli, count):
    titles = {
        "race": "Read-write data race at local memory",
        "overread": "Invalid read of size 4 at global memory",
        "uninitialized": "Uninitialized value written to global memory",
        "divergence": "Work-group divergence detected (barrier)",
    }
    benchmarks = [make_defective_benchmark(kernel, count) for kernel in titles]
    cases = sanitize_benchmarks(cli, *benchmarks, exit_code=1)
    for case, (kernel, title) in zip(cases, titles.items(), strict=True):
        assert case["status"] == "wrong" and "time_ns" not in case
        assert case["message"].count(title) == 1
        assert_quotes_defect(case["message"], kernel)
        assert ("the first and the last work-group" in str(case.get("notes"))) == (count > 128)


@pytest.mark.parametrize("report_format", ["table", "csv", "markdown", "html", "junit"])
def test_every_report_format_has_the_location(cli, report_format):
    suite = cli.write_suite(make_defective_benchmark("race"))
    process = cli.run(
        "run", suite, "--sanitize", "--check-only", "--format", report_format, exit_code=1
    )
    assert "defective.cl:7" in process.stdout


def test_correct_kernels_pass(cli):
    image = {"type": "float", "image": [8, 8]}
    cases = sanitize_benchmarks(
        cli,
        make_copy_benchmark("padding", extra_buffers=make_scratch_buffer("uchar", 32 * 128)),
        make_copy_benchmark("vector3", extra_buffers=make_scratch_buffer("float3", 128)),
        make_copy_benchmark("atomics", extra_buffers=make_scratch_buffer("float", 3)),
        make_copy_benchmark("halves", extra_buffers=make_scratch_buffer("half", 128)),
        {
            "source": "correct.cl",
            "buffers": {
                "x": image | {"init": {"uniform": [1, 2]}},
                "y": image | {"expect": {"formula": "x[i]"}},
            },
            "steps": [{"kernel": "copy_image", "global": [8, 8], "args": ["x", "y"]}],
        },
        make_workload_benchmark("reduce", op="sum", n=1001),
    )
    assert get_statuses(cases) == ["passed"] * 6
    assert all("time_ns" in case for case in cases)
    assert not any("--sanitize" in str(case.get("notes")) for case in cases[:5])


def test_skipped_work_groups_cause_no_false_diagnostic(cli):
    count = 2**17
    benchmark = make_copy_benchmark("gather", count, {"indexes": {"type": "int", "count": count}})
    benchmark["buffers"]["y"]["expect"] = {"formula": "x[len(x) - 1 - i]"}
    benchmark["steps"] = [
        {"kernel": "write_indexes", "global": count, "args": ["indexes"]},
        # The first work-group reads indexes that only skipped work-groups write.
        {"kernel": "gather", "global": count - 1024, "offset": 1024, "args": ["x", "indexes", "y"]},
        {"kernel": "gather", "global": 1024, "args": ["x", "indexes", "y"]},
    ]
    [case] = sanitize_benchmarks(cli, benchmark)
    assert case["status"] == "passed"
    assert "work-group of 3 launches" in str(case["notes"])


def test_a_kernel_that_depends_on_the_default_local_size_is_wrong(cli):
    benchmark = make_copy_benchmark("assume_one_group", 8)
    del benchmark["steps"][0]["local"]
    [case] = sanitize_benchmarks(cli, benchmark, exit_code=1)
    assert "y[1] was never written on Oclgrind" in case["message"]


def test_a_long_loop_of_launches_is_sampled(cli):
    benchmark = make_copy_benchmark("copy")
    benchmark["steps"] = [{"repeat": 2000, "steps": benchmark["steps"]}]
    [case] = sanitize_benchmarks(cli, benchmark)
    assert case["status"] == "passed"
    assert "work-group of 3 launches" in str(case["notes"])


def test_a_detector_that_fails_is_left_out_with_a_note(cli):
    [case] = sanitize_benchmarks(cli, make_copy_benchmark("sine"))
    assert case["status"] == "passed"
    assert "uninitialized values were not detected" in str(case["notes"])


def test_a_case_that_oclgrind_cannot_build_or_finish_is_unchecked(cli):
    cli.write_file("native.cl", "#ifdef __SPIR__\n#error native only\n#endif\n" + CORRECT_SOURCE)
    unbuilt, unfinished = sanitize_benchmarks(
        cli,
        make_copy_benchmark("copy", source="native.cl"),
        make_copy_benchmark("long_loop", 64),
        exit_code=1,
    )
    assert get_statuses([unbuilt, unfinished]) == ["unchecked"] * 2
    assert "not sanitized: Oclgrind cannot build" in unbuilt["message"]
    assert "not sanitized: Oclgrind did not finish within 6 s" in unfinished["message"]


def test_a_missing_oclgrind_is_an_input_error(cli):
    suite = cli.write_suite(make_copy_benchmark("copy"))
    error = cli.expect_input_error("run", suite, "--sanitize", env={"PATH": str(cli.directory)})
    assert "apt-get install oclgrind" in error


def test_compare_fails_a_defect_in_new_but_not_in_old(cli):
    correct = cli.write_suite(make_copy_benchmark("copy") | {"name": "k"}, name="correct.json")
    racy = cli.write_suite(make_defective_benchmark("race") | {"name": "k"}, name="racy.json")
    options = ["--sanitize", "--threshold=10000", *QUICK_OPTIONS]
    assert "defective.cl:7" in cli.run("compare", correct, racy, *options, exit_code=1).stdout
    cli.run("compare", racy, correct, *options)


def test_under_the_launcher_a_diagnostic_fails_only_its_own_case(cli):
    racy, correct = cli.check_benchmarks(
        make_defective_benchmark("race"),
        make_copy_benchmark("copy"),
        options=["--device=0"],
        launcher=["oclgrind", "--data-races"],
        exit_code=1,
    )
    assert get_statuses([racy, correct]) == ["wrong", "passed"]
    assert_quotes_defect(racy["message"], "race")


def test_the_mutation_script_measures_a_part_of_the_corpus():
    script = REPOSITORY_ROOT / "scripts/mutation_test.py"
    options = ["--filter=^(dot_product|histogram)$", "--mutants=3", "--seeds=3"]
    process = subprocess.run(
        [sys.executable, script, "--clbench", CLBENCH, *options], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr
    assert "0 of 2 correct kernels fail" in process.stdout
