#!/usr/bin/env python3
"""Time whole programs under `java` and under `graal-py java` with no flags, start-up included.

Each program's first lines give its arguments for each size. It runs twice under graal-py, first
with an empty cache. The exit status is 1 if an output differs, or if a limit is missed.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from processes import JAVA, JDK, OURS, ROOT, run


def measure(source: Path, size: str, flags: list[str]) -> tuple[float, float, float]:
    """Return the seconds under java, and under graal-py with an empty and with a warm cache."""
    arguments = re.search(rf"^// {size}: (.*)", source.read_text(), re.MULTILINE)[1].split()
    with tempfile.TemporaryDirectory() as folder:
        JDK.javac([source], Path(folder))
        program, cache = ("-cp", folder, source.stem, *arguments), Path(folder, "cache")
        theirs = run(*JAVA, *program, cache=cache)
        cold, warm = (run(*OURS, *flags, *program, cache=cache) for _ in range(2))
    if not theirs.output == cold.output == warm.output:
        sys.exit(f"the outputs of {source.stem} differ")
    return theirs.seconds, cold.seconds, warm.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROGRAM", help="all by default")
    parser.add_argument("--programs", type=Path, default=ROOT / "benchmarks/applications")
    parser.add_argument("--size", choices=["quick", "cpu", "gpu"], default="cpu")
    parser.add_argument("--report", action="store_true", help="print the report of each run")
    parser.add_argument("--geomean", type=float, default=0, help="the least that passes, warm")
    parser.add_argument("--worst", type=float, default=0.85, help="the least that passes, warm")
    settings = parser.parse_args()
    named = [settings.programs / f"{name}.java" for name in settings.names]
    cold_ratios, warm_ratios = [], []
    print(f"{f'JDK {JDK.version}':20}{'java':>10}{'empty cache':>13}{'warm cache':>13}")
    for source in named or sorted(settings.programs.glob("*.java")):
        theirs, cold, warm = measure(source, settings.size, ["--report"] * settings.report)
        cold_ratios.append(theirs / cold)
        warm_ratios.append(theirs / warm)
        ratios = f"{theirs / cold:13.2f}{theirs / warm:13.2f}"
        print(f"{source.stem:20}{theirs:8.2f} s{ratios}", flush=True)
    mean = geometric_mean(warm_ratios)
    print(f"{'Geometric mean':30}{geometric_mean(cold_ratios):13.2f}{mean:13.2f}")
    return int(mean < settings.geomean or min(warm_ratios) < settings.worst)


if __name__ == "__main__":
    sys.exit(main())
