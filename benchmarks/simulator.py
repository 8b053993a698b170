"""The simulator's CPU time for one N-body step, checked against the `cpu` device.

python benchmarks/simulator.py [--bodies 1024]
"""

import argparse
import sys
from pathlib import Path
from time import process_time

import numpy as np

import graal_py


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--bodies", type=int, default=1024)
    bodies = parser.parse_args().bodies
    kernel = graal_py.compile(Path(__file__).parent / "kernels" / "NBody.java")
    before = np.random.default_rng(2).uniform(-100, 100, (2, 3 * bodies)).astype(np.float32)
    simulated, native = np.zeros_like(before), np.zeros_like(before)
    start = process_time()
    kernel.launch(bodies, *before, *simulated, bodies, device="sim")
    seconds = process_time() - start
    kernel.launch(bodies, *before, *native, bodies, device="cpu")
    if simulated.tobytes() != native.tobytes():
        sys.exit("the two devices disagree")
    print(f"{seconds:.2f} s for {bodies} bodies, loading the kernel included")


if __name__ == "__main__":
    main()
