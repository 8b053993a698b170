#!/usr/bin/env python3
"""Time functions of Commons Math and Guava in a warm parallel stream, on the JVM and on `cpu`.

The exit status is 1 if the results differ, or if a limit is missed.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from processes import JAVA, JDK, OURS, ROOT, run

FUNCTIONS = ["erf", "logGamma", "murmur3"]
DEBIAN_JARS = "/usr/share/java/commons-math3.jar:/usr/share/java/guava.jar"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FUNCTION", help="all by default")
    parser.add_argument("--jars", default=DEBIAN_JARS, help="default: %(default)s")
    parser.add_argument("--worst", type=float, default=1, help="the least speed-up that passes")
    settings = parser.parse_args()
    speedups = []
    print(f"{f'JDK {JDK.version}':12}{'java ms':>10}{'cpu ms':>10}{'speed-up':>10}")
    with tempfile.TemporaryDirectory() as folder:
        cache, source = Path(folder, "cache"), ROOT / "benchmarks/LibraryCalls.java"
        run(JDK.tool("javac"), "-cp", settings.jars, "-d", folder, source, cache=cache)
        for name in settings.names or FUNCTIONS:
            program = "-cp", os.pathsep.join([folder, settings.jars]), source.stem, name
            (expected, theirs), (actual, ours) = (
                map(float, run(*command, *program, cache=cache).output.split())
                for command in (JAVA, (*OURS, "--device", "cpu", "--require-offload"))
            )
            if actual != expected:
                sys.exit(f"the results of {name} differ")
            speedups.append(theirs / ours)
            print(f"{name:12}{theirs:10.2f}{ours:10.2f}{theirs / ours:10.2f}", flush=True)
    return int(min(speedups) < settings.worst)


if __name__ == "__main__":
    sys.exit(main())
