"""The measurements of scripts/bench/load."""
import dataclasses
import os
import pathlib
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator

RUNS = 5
STRIDE = 7919  # a prime, so that object i -> i * STRIDE scatters references over the whole heap


@dataclasses.dataclass(order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: float


def measure(timer: str, job: str, path: str) -> Cost:
    """The median of several runs, after one that brings the file into the page cache."""
    runs = [Cost(*map(float, subprocess.check_output([timer, job, path]).split()))
            for _ in range(1 + RUNS)]
    return sorted(runs[1:])[RUNS // 2]


def describe(cost: Cost, path: str) -> str:
    return (f"{cost.seconds:.2f} s ({cost.cpu_seconds:.2f} s of CPU); peak memory "
            f"{cost.peak_bytes / 1e6:.0f} MB for a file of {os.path.getsize(path) / 1e6:.0f} MB")


def snapshot(objects: int) -> Iterator[bytes]:
    yield (b'{"snapshot":{"meta":{"node_fields":["type","name","id","self_size","edge_count"],'
           b'"node_types":[["object"]],"edge_fields":["type","name_or_index","to_node"],'
           b'"edge_types":[["element"]]}},"nodes":[0,0,1,32,0')
    yield from (b"\n,0,0,%d,32,1" % (2 * i + 1) for i in range(1, objects))
    yield b'],"edges":[0,0,0'
    yield from (b"\n,0,0,%d" % (i * STRIDE % objects * 5) for i in range(2, objects))
    yield b'],"strings":[""]}'


def hprof(objects: int) -> Iterator[bytes]:
    yield b"JAVA PROFILE 1.0.2\0" + struct.pack(">IQBII", 8, 0, 0x0C, 0, 41 * objects)
    yield from (struct.pack(">BQIIQQQ", 0x22, 32 * (i + 1), 0, 2, 0, 32,
                            32 * (i * STRIDE % objects + 1)) for i in range(objects))


def ruby(objects: int) -> Iterator[bytes]:
    yield b'{"type":"ROOT", "references":["0x28"]}\n'
    yield from (b'{"address":"0x%x", "type":"OBJECT", "references":["0x%x"]}\n' %
                (40 * (i + 1), 40 * (i * STRIDE % objects + 1)) for i in range(objects))


def matrix(objects: int) -> Iterator[bytes]:
    yield b"%%%%MatrixMarket matrix coordinate pattern general\n%d %d %d\n" % ((objects,) * 3)
    yield from (b"%d %d\n" % (i * STRIDE % objects + 1, i + 1) for i in range(objects))


def named_edges(objects: int) -> Iterator[bytes]:
    yield from (b"n%d,n%d\n" % (i, i * STRIDE % objects) for i in range(objects))


def print_growth(name: str, small: Cost, large: Cost) -> None:
    print(f"{name}: ten times the size takes {large.seconds / small.seconds:.1f} times the time "
          f"({small.seconds:.3f} s, then {large.seconds:.3f} s)")


def main(timer: str, real_snapshot: str, real_hprof: str, scratch: str) -> None:
    cost, bare = measure(timer, "read", real_snapshot), measure(timer, "json", real_snapshot)
    print(f"snapshot: {cost.seconds / bare.seconds:.2f} times a bare pass of yajl "
          f"({bare.seconds:.2f} s); {describe(cost, real_snapshot)}")
    cost = measure(timer, "read", real_hprof)
    print(f"hprof: {os.path.getsize(real_hprof) / 1e6 / cost.seconds:.0f} MB/s; "
          f"{describe(cost, real_hprof)}")

    costs = []
    for rows in 2_000_000, 20_000_000:
        subprocess.check_call([timer, "edges", scratch, str(rows)])
        costs.append(measure(timer, "read", scratch))
        print(f"numeric edge list of {rows // 10**6}m random rows: "
              f"{rows / 1e6 / costs[-1].seconds:.1f}m rows/s; {describe(costs[-1], scratch)}")
    print_growth("numeric edge list", *costs)

    def cost_of(write: Callable[[int], Iterator[bytes]], objects: int) -> Cost:
        with open(scratch, "wb") as file:
            file.writelines(write(objects))
        return measure(timer, "read", scratch)

    for write in snapshot, hprof, ruby, matrix, named_edges:
        print_growth(write.__name__.replace("_", " "), cost_of(write, 500_000),
                     cost_of(write, 5_000_000))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2], sys.argv[3], str(pathlib.Path(folder, "graph.csv")))
