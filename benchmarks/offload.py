#!/usr/bin/env python3
"""Measure what the agent costs: at start-up, for each tiny launch on `cpu`, and in memory.

The exit status is 1 if an output differs from that under `java`, or if a limit is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from processes import JAVA, JDK, OURS, ROOT, Run, run

OBJECT_COUNTS = (10, 10_000_000)
STARTS = 15


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=float, default=0.15, help="the most extra seconds")
    parser.add_argument("--launch", type=float, default=10, help="the most extra microseconds")
    parser.add_argument("--memory", type=float, default=300, help="the most extra megabytes")
    limits = parser.parse_args()
    forced = "--device", "cpu", "--require-offload"
    with tempfile.TemporaryDirectory() as folder:
        JDK.javac([ROOT / "benchmarks/LaunchCosts.java"], Path(folder))

        def both(flags: tuple[str, ...], *arguments: object, jvm=()) -> tuple[Run, Run]:
            program = "-Xmx3g", *jvm, "-cp", folder, "LaunchCosts", *arguments
            cache = Path(folder, "cache")
            return run(*JAVA, *program, cache=cache), run(*OURS, *flags, *program, cache=cache)

        starts = [both((), "start") for _ in range(STARTS)]
        # A warm launch allocates in pages that the JVM has had before.
        warm_heap = "-Xms3g", "-XX:+AlwaysPreTouch"
        launches = [both(forced, "launch", count, jvm=warm_heap) for count in OBJECT_COUNTS]
        memory = both(forced, "memory")
    if any(theirs.output != ours.output for theirs, ours in (*starts, memory)):
        sys.exit("the outputs differ")
    times = [median(pair[side].seconds for pair in starts) for side in range(2)]
    rows = [("No hot stream, s", *times, limits.start)]
    for count, pair in zip(OBJECT_COUNTS, launches, strict=True):
        title = f"8 items, {count:,} objects, us"
        rows.append((title, *(float(side.output) for side in pair), limits.launch))
    rows.append(("2 GiB of rows, MB", *(side.megabytes for side in memory), limits.memory))
    print(f"{f'JDK {JDK.version}':36}{'java':>10}{'graal-py':>10}")
    for title, theirs, ours, _ in rows:
        print(f"{title:36}{theirs:10.2f}{ours:10.2f}")
    return int(any(ours - theirs > limit for _, theirs, ours, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
