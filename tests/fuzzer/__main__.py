"""Compare random Java kernels with a JVM, and save each one that differs."""

import argparse
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path
from time import monotonic

from tests.fuzzer.generator import generate
from tests.fuzzer.judge import Judge, examine
from tests.fuzzer.reducer import reduce
from tests.fuzzer.scope import NAME
from tests.fuzzer.tree import render


class Campaign:
    """Hands out batches of seeds to the threads that call `work`, and counts what they finish."""

    def __init__(self, settings):
        self._settings = settings
        self._devices = settings.device or ["sim", "cpu"]
        self._deadline = monotonic() + settings.seconds
        end = settings.seed + settings.count
        step = max(min(settings.batch, settings.count // settings.jobs), 1)
        self._batches = iter(
            [range(s, min(s + step, end)) for s in range(settings.seed, end, step)]
        )
        self._lock = threading.Lock()
        self._done = self.failed = 0

    def __str__(self):
        return f"{self._done} kernels, {self.failed} faults on {', '.join(self._devices)}"

    def work(self):
        examiner = partial(examine, verifies=self._settings.verify)
        with Judge(self._settings.timeout, examiner) as judge:
            while self._has_time() and (seeds := next(self._batches, None)):
                self._run(judge, seeds)

    def _has_time(self):
        return monotonic() < self._deadline

    def _run(self, judge, seeds):
        samples, failures = [generate(seed) for seed in seeds], []
        trials = [(render(sample.tree)[0], sample.options) for sample in samples]
        faults = judge.faults(trials, self._devices)
        for sample, trial, fault in zip(samples, trials, faults, strict=True):
            with self._lock:
                self._done += 1
                self.failed += fault is not None
            if fault:
                self._save(sample.seed, *trial, fault)
                failures.append((sample, fault))
            if not self._has_time():
                break
        print(f"seeds {seeds[0]} to {sample.seed} are done; so far {self}")
        for sample, fault in failures:
            if self._settings.reduce and self._has_time():
                self._reduce(judge, sample, fault)

    def _reduce(self, judge, sample, fault):
        devices = [fault.device] if fault.device else self._devices

        def fails(trials):
            verdicts = takewhile(lambda _: self._has_time(), judge.faults(trials, devices))
            found = [bool(each) and each.kind == fault.kind for each in verdicts]
            return found + [False] * (len(trials) - len(found))

        trial = reduce(sample, fails, self._has_time)
        (reduced,) = judge.faults([trial], devices)
        if reduced:  # If not, the fault comes and goes, and the whole kernel is the better record.
            self._save(sample.seed, *trial, reduced)

    def _save(self, seed, source, options, fault):
        self._settings.out.mkdir(parents=True, exist_ok=True)
        file = self._settings.out / f"Seed{seed}.java"
        summary = f"{fault.kind} on {fault.device or 'any device'}, with the options {options}"
        file.write_text(f"{source.replace(NAME, file.stem)}// {summary}\n")
        file.with_suffix(".txt").write_text(f"{fault.details}\n")
        print(f"{file}: {summary}")


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m tests.fuzzer", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="that of the first kernel; the others follow it")
    add("--count", type=int, default=1000, help="how many kernels")
    add("--seconds", type=float, default=float("inf"), help="start no kernel after this long")
    add("--timeout", type=float, default=300, help="the seconds after which a kernel has hung")
    add("--device", action="append", help="sim, cpu, cuda or interpreter; by default sim and cpu")
    add("--jobs", type=int, default=1, help="processes that run kernels")
    add("--batch", type=int, default=25, help="kernels for each run of javac and the JVM")
    add("--reduce", action=argparse.BooleanOptionalAction, default=True)
    add("--verify", action=argparse.BooleanOptionalAction, default=True, help="check each graph")
    add("--out", type=Path, default=Path("build/fuzzer"), help="the folder for failing cases")
    settings = parser.parse_args(arguments)
    campaign = Campaign(settings)
    with ThreadPoolExecutor(settings.jobs) as threads:
        for job in [threads.submit(campaign.work) for _ in range(settings.jobs)]:
            job.result()
    print(f"In all: {campaign}")
    return 1 if campaign.failed else 0


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(main())
