"""A parallel stream's `sum` of doubles on the GPU, against CuPy's. It needs CuPy.

    python benchmarks/versus_cupy.py [--size 268435456]

The Java is an ordinary program, whose array stays on the card between its sums. Its time is that
of the whole stream, and its result must be the exact sum, rounded once. CuPy's is a plain sum.
"""

import argparse
import statistics
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
from processes import JDK, OURS, run

RUNS = 500
PIECE = 1 << 20


def exact_sum(values: np.ndarray) -> float:
    """Round the sum of doubles that are whole multiples of 2^-56, and less than 2^32."""
    total = 0
    for start in range(0, values.size, PIECE):
        fractions, wholes = np.modf(values[start : start + PIECE] * 2**8)
        total += int(wholes.astype(np.int64).sum()) << 48
        total += sum((fractions * 2**48).astype(np.int64).reshape(-1, 1024).sum(axis=1).tolist())
    return total / 2**56


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=1 << 28, help="a multiple of 2^20")
    size = parser.parse_args().size
    import cupy

    with tempfile.TemporaryDirectory() as folder:
        JDK.javac([Path(__file__).with_name("ArraySum.java")], Path(folder))
        words = "--device=cuda", "--require-offload", "-cp", folder, "ArraySum", size, RUNS
        result, ours = map(float, run(*OURS, *words, cache=Path(folder, "cache")).output.split())
    values = np.arange(size) * 0.1
    if result != exact_sum(values):
        sys.exit("the stream's sum is not the exact one")
    on_card = cupy.asarray(values)
    theirs = statistics.median(timeit.repeat(lambda: float(on_card.sum()), number=1, repeat=RUNS))
    for name, seconds in {"graal-py": ours, "CuPy": theirs}.items():
        print(f"{name:10}{seconds * 1e3:8.3f} ms{8e-12 * size / seconds:6.2f} TB/s")
    print(f"graal-py reaches {theirs / ours:.2f} of CuPy")


if __name__ == "__main__":
    main()
