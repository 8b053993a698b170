"""Measure the largest error of each math routine, compiled and launched like any kernel.

python -m scripts.measure_math_accuracy [--device DEVICE] [--count INPUTS]
"""

import argparse
import math
import sys
import tempfile
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from mpmath import mp, mpf
from numpy.typing import NDArray

import graal_py
from graal_py.classfile.jdk import find_jdk
from scripts.math_inputs import Doubles, arguments, floats

KERNELS = Path(__file__).with_name("MathKernels.java")


def remainder(x: float, y: float) -> mpf:
    exact = Fraction(x) - round(Fraction(x) / Fraction(y)) * Fraction(y)
    return mpf(exact.numerator) / exact.denominator


PORTABLE: dict[str, Callable[..., mpf]] = {
    "sin": mp.sin,
    "cos": mp.cos,
    "tan": mp.tan,
    "asin": mp.asin,
    "acos": mp.acos,
    "atan": mp.atan,
    "atan2": mp.atan2,
    "exp": mp.exp,
    "expm1": mp.expm1,
    "log": mp.log,
    "log10": mp.log10,
    "log1p": mp.log1p,
    "pow": mp.power,
    "sinh": mp.sinh,
    "cosh": mp.cosh,
    "tanh": mp.tanh,
    "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
    "hypot": mp.hypot,
    "IEEEremainder": remainder,
}
FAST = {"sin": np.sin, "cos": np.cos, "exp": np.exp, "log": np.log}


@cache
def classes() -> tempfile.TemporaryDirectory[str]:
    """One run of javac serves all the kernels."""
    folder = tempfile.TemporaryDirectory()
    find_jdk().javac([KERNELS], Path(folder.name))
    return folder


@cache
def kernel(method: str, mode: str) -> Any:
    return graal_py.compile(KERNELS.stem, method, classpath=[classes().name], math=mode)


def launch(method: str, mode: str, device: str, *columns: NDArray[Any]) -> NDArray[Any]:
    results = np.empty_like(columns[0])
    kernel(method, mode).launch(len(results), *columns, results, device=device)
    return results


def ulps(result: float, exact: mpf) -> float:
    """The distance in ulps of the exact value. An overflow that had to happen is no error."""
    if not math.isfinite(result):
        overflows = abs(exact) >= mpf(sys.float_info.max) + mp.ldexp(1, 970)
        return 0 if overflows and result * exact > 0 else math.inf
    exponent = max(mp.frexp(exact)[1] - 53, -1074) if exact else -1074
    return float(mp.ldexp(abs(result - exact), -exponent))


def portable_errors(name: str, columns: list[Doubles], results: Doubles) -> Doubles:
    rows = np.column_stack([results, *columns]).tolist()
    with mp.workprec(128):
        return np.array([ulps(result, PORTABLE[name](*row)) for result, *row in rows])


def fast_errors(name: str, x: NDArray[np.float32], results: NDArray[np.float32]) -> Doubles:
    """Absolute errors, but relative ones where exp is above 1. NumPy's doubles serve as exact."""
    with np.errstate(all="ignore"):
        exact = FAST[name](x.astype(np.float64))
        rounded = exact.astype(np.float32)
        errors = abs(results - exact) / (np.maximum(exact, 1) if name == "exp" else 1)
    same = (results == rounded) | np.isnan(results) & np.isnan(rounded)
    finite = np.isfinite(results) & np.isfinite(rounded)
    return np.where(finite, errors, np.where(same, 0, np.inf))


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the tables of docs/math.md.")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--count", type=int, default=100_000, help="inputs for a portable routine")
    options = parser.parse_args()

    print("| Routine | Largest error (ulps) | Correctly rounded | Worst argument |")
    print("| --- | --- | --- | --- |")
    for name in PORTABLE:
        columns = arguments(name, options.count)
        errors = portable_errors(name, columns, launch(name, "portable", options.device, *columns))
        worst = ", ".join(repr(float(column[errors.argmax()])) for column in columns)
        print(f"| `{name}` | {errors.max():.3f} | {np.mean(errors <= 0.5):.2%} | {worst} |")

    print("\n| Routine | Largest error | Worst argument |")
    print("| --- | --- | --- |")
    x = floats(100 * options.count)
    for name in FAST:
        errors = fast_errors(name, x, launch(f"{name}Float", "fast", options.device, x))
        print(f"| `{name}` | {errors.max():.1e} | {x[errors.argmax()]!s} |")


if __name__ == "__main__":
    main()
