"""The rows of measure.py: each workload, its peers, and the target for peer time / clbench time."""

from dataclasses import dataclass

from application_keys import KEY_SETS, KeySet

Params = dict[str, int | str]


@dataclass(frozen=True)
class Peer:
    name: str
    program: str  # cub, cuda, host, narray, numpy, or clbench for one of its own `peak` ops
    operation: str
    target_ratio: float | None = None


@dataclass(frozen=True)
class Row:
    title: str
    workload: str
    params: Params
    peers: list[Peer]
    tuning: str = "auto"
    key_set: KeySet | None = None  # replaces the workload's generated keys
    group: str | None = None  # the geometric mean of a group's ratios is also printed


def make_cuda_peers(name: str, operation: str, target_ratio: float | None = None) -> list[Peer]:
    return [Peer(name, "cuda", operation, target_ratio)]


def make_cub_peers(operation: str, target_ratio: float | None = None) -> list[Peer]:
    return [Peer("CUB", "cub", operation, target_ratio)]


def make_sort_row(
    size: str, target_ratio: float | None, tuning: str = "auto", **extra_params: str
) -> Row:
    """`size` is a number of keys, as digits or as a power such as 2^20."""
    operation = f"sort_{extra_params.get('type', 'uint')}" + "_pairs" * ("values" in extra_params)
    words = [f"sort {size}", *(f"{key}={value}" for key, value in extra_params.items())]
    title = " ".join(words if tuning == "auto" else [tuning, *words])
    params: Params = {"n": size, **extra_params}
    return Row(title, "radix_sort", params, make_cub_peers(operation, target_ratio), tuning)


def make_application_rows() -> list[Row]:
    rows = []
    for group, values, suffix, target_ratio in (
        ("application keys", "none", "", 1.1),
        ("application pairs", "uint", "_pairs", 1.0),
    ):
        for key_set in KEY_SETS:
            type_name = key_set.get_type_name()
            rows.append(
                Row(
                    f"{group}: {key_set.count} {key_set.distribution}",
                    "radix_sort",
                    {"type": type_name, "values": values},
                    make_cub_peers(f"sort_{type_name}{suffix}", target_ratio),
                    key_set=key_set,
                    group=group,
                )
            )
    return rows


def make_portable_rows() -> list[Row]:
    return [
        *(make_sort_row(size, 1.1, "portable") for size in ("2^20", "2^24", "2^28")),
        make_sort_row("2^28", 0.75, "portable", values="uint"),
        Row("portable scan 2^28", "scan", {"n": 2**28}, make_cub_peers("scan", 0.85), "portable"),
    ]


def make_gpu_sort_rows() -> list[Row]:
    distributions = ["sorted", "reversed", "all_equal", "few_distinct", "low_entropy", "zipf"]
    rows = [make_sort_row("2^28", 1.6)]
    rows += [make_sort_row(size, 1.3) for size in ("2^24", "2^20", "2^16")]
    rows += [make_sort_row(size, 1.5) for size in ("3000017", "300007")]
    for size in ("2^28", "2^24"):
        rows += [make_sort_row(size, 0.9, distribution=name) for name in distributions]
        rows.append(make_sort_row(size, 0.9, type="float", distribution="normal"))
    rows += [
        make_sort_row("2^28", 1.0, values="uint"),
        make_sort_row("2^24", 1.0, values="uint"),
        make_sort_row("2^27", None, type="ulong"),
    ]
    peers = [
        Peer("CUB segmented", "cub", "segmented_sort", 2),
        Peer("CUB block", "cub", "block_sort", 1),
    ]
    for arrays in (512, 32768):
        params: Params = {"arrays": arrays, "length": 2048, "distribution": "uniform"}
        rows.append(Row(f"sort {arrays} arrays of 2048", "batched_sort", params, peers))
    return rows


def make_gpu_rows() -> list[Row]:
    n = 2**28
    atanh_params: Params = {"op": "atanh", "type": "cfloat", "n": n // 2}
    rows = [
        *make_gpu_sort_rows(),
        *make_application_rows(),
        *make_portable_rows(),
        Row("scan 2^28", "scan", {"n": n}, make_cub_peers("scan", 1.05)),
        Row("sum 2^28", "reduce", {"n": n}, make_cub_peers("sum", 0.97)),
        Row(
            "atanh 2^27 cfloat",
            "elementwise",
            atanh_params,
            make_cuda_peers("Thrust", "atanh", 1.05),
        ),
    ]
    generators = {
        "lcg": make_cuda_peers("cuRAND XORWOW", "xorwow", 2.7),
        "philox": make_cuda_peers("cuRAND Philox", "philox", 0.97),
    }
    for generator, peers in generators.items():
        for streams in (512, 2**20):
            params: Params = {"generator": generator, "streams": streams, "length": n // streams}
            rows.append(Row(f"{generator} 2^28, {streams} streams", "random", params, peers))
    type_sizes = {"uchar": 1, "short": 2, "int": 4, "uint": 4, "long": 8, "float": 4, "double": 8}
    for name, size in (type_sizes | {"cfloat": 8, "cdouble": 16}).items():
        for op in ["add", "mul", "div"] + (["mod"] if name in type_sizes else []):
            params = {"op": op, "type": name, "n": 2**30 // size}
            rows.append(
                Row(
                    f"{op} {name}, 1 GiB",
                    "elementwise",
                    params,
                    make_cuda_peers("copy", "copy", 0.95),
                )
            )
    return rows


def make_cpu_rows() -> list[Row]:
    def make_elementwise_row(
        op: str, type_name: str, target_ratio: float, *other_peers: Peer
    ) -> Row:
        peers = [Peer("NArray", "narray", op, target_ratio), *other_peers]
        return Row(
            f"{op} 10^6 {type_name}",
            "elementwise",
            {"op": op, "type": type_name, "n": 10**6},
            peers,
        )

    n = 2**24
    vqsort = Peer("vqsort", "host", "vqsort", 1)
    batch_params: Params = {
        "type": "uint",
        "arrays": 8192,
        "length": 2048,
        "distribution": "uniform",
    }
    lcg_params: Params = {"streams": 512, "length": n // 512}
    return [
        make_elementwise_row("atanh", "cfloat", 50),
        make_elementwise_row("mod", "float", 15),
        make_elementwise_row("add", "float", 5, Peer("NumPy", "numpy", "add")),
        Row(
            "sort 2^24", "radix_sort", {"n": n}, [vqsort, Peer("std::sort", "host", "std_sort", 10)]
        ),
        Row("sort 8192 arrays of 2048", "batched_sort", batch_params, [vqsort]),
        Row("scan 2^24", "scan", {"n": n}, [Peer("std::exclusive_scan", "host", "std_scan", 1)]),
        Row("lcg 2^24", "random", lcg_params, [Peer("fill", "clbench", "write", 0.8)]),
    ]
