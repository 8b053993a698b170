#!/usr/bin/env python3
"""Time `graal_py.vectorize` beside Numba's parallel `vectorize` of the same formulas.

The results are compared first. A time is the least of several whole calls, each of which makes its
own array of results, and the speed-up is Numba's over ours. Needs a JDK and Numba.
"""

import argparse
import math
import statistics
import sys
import timeit
from functools import partial
from pathlib import Path

import numba
import numpy as np

import graal_py

SOURCE = Path(__file__).with_name("Formulas.java")
COUNT, ROUNDS = 10**7, 7


def lerp(a, b):
    return a + np.float32(0.25) * (b - a)


def hypotenuse(a, b):
    return math.sqrt(a * a + b * b)


def logistic(x):
    return 1 / (1 + math.exp(-x))


def gcd(a, b):
    while b != 0:
        a, b = b, a % b
    return a


def escape(cx, cy):
    x, y, count = 0.0, 0.0, 0
    while count < 32 and x * x + y * y <= 4:
        x, y, count = x * x - y * y + cx, 2 * x * y + cy, count + 1
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--geomean", type=float, default=1, help="the least mean that passes")
    parser.add_argument("--call", type=float, default=30, help="the most microseconds for 100")
    limits = parser.parse_args()
    random = np.random.default_rng(1)
    reals, integers = random.uniform(-2, 2, (2, COUNT)), random.integers(1 << 20, size=(2, COUNT))
    cases = [
        (lerp, "f4(f4, f4)", reals.astype(np.float32)),
        (hypotenuse, "f8(f8, f8)", reals),
        (logistic, "f8(f8)", reals[:1]),
        (gcd, "i4(i4, i4)", integers.astype(np.int32)),
        (escape, "i4(f8, f8)", reals),
    ]
    speedups = []
    print("method        Numba ms  graal-py ms  speed-up")
    for formula, signature, args in cases:
        name = formula.__name__
        sides = (
            numba.vectorize([signature], target="parallel")(formula),
            graal_py.vectorize(SOURCE, name),
        )
        calls = [partial(side, *args) for side in sides]
        np.testing.assert_allclose(calls[1](), calls[0](), rtol=1e-15)  # `exp` may differ by a bit.
        # Alternate, so that a busy spell does not fall on one side only.
        rounds = [[min(timeit.repeat(c, number=1, repeat=2)) for c in calls] for _ in range(ROUNDS)]
        theirs, ours = 1e3 * np.min(rounds, axis=0)
        speedups.append(theirs / ours)
        print(f"{name:12}{theirs:10.1f}{ours:13.1f}{theirs / ours:10.2f}", flush=True)
    small = partial(graal_py.vectorize(SOURCE, "hypotenuse"), *reals[:, :100])
    call = 1e6 * min(timeit.repeat(small, number=100, repeat=100)) / 100
    geomean = statistics.geometric_mean(speedups)
    print(f"geometric mean {geomean:.2f}; a call on 100 values takes {call:.1f} microseconds")
    return int(geomean < limits.geomean or call > limits.call)


if __name__ == "__main__":
    sys.exit(main())
