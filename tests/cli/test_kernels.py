"""Users' own kernels, from suites."""

import json
import re
import resource

import jsonschema
import numpy as np
import pytest
from conftest import (
    QUICK_OPTIONS,
    REPOSITORY_ROOT,
    get_statuses,
    make_doubling_benchmark,
    make_single_item_benchmark,
)

EXAMPLES = sorted((REPOSITORY_ROOT / "suites/examples").glob("*.json"))


@pytest.mark.parametrize("suite", EXAMPLES, ids=lambda path: path.stem)
def test_example(cli, suite):
    assert set(get_statuses(cli.run_json("run", suite, *QUICK_OPTIONS)["cases"])) == {"passed"}


def test_every_bundled_suite_matches_the_schema():
    schema = json.loads((REPOSITORY_ROOT / "docs/suite.schema.json").read_text())
    for suite in (REPOSITORY_ROOT / "suites").rglob("*.json"):
        text = re.sub(r"(?m)(^|\s)//.*", "", suite.read_text())
        jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"benchmarks": [make_doubling_benchmark(stpes=[])]}, schema)


@pytest.mark.sanitize
def test_arguments_take_their_types_from_the_signature(cli):
    cli.write_file(
        "a.cl",
        """
typedef short small;
typedef struct { char c; float4 v; int i; } Mixed;
kernel void k(global float3* out, small s, float2 v, Mixed m, constant int* c, local int* l, global int* none) {
  l[0] = c[1];
  out[0] = (float3)(s, v.y, m.c);
  out[1] = (float3)(m.v.w, m.i + l[0], none == 0);
}
kernel void nothing() {}""",
    )
    mixed = {"struct": [{"char": 3}, {"float4": [1, 2, 3, 4]}, {"int": 5}]}
    args = ["out", -1, [1, 2.5], mixed, "c", {"local": 4}, None]
    out = {"type": "float3", "expect": [-1, 2.5, 3, 4, 12, 1], "save": "out.bin"}
    steps = [{"kernel": "k", "global": 1, "args": args}, {"kernel": "nothing", "global": 1}]
    cli.expect_passed(
        {
            "source": "a.cl",
            "buffers": {"out": out, "c": {"type": "int", "init": [6, 7]}},
            "steps": steps,
        }
    )
    assert np.fromfile("out.bin", np.float32)[4] == 4


def test_a_3d_image(cli):
    cli.write_file(
        "a.cl",
        """kernel void k(read_only image3d_t image, global uint* out) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  out[(at.z * 3 + at.y) * 4 + at.x] = read_imageui(image, at).x;
}""",
    )
    image = {"type": "ushort", "image": [4, 3, 2], "init": "permutation"}
    out = {"type": "uint", "count": 24, "expect": {"formula": "image[i]"}}
    step = {"kernel": "k", "global": [4, 3, 2], "args": ["image", "out"]}
    cli.expect_passed({"source": "a.cl", "buffers": {"image": image, "out": out}, "steps": [step]})


@pytest.mark.parametrize(
    ("step", "status", "message"),
    [
        ({"args": ["x"]}, "launch_error", "global int* y"),
        ({"args": ["x", 3]}, "launch_error", "global int* y"),
        ({"kernel": "saxpy", "args": [1, "x", "y", 1]}, "launch_error", "global const float* x"),
        ({"kernel": "store_at_index", "args": ["y", 0, 2**31]}, "launch_error", "int value"),
        ({"kernel": "double_valuse"}, "launch_error", "did you mean 'double_values'"),
        ({"local": 48}, "launch_error", "round_up(64, 48)"),
        ({"global": 2**20, "local": 2**20}, "skipped", "1048576"),
    ],
)
def test_an_invalid_launch(cli, step, status, message):
    benchmark = make_doubling_benchmark()
    benchmark["steps"][0] |= step
    (case,) = cli.check_benchmarks(benchmark, exit_code=4 if status == "skipped" else 1)
    assert case["status"] == status
    assert message in case["message"]


def test_a_variant_that_writes_nothing_after_one_that_worked(cli):
    passing, failing = cli.check_benchmarks(
        make_doubling_benchmark(), make_doubling_benchmark(kernel="no_op"), exit_code=1
    )
    assert get_statuses([passing, failing]) == ["passed", "wrong"]
    assert "64 never written" in failing["message"]


def test_an_unwritten_value_fails_even_if_it_equals_the_poison(cli):
    benchmark = make_doubling_benchmark(kernel="no_op")
    benchmark["buffers"]["y"]["expect"] = 0xA5A5A5A5 - 2**32
    assert get_statuses(cli.check_benchmarks(benchmark, exit_code=1)) == ["wrong"]


def test_wrong_values_are_shown_and_saved(cli):
    benchmark = make_single_item_benchmark("store_at_index", 1, 5, expect=[0, 6])
    benchmark["buffers"]["y"]["save"] = "y.txt"
    (case,) = cli.check_benchmarks(benchmark, exit_code=1)
    assert "y[1]: got 5, expected 6" in case["message"]
    assert np.loadtxt("y.txt").tolist() == [0, 5]


@pytest.mark.parametrize("index", [-1, 2])
@pytest.mark.sanitize
def test_a_write_just_outside_a_buffer(cli, index):
    out_of_bounds, following = cli.check_benchmarks(
        make_single_item_benchmark("store_at_index", index, 5, expect=0),
        make_doubling_benchmark(),
        exit_code=1,
    )
    assert get_statuses([out_of_bounds, following]) == ["wrong", "passed"]
    assert f"at index {index}" in out_of_bounds["message"]


@pytest.mark.parametrize(
    ("a", "overrides", "status"),
    [
        (2, {}, "passed"),
        (2.001, {}, "wrong"),
        ("nan", {}, "wrong"),
        (2.001, {"tolerance": {"abs": 0.01}}, "passed"),
        (2, {"tolerance": {"abs": 100}}, "unchecked"),
    ],
)
def test_tolerances(cli, a, overrides, status):
    random_buffer = {"type": "float", "count": 64, "init": {"normal": [0, 1]}}
    buffers = {
        "x": random_buffer,
        "y": random_buffer | {"expect": {"formula": "2*x[i] + y[i]"}} | overrides,
    }
    benchmark = {
        "source": "k.cl",
        "buffers": buffers,
        "steps": [{"kernel": "saxpy", "global": 64, "args": [a, "x", "y", 64]}],
    }
    cases = cli.run_json(
        "run", cli.write_suite(benchmark), *QUICK_OPTIONS, exit_code=int(status != "passed")
    )["cases"]
    assert get_statuses(cases) == [status]


def test_a_sum_in_another_order_passes_and_zero_does_not(cli):
    cli.write_file(
        "a.cl",
        "kernel void k(global const float* x, global float* y, int n) { *y = 0; while (n--) *y += x[n]; }",
    )
    x = {"type": "float", "count": 999, "init": {"uniform": [0, 1e-9]}}
    y = {"type": "float", "count": 1, "expect": {"formula": "sum(k, 0, 999, x[k])"}}
    benchmark = {
        "source": "a.cl",
        "params": {"n": [999, 0]},
        "buffers": {"x": x, "y": y},
        "steps": [{"kernel": "k", "global": 1, "args": ["x", "y", "n"]}],
    }
    assert get_statuses(cli.check_benchmarks(benchmark, exit_code=1)) == ["passed", "wrong"]


def test_two_unwritten_outputs_do_not_match(cli):
    benchmark = make_doubling_benchmark(
        kernel="no_op", reference={"steps": make_doubling_benchmark(kernel="no_op")["steps"]}
    )
    benchmark["buffers"]["y"]["expect"] = "reference"
    assert get_statuses(cli.check_benchmarks(benchmark, exit_code=1)) == ["wrong"]


def test_a_loop_that_never_reaches_zero_is_wrong(cli):
    benchmark = make_single_item_benchmark("store_at_index", 0, 1)
    benchmark["steps"] = [{"repeat": 5, "until_zero": "y", "steps": benchmark["steps"]}]
    assert "after 5 rounds" in cli.check_benchmarks(benchmark, exit_code=1)[0]["message"]


def test_printf_appears_once_and_does_not_corrupt_the_json(cli):
    cli.write_file("a.cl", r'kernel void k(global int* y) { printf("said %d\n", y[0] + 7); }')
    process = cli.run(
        "run",
        cli.write_suite(make_single_item_benchmark("k", source="a.cl")),
        *QUICK_OPTIONS,
        "--format=json",
    )
    assert process.stderr.count("said 7") == 1
    assert json.loads(process.stdout)["cases"][0]["printf"] == "said 7\n"


def test_build_errors_name_the_users_file_and_line(cli):
    cli.write_file("second.cl", "\ufeff// one\r\n// two\r\nkernel void k() { mistake; }")
    (case,) = cli.check_benchmarks(
        make_doubling_benchmark(source=["k.cl", "second.cl"], defines={"A": 1, "B": 2}), exit_code=1
    )
    assert case["status"] == "build_error"
    assert "second.cl:3" in case["message"]


def test_defines_and_headers_arrive_as_written(cli):
    cli.write_file(
        "a.cl",
        '#include "h.h"\nkernel void k(global int* y) { y[0] = H; y[1] = sizeof(TEXT) + HALF * 4; }',
    )
    overrides = {
        "source": "a.cl",
        "include": "my héaders",
        "defines": {"TEXT": '"a \\"b"', "HALF": 0.5},
    }
    for value in (1, 2):
        cli.write_file("my héaders/h.h", f"#define H {value}\n")
        cli.expect_passed(
            make_single_item_benchmark("k", expect=[value, 7], **overrides),
            env={"LC_ALL": "de_DE.UTF-8"},
        )


def test_soak_names_the_seed_that_fails(cli):
    benchmark = make_doubling_benchmark(1)
    benchmark["buffers"]["y"]["expect"] = {"formula": "x[0] % 8 == 0 ? 0 : 2*x[i]"}
    (case,) = cli.check_benchmarks(benchmark, options=["--soak=100"], exit_code=1)
    seed = re.match(r"with seed (\d+)", case["message"])[1]
    assert get_statuses(cli.check_benchmarks(benchmark, options=["--seed", seed], exit_code=1)) == [
        "wrong"
    ]


def test_best_is_the_fastest_that_passed(cli):
    params = {"rounds": [1, 20000, 900000], "_copy": [1, 2]}
    suite = cli.write_suite(
        make_single_item_benchmark(
            "busy_loop", "rounds", expect=["rounds > 1", None], params=params
        )
    )
    (best,) = cli.run_json(
        "run", suite, "--best=rounds,_copy", "--samples=15", "--cache=hot", exit_code=1
    )["best"]
    assert {name.split("=")[-1] for name in [best["winner"], *best["ties"]]} == {"20000"}


def write_source_and_header(cli, directory, value):
    cli.write_file(
        f"{directory}/a.cl", '#include "h.h"\nkernel void k(global int* y) { y[0] = H; }'
    )
    cli.write_file(f"{directory}/h.h", f"#define H {value}\n")
    return f"{directory}/a.cl"


def test_a_header_is_the_one_beside_its_source(cli):
    write_source_and_header(cli, ".", 1)
    benchmark = make_single_item_benchmark(
        "k", expect=[2, 0], source=write_source_and_header(cli, "b", 2)
    )
    cli.expect_passed(benchmark)
    benchmark["buffers"]["y"]["expect"] = "reference"
    benchmark["reference"] = {
        "source": write_source_and_header(cli, "c", 3),
        "steps": benchmark["steps"],
    }
    assert "got 2, expected 3" in cli.check_benchmarks(benchmark, exit_code=1)[0]["message"]


@pytest.mark.parametrize(
    ("text", "overrides"),
    [
        ('#include "deep.h"', {"include": "inc"}),
        ('#include "deep.h"', {"options": "-DUNUSED -I inc"}),
        ('#define NAME "deep.h"\n#include NAME', {"include": "inc"}),
        ("#include NAME", {"include": "inc", "defines": {"NAME": '"deep.h"'}}),
    ],
    ids=range(4),
)
def test_the_working_directory_does_not_shadow_a_header(cli, text, overrides):
    write_source_and_header(cli, "b", 0)
    cli.write_file("b/h.h", text + "\n")
    for name in ("deep.h", "inc/deep.h"):
        cli.write_file(name, "#define H 1\n")
    hashes = set()
    for value in (2, 3):
        cli.write_file("b/inc/deep.h", f"#define H {value}\n")
        suite = cli.write_suite(
            make_single_item_benchmark("k", expect=[value, 0], source="a.cl", **overrides),
            name="b/s.json",
        )
        hashes.add(cli.run_json("run", suite, "--check-only")["cases"][0]["source_hash"])
    assert len(hashes) == 2


def test_a_header_only_in_the_working_directory_is_not_found(cli):
    cli.write_file("b/a.cl", '#include "h.h"\nkernel void k(global int* y) { y[0] = H; }')
    cli.write_file("h.h", "#define H 1\n")
    env = {"POCL_CACHE_DIR": "cache"}
    benchmark = make_single_item_benchmark("k", expect=[1, 0], source="b/a.cl")
    assert get_statuses(cli.check_benchmarks(benchmark, exit_code=1, env=env)) == ["build_error"]
    cli.expect_passed(benchmark | {"include": "."}, env=env)


def test_a_sample_does_not_hide_an_unwritten_element(cli):
    benchmark = make_doubling_benchmark(9999)
    benchmark["buffers"]["y"]["expect"]["sample"] = 5
    cli.expect_passed(benchmark)
    benchmark["steps"][0]["global"] = 9998
    assert cli.check_benchmarks(benchmark, exit_code=1)[0]["message"] == "y[9998] was never written"


def test_a_write_through_a_cast_changes_a_read_buffer(cli):
    cli.write_file("a.cl", "kernel void k(global const int* y) { ((global int*)y)[1] = 1; }")
    benchmark = make_single_item_benchmark("k", source="a.cl")
    benchmark["buffers"]["y"]["access"] = "read"
    assert "was changed" in cli.check_benchmarks(benchmark, exit_code=1)[0]["message"]


def test_a_reference_that_writes_nothing_is_named(cli):
    benchmark = make_doubling_benchmark(
        reference={"steps": make_doubling_benchmark(kernel="no_op")["steps"]}
    )
    benchmark["buffers"]["y"]["expect"] = "reference"
    assert (
        "never to have written y[0]" in cli.check_benchmarks(benchmark, exit_code=1)[0]["message"]
    )


def test_an_expected_real_overflows_to_infinity(cli):
    cli.write_file("a.cl", "kernel void k(global float* y) { y[0] *= y[0]; y[1] *= -y[1]; }")
    expect = {"formula": "y[i]^2 * (1 - 2*i)"}
    y = {"type": "float", "count": 2, "init": 1e30, "expect": expect}
    cli.expect_passed(make_single_item_benchmark("k", source="a.cl") | {"buffers": {"y": y}})


def test_formula_evaluation_is_linear_in_the_input_size(cli):
    """Repeating the sum for each element takes 10^12 steps, and copying the chain 2^60.

    The bound is on CPU time, which does not depend on the machine's load.
    """
    cpu_limit_seconds = 60
    total = make_doubling_benchmark(10**6, let={"all": "sum(k, 0, len(x), x[k])"})
    total["buffers"]["y"]["expect"] = {"formula": "2*x[i] + all - sum(k, 0, len(x), x[k])"}
    chain = make_doubling_benchmark(name="chain")
    for k in range(60):
        previous_buffer = f"x{k - 1}" if k else "x"
        chain["buffers"][f"x{k}"] = {
            "type": "int",
            "count": 64,
            "init": {"formula": f"{previous_buffer}[i] + 1"},
        }
    chain["buffers"]["y"]["expect"] = {"formula": "2 * (x59[i] - 60)"}
    cli.expect_passed(
        total,
        chain,
        preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_CPU, (cpu_limit_seconds, cpu_limit_seconds)
        ),
    )


def test_no_guards_disables_out_of_bounds_detection(cli, force_cpu_device):
    """The write is harmless without a guard zone: PoCL pads each allocation to 128 bytes."""
    benchmark = make_single_item_benchmark("store_at_index", 2, 5, expect=[7, 0])
    benchmark["steps"].append({"kernel": "store_at_index", "global": 1, "args": ["y", 0, 7]})
    assert get_statuses(cli.check_benchmarks(benchmark, exit_code=1)) == ["wrong"]
    (case,) = cli.expect_passed(benchmark, options=["--no-guards"])
    assert case["settings"]["guards"] is False


def test_a_half_buffer(cli):
    """vload_half and vstore_half do not need cl_khr_fp16."""
    cli.write_file(
        "a.cl",
        """kernel void scale(global const half* x, global half* y, float factor) {
  vstore_half(factor * vload_half(get_global_id(0), x), get_global_id(0), y);
}""",
    )
    x = np.linspace(-100, 100, 64, dtype=np.float16)
    np.save("x.npy", x)
    y = {"type": "half", "count": 64, "expect": {"formula": "3*x[i]"}, "save": "y.npy"}
    benchmark = {
        "source": "a.cl",
        "buffers": {"x": {"type": "half", "init": {"file": "x.npy"}}, "y": y},
        "steps": [{"kernel": "scale", "global": 64, "args": ["x", "y", 3]}],
    }
    cli.expect_passed(benchmark)
    assert np.load("y.npy").dtype == np.float16
    assert np.array_equal(np.load("y.npy"), 3 * x)
    benchmark["steps"][0]["args"][2] = 3.1
    assert get_statuses(cli.check_benchmarks(benchmark, exit_code=1)) == ["wrong"]


def test_the_output_of_a_late_sample_is_verified(cli, force_cpu_device):
    cli.write_file(
        "a.cl",
        """global int launch_count = 0;
kernel void k(global int* y) { y[0] = ++launch_count > 20 ? 2 : 1; }""",
    )
    benchmark = make_single_item_benchmark(
        "k", expect=[1, 0], source="a.cl", options="-cl-std=CL2.0"
    )
    cli.expect_passed(benchmark)
    options = ("--samples=30", "--cache=hot")
    (case,) = cli.run_json("run", cli.write_suite(benchmark), *options, exit_code=1)["cases"]
    assert case["status"] == "wrong"
    assert "y[0]: got 2, expected 1" in case["message"]
    assert "time_ns" not in case
