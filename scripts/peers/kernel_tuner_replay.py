"""Searches a recorded space in Kernel Tuner's simulation mode."""

import csv
import functools
import json
import random
import tempfile
import warnings
from pathlib import Path

import numpy as np
from constraint import FunctionConstraint  # type: ignore[import-not-found]
from kernel_tuner import tune_kernel

Configuration = tuple[int | float | str, ...]


def parse_value(text: str) -> int | float | str:
    try:
        return float(text) if "." in text else int(text)
    except ValueError:
        return text


@functools.cache
def read_times_ms(space: Path) -> tuple[list[str], dict[Configuration, float | None]]:
    """Returns the parameter names, and the time of each configuration; None if it failed."""
    with space.open(newline="") as file:
        rows = list(csv.DictReader(file))
    names = [name for name in rows[0] if name != "time_ms"]
    return names, {
        tuple(parse_value(row[name]) for name in names): (
            float(row["time_ms"]) if row["time_ms"] else None
        )
        for row in rows
    }


@functools.cache
def format_cache_file(space: Path) -> str:
    names, times_ms = read_times_ms(space)
    entries = {
        ",".join(map(str, configuration)): dict(zip(names, configuration, strict=True))
        | {"time": time_ms or "RuntimeFailedConfig"}
        | dict.fromkeys(("compile_time", "verification_time", "benchmark_time"), 0)
        for configuration, time_ms in times_ms.items()
    }
    header = {"device_name": "recorded", "kernel_name": "recorded", "tune_params_keys": names}
    return json.dumps(header | {"cache": entries}, indent=0)


def find_best_time_ms(space: Path, strategy: str, budget: int, seed: int) -> float:
    """Returns the best time among the first `budget` distinct configurations that are evaluated."""
    names, times_ms = read_times_ms(space)
    columns = zip(*times_ms, strict=True)
    values = {name: sorted(set(column)) for name, column in zip(names, columns, strict=True)}
    random.seed(seed)
    np.random.seed(seed)
    with tempfile.TemporaryDirectory() as directory, warnings.catch_warnings(action="ignore"):
        cache_path = Path(directory) / "cache.json"
        cache_path.write_text(format_cache_file(space))
        results, _ = tune_kernel(
            "recorded",
            "",
            1,
            [],
            values,
            restrictions=[FunctionConstraint(lambda *entries: entries in times_ms)],
            strategy=strategy,
            strategy_options={"max_fevals": budget},
            cache=str(cache_path),
            simulation_mode=True,
            lang="OpenCL",
            quiet=True,
        )
    evaluated = dict.fromkeys(tuple(result[name] for name in names) for result in results)
    times = [times_ms[entry] or float("inf") for entry in evaluated if entry in times_ms]
    return min(times[:budget], default=float("inf"))
