#!/usr/bin/env python3
"""Time the `cpu` device beside the kernels' twins in ISPC, on one thread each.

The twins are built without FMA for each target that the processor can run, and the fastest counts.
All results are first checked against a JVM's. A time is the least of a whole call or warm `launch`,
and the speed-up is ISPC's over ours. Needs a JDK, ispc and a C compiler.
"""

import argparse
import ctypes
import os
import statistics
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import graal_py
from benchmarks.compare import HERE, baseline_command, check, jdk_tool, output, read_inputs

ROUNDS = 9
TARGETS = {  # By the processor flag that they need.
    "avx2": ["avx2-i32x8", "avx2-i32x16", "avx2-i64x4"],
    "avx512vl": ["avx512skx-i32x8", "avx512skx-i32x16", "avx512skx-i16x32"],
}


def build(target: str, folder: Path) -> ctypes.CDLL:
    code, library = folder / f"{target}.o", folder / f"{target}.so"
    flags = "-O3", "--pic", "--opt=disable-fma", "--woff", f"--target={target}"
    output("ispc", *flags, HERE / "twins.ispc", "-o", code)
    output("cc", "-shared", code, "-lm", "-o", library)
    return ctypes.CDLL(str(library))


def twin(name: str, library: ctypes.CDLL, dump: Path) -> Callable[[], object]:
    """Return a call of a twin on inputs of its own, which has been checked."""
    n, args = read_inputs(dump)
    values = [
        np.ctypeslib.as_ctypes(arg if isinstance(arg, np.ndarray) else np.load(dump / f"in{i}.npy"))
        for i, arg in enumerate(args)
    ]
    length = next(len(arg) for arg in args if isinstance(arg, np.ndarray))
    library[name](*values, n, length)
    check(name, args, dump)
    return lambda: library[name](*values, n, length)


def measure(name: str, classes: Path, twins: dict[str, ctypes.CDLL]) -> dict[str, float]:
    """Return the time in ms of each target, and of graal-py."""
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder)
        output(*baseline_command("cpu", classes, dump), "dump", name, "cpu", dump)
        calls = {target: twin(name, library, dump) for target, library in twins.items()}
        n, args = read_inputs(dump)
        kernel = graal_py.compile(classes / f"{name}.class")
        calls["graal-py"] = lambda: kernel.launch(n, *args, device="cpu")
        calls["graal-py"]()
        check(name, args, dump)
    # Alternate, so that a busy spell does not fall on one side only.
    rounds = [
        {side: min(timeit.repeat(call, number=1, repeat=2)) for side, call in calls.items()}
        for _ in range(ROUNDS)
    ]
    return {side: 1e3 * min(times[side] for times in rounds) for side in calls}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="KERNEL", help="default: all")
    add("--geomean", type=float, default=1.1, metavar="X", help="fail below this mean speed-up")
    add("--worst", type=float, default=0.8, metavar="X", help="fail if any speed-up is below this")
    opts = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # `cpu` has a thread for each core.
    flags = Path("/proc/cpuinfo").read_text().split()
    targets = [target for flag in TARGETS if flag in flags for target in TARGETS[flag]]
    sources = sorted((HERE / "kernels").glob("*.java"))
    speedups = []
    with tempfile.TemporaryDirectory() as folder:
        output(jdk_tool("javac"), "-d", folder, HERE / "HotSpotBaseline.java", *sources)
        twins = {target: build(target, Path(folder)) for target in targets}
        print("kernel        best target         ISPC ms  graal-py ms  speed-up")
        for name in opts.names or [source.stem for source in sources]:
            times = measure(name, Path(folder), twins)
            ours, best = times["graal-py"], min(targets, key=times.__getitem__)
            speedups.append(times[best] / ours)
            row = f"{name:14}{best:14}{times[best]:13.2f}{ours:13.2f}{speedups[-1]:10.2f}"
            print(row, flush=True)
    geomean, worst = statistics.geometric_mean(speedups), min(speedups)
    print(f"speed-up over ISPC: geometric mean {geomean:.2f}, worst {worst:.2f}")
    return int(geomean < opts.geomean or worst < opts.worst)


if __name__ == "__main__":
    sys.exit(main())
