"""Compares the suite `peak` with clpeak. Rates are shown as the time for 10^9 bytes or FLOPs."""

import re
import shutil
import statistics
import subprocess

from common import ClbenchRunner, RatioTable

# For each section of clpeak's output: clpeak's option, and clbench's case filter and result field.
SECTIONS = {
    "Global memory bandwidth": ("--global-bandwidth", "op=read", "bytes_per_second"),
    "Single-precision compute": ("--compute-sp", "op=flops/type=float", "flops_per_second"),
    "Double-precision compute": ("--compute-dp", "op=flops/type=double", "flops_per_second"),
}


def measure_peak(runner: ClbenchRunner, pattern: str, round_count: int, table: RatioTable) -> None:
    if not shutil.which("clpeak") or not re.search(pattern, "peak"):
        return
    device_name = runner.get_device_info()["name"]
    for section, (option, case_filter, field) in SECTIONS.items():
        clbench_rates, clpeak_rates = [], []
        for _ in range(round_count):
            result = runner.run_command("run", "peak", "--filter", case_filter)
            clbench_rates.append(result["cases"][0][field] / 1e9)
            output = subprocess.check_output(["clpeak", "--use-event-timer", option], text=True)
            section_text = (
                output.split(f"Device: {device_name}")[1].split(section)[1].split("\n\n")[0]
            )
            clpeak_rates.append(max(map(float, re.findall(r": *([\d.]+)", section_text))))
        times = [1e9 / statistics.median(rates) for rates in (clbench_rates, clpeak_rates)]
        table.add_row(f"{section}, for 10^9", times[0], "clpeak", times[1], 0.97)
