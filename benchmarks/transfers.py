#!/usr/bin/env python3
"""Time graal-py's copies to and from the GPU beside the driver's, after checking them.

pageable:   the driver's copy of an ordinary NumPy array. Speed-up is its time over graal-py's.
registered: the array is pinned in place, copied and unpinned.
pinned:     the array is pinned already, which shows what the bus can do.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from graal_py.errors import DeviceError
from graal_py_hsail.devices.cuda.device import CudaDevice, open_device
from graal_py_hsail.devices.cuda.driver import Driver
from graal_py_hsail.devices.interface import Buffer, Bytes

WARMUPS, RUNS = 2, 9


@contextmanager
def pinned(driver: Driver, host: Bytes) -> Iterator[None]:
    driver.call("cuMemHostRegister", host.ctypes.data, host.nbytes, 0)
    try:
        yield
    finally:
        driver.call("cuMemHostUnregister", host.ctypes.data)


def median_seconds(driver: Driver, copy: Callable[[], object]) -> float:
    seconds = []
    for _ in range(WARMUPS + RUNS):
        start = time.perf_counter()
        copy()
        driver.call("cuCtxSynchronize")  # The driver may return before its last piece arrives.
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[WARMUPS:])


def checked_buffer(device: CudaDevice, size: int) -> Buffer:
    expected = np.random.default_rng(0).integers(256, size=size, dtype=np.uint8)
    buffer = device.map("the array", expected.copy())
    buffer.push()
    buffer.host[:] = 0
    buffer.pull()
    if not np.array_equal(buffer.host, expected):
        sys.exit(f"{size} bytes came back changed")
    return buffer


def measure(driver: Driver, buffer: Buffer, direction: str) -> list[float]:
    """In seconds: pageable, registered, pinned, and graal-py's."""
    host, card, size = buffer.host.ctypes.data, buffer.address, buffer.host.nbytes
    if direction == "to":
        theirs, ours = partial(driver.call, "cuMemcpyHtoD", card, host, size), buffer.push
    else:
        theirs, ours = partial(driver.call, "cuMemcpyDtoH", host, card, size), buffer.pull

    def registered() -> None:
        with pinned(driver, buffer.host):
            theirs()

    timed = partial(median_seconds, driver)
    with driver:
        with pinned(driver, buffer.host):
            limit = timed(theirs)
        return [timed(theirs), timed(registered), limit, timed(ours)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("sizes", nargs="*", type=int, default=[1, 8, 12, 16, 64, 256, 1024], metavar="MIB")
    add("--worst", type=float, default=0, metavar="X", help="fail if any speed-up is below this")
    opts = parser.parse_args()
    try:
        device = open_device()
    except DeviceError as error:
        sys.exit(str(error))
    print(f"GB/s on {device.description}")
    print("   MiB  card    pageable  registered      pinned    graal-py    speed-up")
    speedups = []
    for size in opts.sizes:
        buffer = checked_buffer(device, size << 20)
        for direction in "to", "from":
            seconds = measure(device.driver, buffer, direction)
            speedups.append(seconds[0] / seconds[-1])
            rates = "".join(f"{buffer.host.nbytes / each / 1e9:12.1f}" for each in seconds)
            print(f"{size:6}  {direction:4}{rates}{speedups[-1]:12.2f}", flush=True)
    return 0 if min(speedups) >= opts.worst else 1


if __name__ == "__main__":
    sys.exit(main())
