"""The memory that a `cpu` launch over 1 GiB of arrays takes beyond the arrays.

    python benchmarks/launch_memory.py [--limit 300]

The figure is the process's peak resident size less the arrays, so it includes Python, NumPy, the
compiler and LLVM.
"""

import argparse
import resource
import sys
from pathlib import Path

import numpy as np

import graal_py

SIZE = 1 << 27  # Of each of two arrays of floats.


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--limit", type=float, default=300, help="in MB")
    limit = parser.parse_args().limit
    x, y = np.full(SIZE, 3, np.float32), np.full(SIZE, 1, np.float32)
    kernel = graal_py.compile(Path(__file__).parent / "kernels" / "Saxpy.java")
    report = kernel.launch(SIZE, 2.0, x, y, device="cpu")
    if not y.min() == y.max() == 7:
        sys.exit("the result is wrong")
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    beyond = (peak - x.nbytes - y.nbytes) / 1e6
    print(f"{beyond:.0f} MB beyond 1 GiB of arrays; {report.bytes_copied} bytes copied")
    if beyond >= limit:
        sys.exit(f"the limit is {limit:g} MB")


if __name__ == "__main__":
    main()
