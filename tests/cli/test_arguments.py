"""Byte pointers, sub-buffers and images."""

import numpy as np
import pytest
from conftest import QUICK_OPTIONS, get_statuses, make_doubling_benchmark

SOURCE = """
kernel void scale_bytes(global const char* x, global void* y) {
  ((global float*)y)[get_global_id(0)] = 2 * ((global const float*)x)[get_global_id(0)];
}
kernel void race(global int* y) { y[0] = get_global_id(0); }
kernel void write_const(global const int* y) { ((global int*)y)[0] = 1; }

#define X (int)get_global_id(0)
#define Y (int)get_global_id(1)
#define Z (int)get_global_id(2)
#define INDEX (Z * get_global_size(1) + Y) * get_global_size(0) + X
kernel void read_1d(read_only image1d_t x, global float* y) { y[INDEX] = read_imagef(x, X).x; }
kernel void read_1d_buffer(read_only image1d_buffer_t x, global float* y) { y[INDEX] = read_imagef(x, X).x; }
kernel void read_1d_array(read_only image1d_array_t x, global float* y) { y[INDEX] = read_imagef(x, (int2)(X, Y)).x; }
kernel void read_2d(read_only image2d_t x, global float* y) { y[INDEX] = read_imagef(x, (int2)(X, Y)).x; }
kernel void read_2d_array(read_only image2d_array_t x, global float* y) { y[INDEX] = read_imagef(x, (int4)(X, Y, Z, 0)).x; }
kernel void read_3d(read_only image3d_t x, global float* y) { y[INDEX] = read_imagef(x, (int4)(X, Y, Z, 0)).x; }
kernel void invert(read_only image2d_t x, write_only image2d_t y) {
  write_imagef(y, (int2)(X, Y), 1.0f - read_imagef(x, (int2)(X, Y)));
}
"""


@pytest.fixture(autouse=True)
def write_source(cli):
    cli.write_file("a.cl", SOURCE)


def make_benchmark(kernel, size, x, y, **overrides):
    return {
        "source": "a.cl",
        "buffers": {"x": x, "y": y},
        "steps": [{"kernel": kernel, "global": size, "args": ["x", "y"]}],
        **overrides,
    }


def make_sub_buffer_benchmark(name, offset, count, size=256):
    """Doubles 256 values into a range of y, which has 512."""
    benchmark = make_doubling_benchmark(512, name=name)
    benchmark["buffers"]["y"] |= {
        "init": 0,
        "expect": {
            "formula": f"i >= {offset} && i < {offset} + 256 ? 2 * x[i - {offset} + 128] : 0"
        },
    }
    args = [{"buffer": "x", "offset": 128}, {"buffer": "y", "offset": offset, "count": count}]
    benchmark["steps"][0] |= {"global": size, "args": args}
    return benchmark


def test_exec_keeps_the_type_of_data_behind_byte_pointers(cli):
    x = np.arange(64, dtype=np.float32)  # each value would also fit in a char
    np.save("x.npy", x)
    command = ["exec", "a.cl", "--kernel=scale_bytes", "--global=64", "--check-only"]
    command += ["--arg=y=out:64:float", "--expect=y=2*x[i]", "--save=y=y.npy"]
    cli.run(*command, "--arg=x=signed:64:float")
    cli.run(*command, "--arg=x=x.npy")
    assert np.array_equal(np.load("y.npy"), 2 * x)


@pytest.mark.sanitize
@pytest.mark.parametrize("options", [[], ["--no-guards"]], ids=["guards", "no_guards"])
def test_sub_buffers(cli, options):
    suite = cli.write_suite(make_sub_buffer_benchmark("valid", 256, 256))
    assert get_statuses(cli.run_json("run", suite, *QUICK_OPTIONS, *options)["cases"]) == ["passed"]


def test_errors_through_sub_buffers_are_found(cli):
    const = make_doubling_benchmark(512, source="a.cl", name="const")
    const["steps"] = [
        {"kernel": "write_const", "global": 1, "args": [{"buffer": "x", "offset": 128}]}
    ]
    misaligned, past_range, changed, past_buffer = cli.check_benchmarks(
        make_sub_buffer_benchmark("misaligned", 3, 256),
        make_sub_buffer_benchmark("past_range", 128, 256, size=257),
        const,
        make_sub_buffer_benchmark("past_buffer", 256, 256, size=257),
        exit_code=1,
    )
    assert misaligned["status"] == "launch_error"
    assert "starts at byte 12" in misaligned["message"]
    assert "y[384]: got" in past_range["message"]
    assert "'x' was changed" in changed["message"]
    assert "1 write outside 'y', which has 512 elements: at index 512" in past_buffer["message"]


def test_the_sanitizer_finds_a_race_in_a_sub_buffer_of_a_large_buffer(cli):
    step = {"kernel": "race", "global": 4, "args": [{"buffer": "y", "offset": "2^19", "count": 4}]}
    benchmark = {
        "source": "a.cl",
        "buffers": {"y": {"type": "int", "count": "2^20"}},
        "steps": [step],
    }
    (case,) = cli.check_benchmarks(benchmark, options=["--sanitize"], exit_code=1)
    assert "data race" in case["message"]


def test_the_signature_selects_the_image_type(cli):
    extents = {"1d": [8], "1d_buffer": [8], "1d_array": [4, 2], "2d": [4, 2]}
    extents |= {"2d_array": [4, 3, 2], "3d": [4, 3, 2]}
    y = {"type": "float", "count": "len(x)", "expect": {"formula": "x[4 * i]"}}
    cli.expect_passed(
        *(
            make_benchmark(
                f"read_{name}",
                extent,
                {"type": "float4", "image": extent, "init": "permutation"},
                y,
            )
            for name, extent in extents.items()
        )
    )


def test_image_formats(cli):
    pixels = {"type": "uchar4", "image": [4, 2]}
    x = pixels | {"init": {"uniform": [0, 256]}, "channel_type": "unorm_int8"}
    y = pixels | {"channel_type": "unorm_int8", "expect": {"formula": "255 - x[i]"}}
    swapped = {"formula": "255 - x[i % 2 ? i : bit_xor(i, 2)]"}
    cases = cli.check_benchmarks(
        make_benchmark("invert", [4, 2], x, y),
        make_benchmark(
            "invert", [4, 2], x | {"channel_order": "bgra"}, y | {"expect": swapped}, name="bgra"
        ),
        make_benchmark("invert", [4, 2], pixels | {"init": 1}, y, name="integer"),
        exit_code=1,
    )
    assert get_statuses(cases) == ["passed", "passed", "launch_error"]
    assert "calls read_imagef" in cases[2]["message"]
    assert '"channel_type": "unorm_int8"' in cases[2]["message"]


def test_copies_between_buffers_and_images(cli):
    image = {"type": "float4", "image": [4, 2]}
    buffers = {
        "x": {"type": "float", "count": 32, "init": {"uniform": [0, 1]}},
        "y": {"type": "float", "count": 32, "expect": {"formula": "1 - x[i]"}},
        "between": {"type": "float4", "count": 8},
    }
    steps = [
        {"copy": "x", "to": "first"},
        {"copy": "first", "to": "second"},
        {"kernel": "invert", "global": [4, 2], "args": ["second", "first"]},
        {"copy": "first", "to": "between"},
        {"copy": "between", "to": "y"},
    ]
    suite = cli.write_suite(
        {"source": "a.cl", "buffers": buffers | {"first": image, "second": image}, "steps": steps}
    )
    (case,) = cli.run_json("run", suite, *QUICK_OPTIONS)["cases"]
    assert case["status"] == "passed"
    assert {step["kernel"]: step["launches"] for step in case["steps"]} == {
        "(copy)": 4,
        "invert": 1,
    }


def test_devices_lists_image_formats_and_sub_group_support(cli):
    device = cli.run_json("devices", "--device=cpu")["capabilities"][0]
    required_format = {
        "channel_order": "rgba",
        "channel_type": "unorm_int8",
        "access": "read_write",
    }
    assert required_format in device["image_formats"]["image2d_t"]
    text = cli.run("devices", "--device=cpu").stdout
    assert "unorm_int8" in text
    assert ["sub-groups", "yes" if device["sub_groups"] else "no"] in [
        line.replace(";", " ").split()[:2] for line in text.splitlines()
    ]
