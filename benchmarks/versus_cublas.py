"""The plain MatMul kernel against cuBLAS in FP32, without TF32. It needs CuPy.

    python benchmarks/versus_cublas.py [--size 4096] [--least 0.42]

Java rounds each product before it adds it, so the kernel takes two instructions where cuBLAS takes
one. Both sides have their matrices on the card, and both times include the wait for the result.
"""

import argparse
import os
import statistics
import sys
import timeit
from pathlib import Path

import numpy as np

import graal_py

ROUNDS, RUNS = 3, 7
CHECKED_ROWS = 16


def check(a, b, ours, theirs):
    """Some rows must be Java's to the bit, and all must be as near to cuBLAS's as FP32 allows."""
    rows = np.random.default_rng(1).choice(len(a), min(CHECKED_ROWS, len(a)), replace=False)
    sums = np.zeros((len(rows), len(a)), np.float32)
    for k in range(len(a)):
        sums += a[rows, k, None] * b[k]
    if sums.tobytes() != ours[rows].tobytes():
        sys.exit("the kernel's product is not Java's")
    if not np.abs(ours - theirs).max() <= 1e-7 * len(a):  # TF32 would be further off.
        sys.exit("the two products differ")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=4096, help="the side of the matrices")
    parser.add_argument("--least", type=float, default=0, help="the lowest ratio that passes")
    options = parser.parse_args()
    os.environ["CUPY_TF32"] = os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
    import cupy

    n = options.size
    on_host = np.random.default_rng(0).random((2, n, n), np.float32) - 0.5
    a, b = map(cupy.asarray, on_host)
    ours, theirs = cupy.empty_like(a), cupy.empty_like(a)
    kernel = graal_py.compile(Path(__file__).parent / "kernels" / "MatMul.java")
    flat = a.ravel(), b.ravel(), ours.ravel()
    sides = {
        "graal-py": lambda: kernel.launch(n * n, *flat, n, device="cuda"),
        "cuBLAS": lambda: (cupy.dot(a, b, out=theirs), cupy.cuda.Stream.null.synchronize()),
    }
    for run in sides.values():
        run()
    check(*on_host, ours.get(), theirs.get())
    best = dict.fromkeys(sides, float("inf"))
    for _ in range(ROUNDS):  # In turns, so that a busy spell falls on both sides.
        for name, run in sides.items():
            best[name] = min(
                best[name], statistics.median(timeit.repeat(run, number=1, repeat=RUNS))
            )
    for name, seconds in best.items():
        print(f"{name:10}{seconds * 1e3:8.3f} ms{2e-12 * n**3 / seconds:7.1f} TFLOP/s")
    ratio = best["cuBLAS"] / best["graal-py"]
    print(f"graal-py reaches {ratio:.2f} of cuBLAS")
    if ratio < options.least:
        sys.exit(f"the least that passes is {options.least:g}")


if __name__ == "__main__":
    main()
