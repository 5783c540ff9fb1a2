"""Calls a reference or a generator in Python.

Usage: python_driver.py SCRIPT FUNCTION OUTPUTS UNCHECKED DIRECTORY

OUTPUTS is a JSON object with the shape of each buffer that FUNCTION must give. UNCHECKED is a JSON
list of the buffers that the kernels may write, and that have no check. DIRECTORY has the layout
that docs/references.md gives for a command.
"""

from __future__ import annotations

import inspect
import json
import sys
import tokenize
import traceback
import types
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

try:
    import numpy as np
except ImportError:
    sys.exit(f"{sys.executable} has no NumPy; install it, or set CLBENCH_PYTHON to another Python")


def load_function(script: Path, name: str) -> Callable[..., Any]:
    sys.path[0] = str(script.parent)
    sys.argv = [str(script)]
    # The prefix keeps a script such as select.py from replacing a standard module.
    module = types.ModuleType(f"clbench_{script.stem}")
    module.__file__ = str(script)
    sys.modules[module.__name__] = module
    with tokenize.open(script) as file:
        exec(compile(file.read(), script, "exec"), module.__dict__)
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        sys.exit(f'it has no function {name}(); define one, or name another with "function"')
    return function


def load_arguments(function: Callable[..., Any], directory: Path) -> dict[str, Any]:
    values = json.loads((directory / "params.json").read_text(encoding="utf-8"))
    paths = {path.stem: path for path in directory.glob("*.npy")}
    available_names = sorted({*values, *paths})
    names = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD:
            names += available_names
        elif name in available_names:
            names.append(name)
        elif parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL:
            sys.exit(
                f"its argument '{name}' is not a buffer that it can read, a parameter or a "
                f'"let" value; rename it, or add it to the benchmark'
            )
    return {name: np.load(paths[name]) if name in paths else values[name] for name in names}


def is_unchanged(name: str, values: Any, directory: Path) -> bool:
    return bool(np.asarray(values).tobytes() == np.load(directory / f"{name}.npy").tobytes())


def reject_unchecked_outputs(outputs: Any, unchecked_names: list[str], directory: Path) -> None:
    for name in unchecked_names if isinstance(outputs, Mapping) else []:
        if name in outputs and not is_unchanged(name, outputs[name], directory):
            sys.exit(
                f"it computes '{name}', which is not checked; give that buffer "
                f'"expect": "reference" (--expect {name}=reference), or "scratch": true'
            )


def get_outputs(
    result: Any, arguments: dict[str, Any], names: list[str], directory: Path
) -> Mapping[str, Any]:
    """Returns the values of `names` from the function's `result`, or else from its `arguments`."""
    advice = "return {" + ", ".join(f'"{name}": ...' for name in names) + "}"
    if result is None:
        result = {name: arguments[name] for name in names if name in arguments}
        if all(is_unchanged(name, array, directory) for name, array in result.items()):
            sys.exit(f"it returned None and changed no output in place; {advice}")
    elif not isinstance(result, Mapping):
        if len(names) > 1:
            sys.exit(f"it returned {type(result).__name__}; {advice}")
        result = {names[0]: result}
    for name in names:
        if name not in result:
            sys.exit(f"it returned no values for '{name}'; {advice}")
    return {name: result[name] for name in names}


def convert_output(name: str, values: Any, shape: list[int], dtype: str) -> Any:
    array = np.asarray(values)
    # NumPy makes float64 of a list that has integers on both sides of 2^63.
    if array.dtype.kind in "fO" and (array is not values or array.dtype.kind == "O"):
        items = np.asarray(values, dtype=object)
        if all(isinstance(item, (int, np.integer)) for item in items.flat):
            array = items.astype(dtype)
    if array.dtype.kind == "f" and dtype in ("i8", "u8") and np.any(np.abs(array) > 2**53):
        sys.exit(f"it returned reals above 2^53 for '{name}', which are not exact; use {dtype}")
    if array.dtype.kind not in "biufcV":
        sys.exit(f"it returned {type(values).__name__} of dtype {array.dtype} for '{name}'")
    if array.dtype.kind == "V":
        return array
    is_transposed = array.ndim == len(shape) > 1 and sorted(array.shape) == sorted(shape)
    if is_transposed and np.squeeze(array).shape != tuple(size for size in shape if size > 1):
        sys.exit(f"it returned the shape {array.shape} for '{name}', which has {tuple(shape)}")
    if array.dtype.kind == "b" or array.dtype.kind == np.dtype(dtype).kind in "fc":
        with np.errstate(over="ignore"):
            array = array.astype(dtype)
    return array.ravel()


def main() -> None:
    script, function_name, outputs_text, unchecked_text, directory_name = sys.argv[1:]
    outputs = json.loads(outputs_text)
    directory = Path(directory_name)
    function = load_function(Path(script), function_name)
    arguments = load_arguments(function, directory)
    result = function(**arguments)
    reject_unchecked_outputs(
        arguments if result is None else result, json.loads(unchecked_text), directory
    )
    for name, values in get_outputs(result, arguments, list(outputs), directory).items():
        np.save(
            directory / "expected" / f"{name}.npy", convert_output(name, values, **outputs[name])
        )


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        sys.stdout.flush()
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)
