"""Generates keys with the distributions that applications sort."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[Any]
Generator = np.random.Generator


def spread_bits(coordinates: Keys) -> Keys:
    """Inserts two zero bits above each of the 10 low bits of `coordinates`."""
    for shift, mask in ((16, 0x030000FF), (8, 0x0300F00F), (4, 0x030C30C3), (2, 0x09249249)):
        coordinates = (coordinates | coordinates << shift) & mask
    return coordinates


def make_morton_codes(generator: Generator, count: int) -> Keys:
    """Returns the 30-bit Morton codes of points in 40 Gaussian clusters of different radii."""
    clusters = generator.integers(0, 40, count, np.uint8)
    radii = generator.uniform(4, 60, 40).astype(np.float32)[clusters]
    codes = np.zeros(count, np.uint32)
    for axis in range(3):
        centers = generator.uniform(100, 924, 40).astype(np.float32)[clusters]
        points = centers + radii * generator.standard_normal(count, np.float32)
        codes |= spread_bits(points.clip(0, 1023).astype(np.uint32)) << axis
    return codes


def make_log_normal_reals(generator: Generator, count: int) -> Keys:
    return np.exp(2 * generator.standard_normal(count, np.float32))


def make_tile_depth_keys(generator: Generator, count: int) -> Keys:
    """Returns the index of one of 120 x 68 screen tiles above the 19 high bits of a depth."""
    columns, rows = (
        (size * (0.5 + 0.2 * generator.standard_normal(count, np.float32)) % size).astype(np.uint32)
        for size in (120, 68)
    )
    depths = 5 * np.exp(0.7 * generator.standard_normal(count, np.float32))
    keys: Keys = (rows * 120 + columns) << 19 | depths.view(np.uint32) >> 13
    return keys


def make_timestamps(generator: Generator, count: int) -> Keys:
    """Returns increasing times, each delayed by up to about 1000 positions."""
    times = np.cumsum(generator.integers(0, 20, count, np.uint32), dtype=np.uint32)
    keys: Keys = 1_700_000_000 + times + generator.integers(0, 10_000, count, np.uint32)
    return keys


def make_skewed_bits(generator: Generator, count: int) -> Keys:
    """Returns keys in which each bit is set with probability 1/8."""
    keys: Keys = np.bitwise_and.reduce(generator.integers(0, 2**32, (3, count), np.uint32))
    return keys


def make_hashed_words(generator: Generator, count: int) -> Keys:
    """Returns the hashes of a million words whose frequencies follow Zipf's law."""
    ranks = (10 ** (6 * generator.random(count, np.float32))).astype(np.uint32)
    keys: Keys = generator.integers(0, 2**32, 10**6 + 1, np.uint32)[ranks]
    return keys


DISTRIBUTIONS: dict[str, Callable[[Generator, int], Keys]] = {
    "Morton codes": make_morton_codes,
    "tile and depth": make_tile_depth_keys,
    "uniform reals": lambda generator, count: generator.random(count, np.float32),
    "normal reals": lambda generator, count: generator.standard_normal(count, np.float32),
    "log-normal reals": make_log_normal_reals,
    "ids below 50000": lambda generator, count: generator.integers(0, 50_000, count, np.uint32),
    "timestamps": make_timestamps,
    "skewed bits": make_skewed_bits,
    "hashed words": make_hashed_words,
}


@dataclass(frozen=True)
class KeySet:
    distribution: str
    count: int

    def get_type_name(self) -> str:
        return "float" if self.distribution.endswith("reals") else "uint"

    def generate_keys(self) -> Keys:
        return DISTRIBUTIONS[self.distribution](np.random.default_rng(self.count), self.count)


KEY_SETS = [
    KeySet("log-normal reals", 100_003),
    KeySet("Morton codes", 250_007),
    KeySet("uniform reals", 700_001),
    KeySet("tile and depth", 1_500_007),
    KeySet("hashed words", 2_700_001),
    KeySet("ids below 50000", 5_000_011),
    KeySet("skewed bits", 8_000_009),
    KeySet("log-normal reals", 13_000_027),
    KeySet("Morton codes", 21_000_037),
    KeySet("tile and depth", 35_000_011),
    KeySet("timestamps", 60_000_011),
    KeySet("normal reals", 99_999_989),
]
