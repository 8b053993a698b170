#!/usr/bin/env python3
"""Time the five kernels of examples/groups beside their rivals, after checking all results.

cpu:  against HotSpot's parallel streams in GroupStreams.java, which do the jobs without groups.
cuda: against cuBLAS in FP32 for the matrix product, and work_groups.cu for the rest. Needs CuPy.

Each time is the wall time of a whole warm job, until its results are ready.
"""

import argparse
import importlib
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
from compare import HERE, ROUNDS, RUNS, WARMUPS, check, jdk_tool, output, read_inputs

import graal_py

EXAMPLES = HERE.parent / "examples" / "groups"
SIZES = {  # On cpu and on cuda: the side of a matrix, or the length of an array.
    "MatrixProduct": (1024, 4096),
    "Transpose": (4096, 16384),
    "PrefixSum": (1 << 24, 1 << 28),
    "Histogram": (1 << 26, 1 << 30),
    "ShuffleSum": (1 << 24, 1 << 28),
}
GROUP = 256

Job = Callable[[], object]


@cache
def kernel(name: str, method: str = "run") -> graal_py.Kernel:
    return graal_py.compile(EXAMPLES / f"{name}.java", method)


def our_job(name: str, arrays: list[Any], device: str) -> Job:
    """Return a function that does a job once. The last array is for its result."""
    given, result = arrays[0], arrays[-1]
    run, n = partial(kernel(name).launch, device=device), isqrt(given.size)
    if name == "MatrixProduct":
        return partial(run, (n // 8, n // 8), *arrays, n, group=(16, 16))
    if name == "Transpose":
        return partial(run, (n, n // 4), *arrays, n, n, group=(32, 8))
    totals = np.zeros_like(result, shape=given.size // 2048)

    def prefix_sum() -> None:
        totals.fill(0)
        kernel(name, "total").launch(given.size // 8, given, totals, group=GROUP, device=device)
        kernel(name, "accumulate").launch(GROUP, totals, group=GROUP, device=device)
        run(given.size // 8, given, totals, result, group=GROUP)

    def count(each: int) -> None:
        result.fill(0)
        run(given.size // each, given, result, group=GROUP)

    jobs = {"Histogram": partial(count, 256), "ShuffleSum": partial(count, 32)}
    return jobs.get(name, prefix_sum)


def cuda_job(name: str, arrays: list[Any], cupy: Any) -> Job:
    """Return the rival of `our_job` on a GPU."""
    twin = cupy.RawModule(code=(HERE / "work_groups.cu").read_text()).get_function
    given, result, n = arrays[0], arrays[-1], isqrt(arrays[0].size)
    totals = cupy.zeros(parts := given.size // 2048, np.int32)
    if name == "MatrixProduct":
        a, b, c = (matrix.reshape(n, n) for matrix in arrays)
        steps = [partial(cupy.matmul, a, b, out=c)]
    elif name == "Transpose":
        sides = np.int32(n), np.int32(n)
        steps = [partial(twin("transpose"), (n // 32, n // 32), (32, 8), (*arrays, *sides))]
    elif name == "PrefixSum":
        steps = [
            partial(totals.fill, 0),
            partial(twin("prefix_total"), (parts,), (GROUP,), (given, totals)),
            partial(twin("prefix_accumulate"), (1,), (GROUP,), (totals, np.int32(parts))),
            partial(twin("prefix_run"), (parts,), (GROUP,), (given, totals, result)),
        ]
    else:
        function, each = ("histogram", 256) if name == "Histogram" else ("shuffle_sum", 32)
        launch = partial(twin(function), (given.size // each // GROUP,), (GROUP,), (given, result))
        steps = [partial(result.fill, 0), launch]
    steps.append(cupy.cuda.Stream.null.synchronize)
    return lambda: [step() for step in steps]


def milliseconds(job: Job) -> float:
    seconds = []
    for _ in range(WARMUPS + RUNS):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return 1e3 * statistics.median(seconds[WARMUPS:])


def on_cpu(name: str) -> list[tuple[float, float]]:
    """Return the rival's time and ours for each round. They alternate, to share any busy spell."""
    with tempfile.TemporaryDirectory() as folder:
        sources = HERE / "HotSpotBaseline.java", HERE / "GroupStreams.java"
        output(jdk_tool("javac"), "-d", folder, *sources)
        java = partial(output, jdk_tool("java"), "-Xmx2g", "-cp", folder, "HotSpotBaseline")
        words = f"GroupStreams${name}", str(SIZES[name][0])
        java("dump", *words, folder)
        _, arrays = read_inputs(Path(folder))
        (job := our_job(name, arrays, "cpu"))()
        check(name, arrays, Path(folder))
        return [(float(java("time", *words).split()[2]), milliseconds(job)) for _ in range(ROUNDS)]


def on_cuda(name: str) -> list[tuple[float, float]]:
    os.environ["NVIDIA_TF32_OVERRIDE"] = os.environ["CUPY_TF32"] = "0"
    cupy, n = importlib.import_module("cupy"), SIZES[name][1]
    random = partial(cupy.random.randint, dtype=np.int32)
    if name in ("MatrixProduct", "Transpose"):  # Small whole numbers add up alike in any order.
        count = 2 if name == "MatrixProduct" else 1
        inputs = [random(-15, 16, n * n).astype(np.float32) for _ in range(count)]
        result = cupy.zeros_like(inputs[0])
    elif name == "Histogram":
        inputs, result = [random(0, 256, n).astype(np.uint8)], cupy.zeros(256, np.int32)
    else:
        inputs, result = [random(-99, 100, n)], cupy.zeros(n if name == "PrefixSum" else 1, "i4")
    expected = result.copy()
    jobs = cuda_job(name, [*inputs, expected], cupy), our_job(name, [*inputs, result], "cuda")
    for job in jobs:
        job()
    if not (result == expected).all() or not expected.any():
        raise ValueError(f"{name} differs from its rival")
    return [(milliseconds(jobs[0]), milliseconds(jobs[1])) for _ in range(ROUNDS)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="default: all")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    opts, speedups = parser.parse_args(), {}
    print("kernel           rival ms  graal-py ms  speed-up")
    for name in opts.names or SIZES:
        rounds = on_cpu(name) if opts.device == "cpu" else on_cuda(name)
        theirs, ours = map(min, zip(*rounds, strict=True))
        speedups[name] = theirs / ours
        print(f"{name:14}{theirs:11.3f}{ours:13.3f}{theirs / ours:10.2f}", flush=True)
    if opts.device == "cuda":
        speedups.pop("MatrixProduct", None)  # Its rival is a library, not a twin.
    if speedups:
        mean = statistics.geometric_mean(speedups.values())
        print(f"geometric mean of {', '.join(speedups)}: {mean:.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
