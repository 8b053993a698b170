#!/usr/bin/env python3
"""Measures how long compiling takes. Exits with 1 if a target is missed.

start:   `graal-py compile` on each benchmark kernel's class, against javac on its source, both as
         whole processes. The target is half of javac's wall-clock time.
scaling: `graal_py.compile` on a method ten times larger, for several shapes of code. The target is
         at most 15 times the CPU time and the peak memory, start-up not counted.
phases:  how the time of compiling the benchmark kernels divides among the phases. It has no target.
library: `graal-py run --device cpu` on each kernel in library_kernels, as a whole process, with an
         empty disk cache and then with the cache that this left. It has no target.

All times but those of the phases are the least of several runs.
"""

import argparse
import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import graal_py
from graal_py.classfile.jdk import find_jdk
from graal_py.phases.pipeline import Pipeline

KERNELS = sorted((Path(__file__).resolve().parent / "kernels").glob("*.java"))
LIBRARY_KERNELS = sorted((Path(__file__).resolve().parent / "library_kernels").glob("*.java"))
COMMAND = (sys.executable, "-m", "graal_py_hotspot_hsail.cli")
START_TARGET, SCALING_TARGET = 0.5, 15
SMALL, LARGE = 60, 600  # Repetitions of a shape. A method holds at most 64 KiB of bytecode.

SHAPES = {
    "arithmetic": "x = x * {n} + (y >>> 3); y ^= x - {n};",
    "arrays": "a[gid + {n}] += a[x & 1023] * {n}; x += a[y + {n}];",
    "branches": "if (a[{n}] > x) {{ x += y; a[gid] = x; }} else if (y < {n}) y *= 3; else y -= x;",
    "loops": "for (int i = 0; i < a[{n}]; i++) {{ x += i ^ y; if (x == {n}) break; }}",
    "objects": "p = new Pair(p.right + {n}, p.left * x); y += p.left;",
    "calls": "x = mix(x, a[{n}]); y += mix(y, {n});",
    "handlers": "try {{ x += y / a[{n}]; }} catch (ArithmeticException e) {{ y += {n}; }}",
}
TEMPLATE = """
class Large {{
    record Pair(int left, int right) {{}}

    static int mix(int x, int y) {{ return x > y ? x * 31 + y : y - x; }}

    static void run(int[] a, int gid) {{
        int x = gid, y = a[0];
        Pair p = new Pair(x, y);
        {body}
        a[gid] = x + y + p.left;
    }}
}}
"""


def process_times(command: list[str | Path], **variables: str) -> tuple[float, float]:
    """Run a command with more variables in its environment, and return its wall and CPU seconds."""
    # An installation has bytecode.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, env=environment, check=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_start(scratch: Path, runs: int) -> bool:
    print(f"{'kernel':14}{'javac ms':>10}{'graal-py ms':>13}{'ratio':>8}{'CPU ratio':>11}")
    worst = 0.0
    for source in KERNELS:
        javac = [find_jdk().tool("javac"), "-d", scratch, source]
        ours = [*COMMAND, "compile", scratch / f"{source.stem}.class"]
        samples = [(*process_times(javac), *process_times(ours)) for _ in range(runs)]
        javac_wall, javac_cpu, wall, cpu = map(min, zip(*samples, strict=True))
        worst = max(worst, ratio := wall / javac_wall)
        times = f"{javac_wall * 1e3:10.0f}{wall * 1e3:13.0f}"
        print(f"{source.stem:14}{times}{ratio:8.2f}{cpu / javac_cpu:11.2f}", flush=True)
    return worst <= START_TARGET


def measure_library(scratch: Path, runs: int) -> bool:
    print(f"{'kernel':18}{'cold s':>8}{'CPU s':>8}{'warm s':>8}{'CPU s':>8}")
    find_jdk().javac(LIBRARY_KERNELS, scratch)
    for source in LIBRARY_KERNELS:
        run: list[str | Path] = [*COMMAND, "run", scratch / f"{source.stem}.class", "zeros:8"]
        run += "--range", "8", "--device", "cpu"
        samples = []
        for _ in range(runs):
            cache = {"GRAAL_PY_CACHE_DIR": tempfile.mkdtemp(dir=scratch), "GRAAL_PY_NO_CACHE": ""}
            cold, warm = (process_times(run, **cache) for _ in range(2))
            samples.append((*cold, *warm))
        times = "".join(f"{min(column):8.2f}" for column in zip(*samples, strict=True))
        print(f"{source.stem:18}{times}", flush=True)
    return True


def compile_cost(shape: str, size: int, scratch: Path, runs: int) -> tuple[float, int]:
    """Return a compilation's CPU seconds, and the peak of Python's memory in bytes."""
    body = "\n".join(SHAPES[shape].format(n=n) for n in range(3, size + 3))
    (source := scratch / "Large.java").write_text(TEMPLATE.format(body=body))
    find_jdk().javac([source], scratch)
    seconds = []
    for _ in range(runs):
        gc.collect()
        start = time.process_time()
        graal_py.compile(scratch / "Large.class")
        seconds.append(time.process_time() - start)
    tracemalloc.start()
    graal_py.compile(scratch / "Large.class")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak


def measure_scaling(scratch: Path, runs: int) -> bool:
    print(f"{'shape':14}{'small ms':>10}{'large ms':>10}{'time':>8}{'memory':>8}")
    worst = 0.0
    for shape in SHAPES:
        small, large = (compile_cost(shape, size, scratch, runs) for size in (SMALL, LARGE))
        seconds, memory = (more / less for less, more in zip(small, large, strict=True))
        worst = max(worst, seconds, memory)
        times = f"{small[0] * 1e3:10.0f}{large[0] * 1e3:10.0f}"
        print(f"{shape:14}{times}{seconds:7.1f}x{memory:7.1f}x", flush=True)
    return worst <= SCALING_TARGET


def measure_phases(scratch: Path, runs: int) -> bool:
    find_jdk().javac(KERNELS, scratch)
    Pipeline.seconds.clear()
    for source in KERNELS * runs:
        graal_py.compile(scratch / f"{source.stem}.class")
    print(f"{'phase':26}{'mean ms':>10}")
    for phase, seconds in sorted(Pipeline.seconds.items(), key=lambda item: -item[1]):
        print(f"{phase.__name__:26}{seconds / runs * 1e3:10.1f}")
    return True


def main() -> int:
    parts = {
        "start": measure_start,
        "scaling": measure_scaling,
        "phases": measure_phases,
        "library": measure_library,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    os.environ["GRAAL_PY_NO_CACHE"] = "1"  # Or each run after the first would only load a file.
    with tempfile.TemporaryDirectory() as scratch:
        names = [options.only] if options.only else parts
        missed = [name for name in names if not parts[name](Path(scratch), options.runs)]
    print(f"missed: {', '.join(missed)}" if missed else "all targets met")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
