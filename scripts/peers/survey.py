#!/usr/bin/env python3
"""Finds the slowest cases among all built-in workloads.

`gaps` ranks every op and type by its fraction of the copy bandwidth. `cliffs` sweeps each workload
over small, odd and large sizes, and prints the largest change in throughput between adjacent sizes.
"""

import argparse
import itertools
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import DEFAULT_EXECUTABLE, ClbenchRunner, JsonObject, format_time

TYPE_SIZES = {"uchar": 1, "short": 2, "int": 4, "uint": 4, "float": 4, "cdouble": 16}
NUMERIC_TYPES = ["uchar", "short", "int", "long", "float", "double"]
KEY_TYPES = ["uint", "float", "ulong", "double"]
SizeSweep = dict[int, JsonObject]


def make_benchmark(workload: str, **params: int | str) -> JsonObject:
    return {"workload": workload, "params": params}


def generate_benchmarks(runner: ClbenchRunner, input_bytes: int) -> Iterator[JsonObject]:
    """Yields a benchmark for each op and type, with about `input_bytes` bytes in each input."""

    def get_element_count(name: str) -> int:
        return input_bytes // TYPE_SIZES.get(name, 8) - 3

    for case in runner.run_command("run", "narray", "--dry-run")["cases"]:
        op, name = case["params"]["op"], case["params"]["type"]
        n = min(
            get_element_count(name),
            get_element_count(op.removeprefix("convert_")) if "convert" in op else input_bytes,
        )
        yield make_benchmark("elementwise", op=op, type=name, n=n)
    for name in NUMERIC_TYPES:
        for op in ("sum", "prod", "min", "dot", "mean", "stddev"):
            yield make_benchmark("reduce", op=op, type=name, n=get_element_count(name))
        for op in ("sum", "prod"):
            yield make_benchmark("scan", op=op, type=name, n=get_element_count(name))
    for generator, streams in itertools.product(("lcg", "philox"), (1, 7, 512, 1001, 300001)):
        yield make_benchmark(
            "random", generator=generator, streams=streams, length=input_bytes // 4 // streams
        )
    for name in KEY_TYPES:
        for values in ("none", "uint", "ulong"):
            yield make_benchmark("radix_sort", type=name, values=values, n=get_element_count(name))
        for length in (16, 100, 2048, 30011):
            arrays = get_element_count(name) // length
            yield make_benchmark("batched_sort", type=name, arrays=arrays, length=length)


def list_sizes(low: int, high: int) -> list[int]:
    """Returns the powers of two from `low` to `high`, and an odd size between each two."""
    powers = [2**k for k in range(low.bit_length() - 1, high.bit_length())]
    return sorted(powers + [int(power * 1.41) | 1 for power in powers[:-1]])


def make_size_sweeps(min_size: int, max_size: int) -> dict[str, SizeSweep]:
    """Returns the sweeps by title. Each maps a size to its benchmark."""

    def sweep_n(workload: str, **params: str) -> SizeSweep:
        return {n: make_benchmark(workload, n=n, **params) for n in list_sizes(min_size, max_size)}

    def sweep_streams(generator: str) -> SizeSweep:
        return {
            n: make_benchmark("random", generator=generator, streams=n, length=max_size // n)
            for n in list_sizes(2, max_size // 16)
        }

    def sweep_length(generator: str) -> SizeSweep:
        return {
            n: make_benchmark("random", generator=generator, streams=16, length=n // 16)
            for n in list_sizes(max(min_size, 256), max_size)
        }

    return {
        "add float": sweep_n("elementwise"),
        "atanh cfloat": sweep_n("elementwise", op="atanh", type="cfloat"),
        "sum float": sweep_n("reduce"),
        "scan uint": sweep_n("scan"),
        "sort uint": sweep_n("radix_sort"),
        "sort float": sweep_n("radix_sort", type="float"),
        "sort ulong": sweep_n("radix_sort", type="ulong"),
        "sort pairs": sweep_n("radix_sort", values="uint"),
        "batched sort, by length": {
            n: make_benchmark(
                "batched_sort", distribution="uniform", length=n, arrays=max_size // n
            )
            for n in list_sizes(4, max_size)
        },
        "lcg, by length": sweep_length("lcg"),
        "philox, by length": sweep_length("philox"),
        "lcg, by streams": sweep_streams("lcg"),
        "philox, by streams": sweep_streams("philox"),
        "monte_carlo": sweep_n("monte_carlo"),
    }


def measure_benchmarks(runner: ClbenchRunner, cases: list[JsonObject]) -> list[JsonObject]:
    named = [case | {"name": f"{case['workload']} {k}"} for k, case in enumerate(cases)]
    return runner.run_benchmarks(named, 15)


def format_title(case: JsonObject) -> str:
    return " ".join([case["workload"], *(f"{k}={v}" for k, v in case["params"].items())])


def print_bandwidth_ranking(runner: ClbenchRunner, max_size: int, pattern: str) -> None:
    selected = [
        case
        for case in generate_benchmarks(runner, 4 * max_size)
        if re.search(pattern, format_title(case))
    ]
    copy, *cases = measure_benchmarks(
        runner, [make_benchmark("peak", op="copy", n=max_size), *selected]
    )
    print("| Work | Time | Share of a copy's bandwidth |\n|:--|--:|--:|")
    for case in sorted(cases, key=lambda case: case["bytes_per_second"]):
        fraction = case["bytes_per_second"] / copy["bytes_per_second"]
        print(
            f"| {format_title(case)} | {format_time(case['time_ns']['median'])} | {fraction:.2f} |"
        )


def print_throughput_changes(runner: ClbenchRunner, max_size: int, pattern: str) -> None:
    print(
        "| Family | Steepest change in rate | Between | Items per ns, by size |\n|:--|--:|:--|:--|"
    )
    # Below 2^14 items, thread wake-up latency dominates a CPU's time, and it varies widely.
    min_size = 2**14 if runner.device == "cpu" else 4
    for title, sweep in make_size_sweeps(min_size, max_size).items():
        if not re.search(pattern, title):
            continue
        sizes = list(sweep)
        rates = [
            case["items_per_second"] for case in measure_benchmarks(runner, list(sweep.values()))
        ]
        changes = [max(pair) / min(pair) for pair in itertools.pairwise(rates)]
        index = changes.index(max(changes))
        series = " ".join(f"{rate / 1e9:.3g}" for rate in rates)
        size_pair = f"{sizes[index]} and {sizes[index + 1]}"
        print(f"| {title} | {changes[index]:.2f} | {size_pair} | {series} |", flush=True)


def main() -> None:
    reports = {"gaps": print_bandwidth_ranking, "cliffs": print_throughput_changes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("part", choices=reports)
    parser.add_argument("--filter", default="", help="a regular expression for the rows' titles")
    parser.add_argument(
        "--top", type=int, help="log2 of the largest size; default: 24 (CPU) or 25 (GPU)"
    )
    parser.add_argument("--clbench", type=Path, default=DEFAULT_EXECUTABLE)
    options = parser.parse_args()
    max_size = 2 ** (options.top or (25 if options.device == "gpu" else 24))
    with tempfile.TemporaryDirectory() as directory:
        runner = ClbenchRunner(options.clbench.resolve(), options.device, Path(directory))
        reports[options.part](runner, max_size, options.filter)


if __name__ == "__main__":
    main()
