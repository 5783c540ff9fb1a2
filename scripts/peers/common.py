"""Runs clbench, and prints the table of time ratios."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
DEFAULT_EXECUTABLE = SCRIPT_DIRECTORY.parents[1] / "build/clbench"
SAMPLE_COUNT = 21
JsonObject = dict[str, Any]


@dataclass
class ClbenchRunner:
    executable: Path
    device: str
    temporary_directory: Path

    def make_command(self, *arguments: str | Path) -> list[str]:
        options = ["--device", self.device, "--format", "json"]
        return [str(self.executable), *map(str, arguments), *options]

    def run_command(self, *arguments: str | Path) -> Any:
        """Returns the parsed output. Raises RuntimeError unless every case passes its check."""
        process = subprocess.run(self.make_command(*arguments), stdout=subprocess.PIPE, text=True)
        if process.returncode != 0:
            raise RuntimeError(
                f"clbench {arguments} exited with {process.returncode}: {process.stdout[-3000:]}"
            )
        return json.loads(process.stdout)

    def get_device_info(self) -> JsonObject:
        device_info: JsonObject = self.run_command("devices")["devices"][0]
        return device_info

    def write_suite(self, *benchmarks: JsonObject) -> Path:
        path = self.temporary_directory / "suite.json"
        path.write_text(json.dumps({"benchmarks": benchmarks}))
        return path

    def run_benchmarks(
        self, benchmarks: list[JsonObject], sample_count: int, *options: str
    ) -> list[JsonObject]:
        """Returns the result of each case, measured with warm caches."""
        suite = self.write_suite(*benchmarks)
        result = self.run_command(
            "run", suite, "--cache=hot", f"--samples={sample_count}", *options
        )
        cases: list[JsonObject] = result["cases"]
        return cases

    def run_benchmark(self, benchmark: JsonObject, *options: str) -> JsonObject:
        return self.run_benchmarks([benchmark], SAMPLE_COUNT, *options)[0]


class RatioTable:
    """Prints a Markdown table, and counts the rows whose ratio is below its target."""

    def __init__(self) -> None:
        self.failure_count = 0
        print("| Work | clbench | Peer | Its time | Ratio | Target |\n|:--|--:|:--|--:|--:|--:|")

    def add_row(
        self, title: str, clbench_ns: float, peer: str, peer_ns: float, target_ratio: float | None
    ) -> None:
        ratio = peer_ns / clbench_ns
        target_text = "" if target_ratio is None else f"{target_ratio:g}"
        if target_ratio is not None and ratio < target_ratio:
            target_text += " MISSED"
            self.failure_count += 1
        cells = [title, format_time(clbench_ns), peer, format_time(peer_ns), f"{ratio:.2f}"]
        print("| " + " | ".join([*cells, target_text]) + " |", flush=True)


def format_time(nanoseconds: float) -> str:
    for unit, unit_ns in (("s", 1e9), ("ms", 1e6)):
        if nanoseconds >= 0.9995 * unit_ns:
            return f"{nanoseconds / unit_ns:.3g} {unit}"
    return f"{nanoseconds / 1e3:.3g} µs"
