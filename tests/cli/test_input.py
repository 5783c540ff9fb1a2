"""Encodings and formats of input files, and the input size limits."""

import io
import json
import os
import re
import subprocess

import numpy as np
import pytest
from conftest import CLBENCH, make_doubling_benchmark, make_workload_benchmark


def encode_npy(values, version=(1, 0)):
    file = io.BytesIO()
    np.lib.format.write_array(file, values, version)
    return file.getvalue()


def encode_compressed_npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def make_file_input_benchmark(name, **overrides):
    benchmark = make_doubling_benchmark(4)
    benchmark["buffers"]["x"]["init"] = {"file": name, **overrides}
    benchmark["buffers"]["y"]["expect"] = [2, -4, 6, 80]
    return benchmark


VALUES = np.array([1, -2, 3, 40], np.int32)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.npy", encode_npy(VALUES)),
        ("x.npy", encode_npy(VALUES.astype(">f8").reshape(2, 2), (2, 0))),
        ("X.NPY", encode_npy(VALUES.astype("i1"), (3, 0))),
        ("mes données/x.txt", "\ufeff1 -2\r\n\t+3\r\n4e1"),
        ("x.raw", VALUES.tobytes()),
        ("x.npy", encode_npy(np.asfortranarray(VALUES.reshape(2, 2)))),
        ("x.npz", encode_compressed_npz(w=VALUES + 1, x=VALUES)),
        ("x.csv", "\ufeffa;b\r\n1,0;-2\r\n3;40\r\n"),
    ],
    ids=range(8),
)
def test_a_data_file_gives_the_same_values(cli, name, content):
    cli.write_file(name, content)
    cli.expect_passed(make_file_input_benchmark(name))


@pytest.mark.parametrize(
    ("name", "content", "pattern"),
    [
        ("x.csv", "1,#N/A\n3,40\n", r"x\.csv:1: column 2: '#N/A' is a missing value"),
        ("x.npy", encode_npy(VALUES + 0.5), r"1\.5 .*\bint\b"),
        ("x.npy", encode_npy(VALUES)[:-3], r"\b4 values\b.*\b13 bytes"),
        ("x.npy", encode_npy(VALUES[:3]), r"\b3 values\b.*\b4\b"),
        ("x.txt", "1,5 2 3 4", "'5 2 3 4' is not a number"),
        ("x.txt", "1 2 3 4".encode("utf-16")[:-1], "UTF-16"),
        ("x.dat", "1 2 3 4", "format"),
        ("x.bin", b"12345", r"\b5 bytes\b.*\b4 bytes"),
    ],
    ids=range(8),
)
def test_an_invalid_data_file_is_rejected_with_its_name(cli, name, content, pattern):
    cli.write_file(name, content)
    error = cli.expect_input_error("run", cli.write_suite(make_file_input_benchmark(name)))
    # The lines after the first quote the suite, and must not satisfy the pattern.
    assert re.search(pattern, error.splitlines()[0])
    assert name in error


def test_exec_reads_and_saves_pictures_and_arrays_as_images(cli):
    cli.write_file(
        "copy.cl",
        """kernel void copy(read_only image2d_t source, write_only image2d_t destination) {
             int2 position = (int2)(get_global_id(0), get_global_id(1));
             write_imagef(destination, position, read_imagef(source, position));
           }""",
    )
    pixels = np.arange(24, dtype=np.uint8).reshape(2, 3, 4) * 10
    pixels[..., 3] = 255
    np.save("pixels.npy", pixels)
    ppm = b"P6\n3 2\n255\n" + pixels[..., :3].tobytes()
    cli.write_file("in.ppm", ppm)
    for source, saved in [("in.ppm", "a.png"), ("a.png", "b.npz"), ("b.npz:destination", "c.ppm")]:
        cli.run(
            *("exec", "copy.cl", "--global=3,2", "--check-only", f"--arg=source={source}"),
            *("--arg=destination=out:3,2:uchar4", "--expect=destination=pixels.npy"),
            f"--save=destination={saved}",
        )
    assert np.array_equal(np.load("b.npz")["destination"], pixels)
    assert (cli.directory / "c.ppm").read_bytes() == ppm


def test_exec_reads_a_structured_array_for_a_pointer_to_a_struct(cli):
    cli.write_file(
        "scale.cl",
        """typedef struct { char factor; float value; } Item;
           kernel void scale(global const Item* items, global float* y) {
             y[get_global_id(0)] = items[get_global_id(0)].factor * items[get_global_id(0)].value;
           }""",
    )
    fields = [("factor", "i1"), ("value", ">f4")]
    for name, is_aligned in [("aligned.npy", True), ("packed.npy", False)]:
        np.save(name, np.array([(2, 1.5), (-3, 4)], np.dtype(fields, align=is_aligned)))
    command = ("exec", "scale.cl", "--global=2", "--check-only", "--arg=y=out:2")
    cli.run(*command, "--arg=items=aligned.npy", "--expect=y=[3, -12]")
    assert "align=True" in cli.expect_input_error(*command, "--arg=items=packed.npy")


def test_a_workload_reads_a_column_and_saves_a_table(cli):
    cli.write_file("x.csv", ",name,size\n0,p,5\n1,q,7\n2,r,1\n")
    buffers = {"keys": {"init": {"file": "x.csv", "key": "size"}}, "sorted_keys": {"save": "y.csv"}}
    cli.expect_passed(make_workload_benchmark("radix_sort", buffers))
    assert np.loadtxt("y.csv", delimiter=",").tolist() == [1, 5, 7]


def test_a_suite_with_a_bom_and_crlf(cli):
    text = "// note\n" + json.dumps(
        {"benchmarks": [make_doubling_benchmark(source="../k.cl")]}, indent=1
    )
    cli.write_file("é à/my suite.json", "\ufeff" + text.replace("\n", "\r\n"))
    assert (
        "1 passed"
        in cli.run("run", "é à/my suite.json", "--check-only", env={"LC_ALL": "C"}).stdout
    )


def test_a_bad_suite_gives_file_line_and_column(cli):
    cli.write_file("bad.json", '{"benchmarks": [\n  {"workload": "scan", "params": {"n": 4,}}]}')
    assert "bad.json:2:42" in cli.expect_input_error("run", "mission", "bad.json")


def test_outputs_never_replace_inputs(cli):
    cli.write_file("x.txt", "1 2 3")
    suite = cli.write_suite(
        make_workload_benchmark(
            "scan", {"a": {"init": {"file": "x.txt"}}, "out": {"save": "./x.txt"}}
        )
    )
    assert "overwrite" in cli.expect_input_error("run", suite)
    assert "overwrite" in cli.expect_input_error(
        "run", cli.write_suite(make_doubling_benchmark()), "-o", "suite.json"
    )
    assert "both" in cli.expect_input_error(
        "run",
        cli.write_suite(make_workload_benchmark("scan", {"out": {"save": "o.npy"}}, n=[1, 2])),
    )


@pytest.mark.parametrize(
    "text",
    [
        lambda: " " * (2**24 + 1),
        lambda: '{"benchmarks": ' + "[" * 100000,
        lambda: json.dumps(
            {
                "benchmarks": [
                    make_doubling_benchmark(params={key: list(range(100)) for key in "abcde"})
                ]
            }
        ),
    ],
)
def test_input_over_a_limit_is_rejected(cli, text):
    cli.write_file("big.json", text())
    assert "limit" in cli.expect_input_error("run", "big.json")


def test_worker_memory_does_not_grow_with_the_case_count(cli):
    def measure_peak_rss_kib(count):
        suite = cli.write_suite(
            make_doubling_benchmark("n", params={"n": list(range(4096, 4096 + count))})
        )
        suite_text = json.loads((cli.directory / suite).read_text())
        suite_text["benchmarks"][0]["steps"][0]["local"] = 1
        cli.write_file(suite, json.dumps(suite_text))
        process = subprocess.Popen(
            [CLBENCH, "run", suite, "--check-only"], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    measure_peak_rss_kib(1)  # the compiler's memory does not count
    assert measure_peak_rss_kib(1100) < measure_peak_rss_kib(100) + 4096


def test_cases_that_differ_only_in_settings_are_duplicates(cli):
    scan = make_workload_benchmark("scan", n=9)
    names = [
        cli.write_suite(scan, name=f"{cache}.json", settings={"cache": cache})
        for cache in ("hot", "cold")
    ]
    assert "duplicate case id" in cli.expect_input_error("run", *names)
    cli.run("run", "mission", "quick", "narray", "primitives", "peak", "--dry-run")
