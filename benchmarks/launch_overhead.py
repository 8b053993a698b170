"""The time of a warm launch of a tiny kernel, against Numba's for the same kernel.

    python benchmarks/launch_overhead.py [--device cpu|cuda] [--limit 3]

On `cpu` the yardstick is Numba's parallel loop, which like a launch may use every core; its serial
loop is shown too. On `cuda` the arrays are on the card, and both sides wait for the result.
"""

import argparse
import sys
import timeit
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np

import graal_py

SIZE, FACTOR = 256, 2.0
ROUNDS, LAUNCHES = 200, 100


def arrays():
    return np.arange(SIZE, dtype=np.float32), np.ones(SIZE, np.float32)


def numba_on_cpu():
    """Like the next two, it yields a name, a launch, and a way to read the launch's output."""
    import numba

    def saxpy(a, x, y):
        for i in numba.prange(len(x)):
            y[i] = a * x[i] + y[i]

    for name, parallel in (("Numba, parallel", True), ("Numba, serial", False)):
        function, (x, y) = numba.njit(parallel=parallel)(saxpy), arrays()
        yield name, lambda function=function, x=x, y=y: function(FACTOR, x, y), y.copy


def numba_on_cuda():
    from numba import NumbaPerformanceWarning, cuda

    @cuda.jit
    def kernel(a, x, y):
        i = cuda.grid(1)
        if i < len(x):
            y[i] = a * x[i] + y[i]

    warnings.simplefilter("ignore", NumbaPerformanceWarning)  # It finds the grid small.
    configured, (x, y) = kernel[1, SIZE], map(cuda.to_device, arrays())
    yield "Numba", lambda: (configured(FACTOR, x, y), cuda.synchronize()), y.copy_to_host


def ours(device):
    kernel = graal_py.compile(Path(__file__).parent / "kernels" / "Saxpy.java")
    x, y = map(graal_py.to_device, arrays()) if device == "cuda" else arrays()
    read = y.numpy if device == "cuda" else y.copy
    yield "graal-py", lambda: kernel.launch(SIZE, FACTOR, x, y, device=device), read


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--limit", type=float, default=3, help="the largest ratio that passes")
    options = parser.parse_args()
    sides, best = list(ours(options.device)), {}
    with suppress(ImportError):
        sides += numba_on_cuda() if options.device == "cuda" else numba_on_cpu()
    for name, launch, read in sides:
        launch()
        if read().tolist() != [FACTOR * i + 1 for i in range(SIZE)]:
            sys.exit(f"{name} gave a wrong result")
    for _ in range(ROUNDS):  # In turns, so that a busy spell falls on all sides.
        for name, launch, _ in sides:
            seconds = timeit.timeit(launch, number=LAUNCHES) / LAUNCHES
            best[name] = min(best.get(name, seconds), seconds)
    own, *others = best.values()
    for name, seconds in best.items():
        ratio = "" if name == "graal-py" else f"   graal-py takes {own / seconds:.1f} times that"
        print(f"{name:16} {seconds * 1e6:7.2f} us{ratio}")
    if not others:
        sys.exit("Numba cannot be imported, so there is nothing to compare with")
    if own > options.limit * others[0]:
        sys.exit(f"the limit is {options.limit:g} times")


if __name__ == "__main__":
    main()
