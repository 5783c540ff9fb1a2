"""Times clbench's workloads and other libraries on the same data, with warm caches."""

import importlib.metadata
import re
import statistics
import subprocess
import timeit
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import SAMPLE_COUNT, SCRIPT_DIRECTORY, ClbenchRunner, JsonObject, RatioTable
from rows import Peer, Row

INPUT_BUFFER_NAMES = {"radix_sort": "keys", "batched_sort": "keys", "random": "seeds"}


def find_newest_cub() -> Path | None:
    """Returns the include directory of the package nvidia-cuda-cccl, if it is installed."""
    try:
        files = importlib.metadata.files("nvidia-cuda-cccl") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    return next(Path(file.locate()).parents[1] for file in files if file.match("cub/cub.cuh"))


class PeerProcesses:
    """Builds and starts each peer program when it is first needed."""

    def __init__(self, runner: ClbenchRunner) -> None:
        self.runner = runner
        self.processes: dict[str, subprocess.Popen[str]] = {}
        self.newest_cub = find_newest_cub()

    def build_program(self, program: str) -> list[str]:
        """Compiles `program` if it is out of date, and returns its command line."""
        if program == "narray":
            return ["ruby", str(SCRIPT_DIRECTORY / "narray_peers.rb")]
        nvcc = ["nvcc", "-std=c++17", "-arch=native"]
        source, compiler, libraries = {
            "cuda": ("cuda_peers.cu", nvcc, ["-lcurand"]),
            "newest_cub": ("cuda_peers.cu", [*nvcc, f"-I{self.newest_cub}"], ["-lcurand"]),
            "host": (
                "host_peers.cpp",
                ["c++", "-std=c++20", "-march=native"],
                ["-lhwy_contrib", "-lhwy"],
            ),
        }[program]
        executable = self.runner.executable.parent / f"{program}_peers"
        if (
            not executable.exists()
            or executable.stat().st_mtime < (SCRIPT_DIRECTORY / source).stat().st_mtime
        ):
            arguments = ["-O3", str(SCRIPT_DIRECTORY / source), *libraries, "-o", str(executable)]
            subprocess.run(compiler + arguments, check=True)
        return [str(executable)]

    def send_request(self, peer: Peer, request: str) -> float:
        """The time of "cub" is the shorter of the toolkit's CUB and the newest one."""
        programs = [peer.program]
        if peer.program == "cub":
            programs = ["cuda", "newest_cub"] if self.newest_cub else ["cuda"]
        return min(self.query_program(name, f"{peer.operation} {request}") for name in programs)

    def query_program(self, program: str, request: str) -> float:
        if program not in self.processes:
            self.processes[program] = subprocess.Popen(
                self.build_program(program),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        process = self.processes[program]
        assert process.stdin and process.stdout
        print(request, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    def measure_time_ns(self, peer: Peer, row: Row, case: JsonObject) -> float:
        input_path = self.runner.temporary_directory / "a.raw"
        item_count = int(case["work"]["items"])
        if peer.program == "clbench":
            peak_case = self.runner.run_benchmark(
                {"workload": "peak", "params": {"op": peer.operation, "n": item_count}}
            )
            return float(peak_case["time_ns"]["median"])
        if peer.program == "numpy":
            a, b = (
                np.fromfile(path, np.float32)
                for path in (input_path, input_path.with_name("b.raw"))
            )
            out = np.empty_like(a)
            times = timeit.repeat(
                lambda: getattr(np, peer.operation)(a, b, out=out), number=1, repeat=SAMPLE_COUNT
            )
            return 1e9 * statistics.median(times)
        if peer.operation == "copy":  # the time that a copy would take to move as many bytes
            input_bytes = input_path.stat().st_size
            return float(
                self.send_request(peer, f"{input_path} {input_bytes // 4}")
                * case["work"]["bytes"]
                / (2 * input_bytes)
            )
        return self.send_request(peer, f"{input_path} {item_count} {row.params.get('length', 0)}")


def make_benchmark(row: Row) -> JsonObject:
    """Returns the benchmark for `row`, whose input buffers are in files for the peers to read."""
    input_buffer: JsonObject = {"init": {"file": "a.raw"}} if row.key_set else {"save": "a.raw"}
    buffers = {INPUT_BUFFER_NAMES.get(row.workload, "a"): input_buffer}
    if any(peer.program == "narray" and peer.operation != "atanh" for peer in row.peers):
        buffers["b"] = {"save": "b.raw"}
    return {"workload": row.workload, "params": row.params, "buffers": buffers}


def measure_kernels(
    runner: ClbenchRunner, rows: list[Row], pattern: str, round_count: int, table: RatioTable
) -> None:
    """Alternates between clbench and the peers, and reports the round with the median ratio."""
    peers = PeerProcesses(runner)
    group_ratios: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        if not re.search(pattern, row.title):
            continue
        if row.key_set:
            row.key_set.generate_keys().tofile(runner.temporary_directory / "a.raw")
        time_pairs: dict[Peer, list[tuple[float, float]]] = {peer: [] for peer in row.peers}
        for _ in range(round_count):
            case = runner.run_benchmark(make_benchmark(row), f"--tuning={row.tuning}")
            for peer in row.peers:
                time_pairs[peer].append(
                    (case["time_ns"]["median"], peers.measure_time_ns(peer, row, case))
                )
        for peer, times in time_pairs.items():
            clbench_ns, peer_ns = sorted(times, key=lambda pair: pair[1] / pair[0])[
                round_count // 2
            ]
            table.add_row(row.title, clbench_ns, peer.name, peer_ns, peer.target_ratio)
            if row.group:
                group_ratios[row.group].append(peer_ns / clbench_ns)
    for group, ratios in group_ratios.items():
        print(f"| {group}: geometric mean | | | | {statistics.geometric_mean(ratios):.2f} | |")
