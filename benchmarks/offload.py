#!/usr/bin/env python3
"""Time `graal-py java` against `java` on examples/Galaxy.java, and what one launch costs.

The N-body times are of whole processes, start-up included and with nothing in the disk cache. The
exit status is 1 if the outputs differ, or if a limit is missed.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from graal_py.classfile.jdk import find_jdk  # noqa: E402

OBJECT_COUNTS = (100_000, 1_000_000)


def timed(*command: object) -> tuple[str, float, float]:
    """The output, the wall-clock seconds and the CPU seconds."""
    environment = os.environ | {"PYTHONPATH": str(ROOT), "GRAAL_PY_NO_CACHE": "1"}
    used, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    output = subprocess.check_output(list(map(str, command)), env=environment, text=True)
    wall = time.perf_counter() - start
    return output, wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", choices=["sim", "cpu", "cuda"])
    parser.add_argument("--bodies", type=int, default=16384)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--speed-up", type=float, default=3, help="the least that passes")
    parser.add_argument(
        "--growth", type=float, default=20, help="the most, for 10 times the objects"
    )
    settings, jdk = parser.parse_args(), find_jdk()
    ours = sys.executable, "-m", "graal_py_hotspot_hsail.cli", "java", "--require-offload"
    with tempfile.TemporaryDirectory() as classes:
        jdk.javac(
            [ROOT / "examples/Galaxy.java", ROOT / "benchmarks/LaunchCosts.java"], Path(classes)
        )
        offloaded = *ours, "--device", settings.device, "-Xmx1g", "-cp", classes
        costs = timed(*offloaded, "LaunchCosts", *OBJECT_COUNTS)[
            0
        ]  # A checkout builds its Java here.
        galaxy = "Galaxy", settings.bodies, settings.steps
        expected, java_wall, java_cpu = timed(jdk.tool("java"), "-Xmx1g", "-cp", classes, *galaxy)
        output, wall, cpu = timed(*offloaded, *galaxy)
    if output != expected:
        sys.exit(f"the outputs differ: {output!r} and {expected!r}")
    empty, few, many = map(float, costs.split())
    print(f"N-body, {settings.bodies} bodies, {settings.steps} steps, JDK {jdk.version}")
    print(f"  java            {java_wall:8.2f} s  ({java_cpu:.2f} CPU s)")
    print(f"  {settings.device:<15} {wall:8.2f} s  ({cpu:.2f} CPU s)")
    print(f"  speed-up        {java_wall / wall:8.2f}")
    print(f"empty warm launch {empty * 1e6:8.0f} us")
    for count, seconds in zip(OBJECT_COUNTS, (few, many), strict=True):
        print(f"{count:>9,} objects {seconds * 1e3:8.1f} ms")
    print(f"  growth          {many / few:8.1f}")
    return int(java_wall / wall < settings.speed_up or many / few > settings.growth)


if __name__ == "__main__":
    sys.exit(main())
