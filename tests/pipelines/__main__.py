"""Checks random stream pipelines against the JDK: `python -m tests.pipelines --help`."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor

from graal_py_hotspot_hsail.jvm.jar import agent_jar
from tests.pipelines.generator import generate, program
from tests.pipelines.judge import judge


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.pipelines", description=__doc__)
    parser.add_argument("--device", default="cpu", choices=["sim", "cpu", "cuda"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1, help="how many JVMs run at once")
    parser.add_argument("--batch", type=int, default=25, help="how many pipelines share a JVM")
    parser.add_argument("--jdk")
    parser.add_argument("--reasons", action="store_true", help="say why work stayed on the JVM")
    parser.add_argument("--print", action="store_true", help="print the Java, and run nothing")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(program(list(map(generate, seeds)))[0], end="")
        return 0
    agent_jar(options.jdk)  # A checkout builds its Java once, and not in every job.
    batches = [
        seeds[start : start + options.batch] for start in range(0, len(seeds), options.batch)
    ]
    wrong = launched = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for result in pool.map(lambda batch: judge(batch, options.device, options.jdk), batches):
            wrong, launched = wrong + len(result.disagreements), launched + len(result.launched)
            for text in result.disagreements:
                print(f"WRONG {text}", flush=True)
            for seed, why in result.stayed.items() if options.reasons else ():
                print(f"{seed}: {why}", flush=True)
    print(f"{len(seeds)} pipelines on {options.device}: {launched} launched, {wrong} wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
