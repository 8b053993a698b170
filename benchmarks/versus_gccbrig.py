#!/usr/bin/env python3
"""Time the `cpu` device beside GCC's HSAIL front end, on the same HSAIL and one thread each.

Both get `kernel.hsail`, which is not specialised to a launch, and both results are first checked
against a JVM's. A time is the least CPU time that a device took to run the module, and the speed-up
is gccbrig's over ours. Needs a JDK, HSAILasm and gccbrig-11.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import graal_py
from benchmarks.compare import HERE, baseline_command, check, jdk_tool, output, read_inputs
from graal_py_hsail.asm.module import Module
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.interface import Device, Dispatch, Executable
from jtests.gccbrig_device import GccbrigDevice

ROUNDS = 5


class Timed(Device):
    """Stands before a device that works in the host's memory, and notes what it is given."""

    def __init__(self, device: Device) -> None:
        self.name, self._device = device.name, device
        self.modules: list[Module] = []
        self.seconds: list[float] = []  # Of each dispatch.

    @property
    def description(self) -> str:
        return self._device.description

    def load(self, module: Module) -> Executable:
        self.modules.append(module)
        return TimedExecutable(self._device.load(module), self.seconds)


class TimedExecutable(Executable):
    def __init__(self, executable: Executable, seconds: list[float]) -> None:
        self._executable, self._seconds = executable, seconds

    def launch(self, dispatch: Dispatch) -> None:
        start = time.process_time()
        self._executable.launch(dispatch)
        self._seconds.append(time.process_time() - start)


def measure(name: str, classes: Path, flags: list[str]) -> list[float]:
    """Return gccbrig's time and ours, in ms."""
    kernel = graal_py.compile(classes / f"{name}.class", disable=["specialization"])
    theirs, ours = devices = Timed(GccbrigDevice(flags)), Timed(open_device("cpu"))

    def launch(device: Timed) -> float:
        device.seconds.clear()
        with mock.patch("graal_py_hotspot_hsail.kernel.open_device", return_value=device):
            kernel.launch(n, *args, device="cpu")
        return 1e3 * sum(device.seconds)

    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder)
        output(*baseline_command("cpu", classes, dump), "dump", name, "cpu", dump)
        for device in devices:
            n, args = read_inputs(dump)
            launch(device)
            check(name, args, dump)
    # Alternate, so that a busy spell does not fall on one side only.
    rounds = [[launch(device) for device in devices] for _ in range(ROUNDS)]
    if not theirs.modules == ours.modules == [parse_module(kernel.hsail)]:
        raise ValueError("a device was given other code than kernel.hsail")
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="KERNEL", help="default: all")
    add("--kernels", type=Path, default=HERE / "kernels", metavar="DIR", help="their sources")
    add("--flags", default="-O3 -march=native", help="gccbrig's; default: %(default)s")
    add("--geomean", type=float, default=3, metavar="X", help="fail below this mean speed-up")
    opts = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # `cpu` has a thread for each core.
    sources = sorted(opts.kernels.glob("*.java"))
    names = opts.names or [source.stem for source in sources]
    speedups = []
    with tempfile.TemporaryDirectory() as folder:
        output(jdk_tool("javac"), "-d", folder, HERE / "HotSpotBaseline.java", *sources)
        print(f"{open_device('cpu').description}; gccbrig {opts.flags}")
        print("kernel           gccbrig ms  graal-py ms  speed-up")
        for name in names:
            try:
                theirs, ours = measure(name, Path(folder), opts.flags.split())
            except Exception as error:  # One kernel's failure leaves the rest.
                print(f"{name:14}FAIL {type(error).__name__}: {error}", flush=True)
                continue
            speedups.append(theirs / ours)
            print(f"{name:14}{theirs:13.1f}{ours:13.1f}{theirs / ours:10.2f}", flush=True)
    if not names or len(speedups) < len(names):
        print(f"only {len(speedups)} of {len(names)} kernels ran correctly")
        return 1
    geomean = statistics.geometric_mean(speedups)
    print(f"speed-up over gccbrig: geometric mean {geomean:.2f}, worst {min(speedups):.2f}")
    return 0 if geomean >= opts.geomean else 1


if __name__ == "__main__":
    sys.exit(main())
