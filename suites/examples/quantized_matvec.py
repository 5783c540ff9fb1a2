"""The generator and the reference of quantized_matvec.json."""

import numpy as np
from numpy.typing import NDArray

BLOCK = np.dtype([("scale", "<f2"), ("nibbles", "u1", 16)])


def generate(rows: int, columns: int, seed: int) -> dict[str, NDArray[np.uint8]]:
    rng = np.random.default_rng(seed)
    blocks = np.empty(rows * columns // 32, BLOCK)
    blocks["scale"] = rng.uniform(0.01, 0.1, len(blocks))
    blocks["nibbles"] = rng.integers(0, 256, (len(blocks), 16))
    return {"weights": blocks.view(np.uint8)}


def reference(
    weights: NDArray[np.uint8], x: NDArray[np.float32], columns: int, x_start: int
) -> dict[str, NDArray[np.float64]]:
    blocks = weights.view(BLOCK)
    levels = np.hstack([blocks["nibbles"] & 15, blocks["nibbles"] >> 4]).astype(np.float64) - 8
    matrix = (levels * blocks["scale"][:, None]).reshape(-1, columns)
    return {"y": matrix @ x[x_start:]}
