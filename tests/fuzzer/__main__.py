"""Compare random Java kernels with a JVM, and save each one that differs."""

import argparse
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic

from tests.fuzzer.generator import NAME, generate
from tests.fuzzer.judge import Judge
from tests.fuzzer.reducer import reduce
from tests.fuzzer.tree import render


class Campaign:
    def __init__(self, settings):
        self._settings = settings
        self._devices = settings.device or ["sim", "cpu"]
        self._deadline = monotonic() + settings.seconds
        end, step = settings.seed + settings.count, settings.batch
        self._batches = iter(
            [range(s, min(s + step, end)) for s in range(settings.seed, end, step)]
        )
        self._lock = threading.Lock()
        self.done = self.failed = 0

    def work(self):
        with Judge() as judge:
            while monotonic() < self._deadline and (seeds := next(self._batches, None)):
                samples = [generate(seed) for seed in seeds]
                trials = [(render(sample.tree)[0], sample.options) for sample in samples]
                faults = list(judge.faults(trials, self._devices))
                for sample, trial, fault in zip(samples, trials, faults, strict=True):
                    if fault:
                        self._report(judge, sample, trial, fault)
                with self._lock:
                    self.done += len(samples)
                    self.failed += sum(fault is not None for fault in faults)
                    print(f"to seed {seeds[-1]}: {self.done} kernels, {self.failed} faults")

    def _report(self, judge, sample, trial, fault):
        devices = [fault.device] if fault.device else self._devices

        def fails(trials):
            return [bool(f) and f.kind == fault.kind for f in judge.faults(trials, devices)]

        self._save(sample.seed, *trial, fault)
        if self._settings.reduce:
            trial = reduce(sample, fails)
            (reduced,) = judge.faults([trial], devices)
            self._save(sample.seed, *trial, reduced or fault)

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
    add("--seconds", type=float, default=float("inf"), help="start no batch after this long")
    add("--device", action="append", help="sim, cpu, cuda or interpreter; by default sim and cpu")
    add("--jobs", type=int, default=1, help="processes that run kernels")
    add("--batch", type=int, default=50, help="kernels for each run of javac and the JVM")
    add("--reduce", action=argparse.BooleanOptionalAction, default=True)
    add("--out", type=Path, default=Path("build/fuzzer"), help="the folder for failing cases")
    settings = parser.parse_args(arguments)
    campaign = Campaign(settings)
    with ThreadPoolExecutor(settings.jobs) as threads:
        for job in [threads.submit(campaign.work) for _ in range(settings.jobs)]:
            job.result()
    return 1 if campaign.failed else 0


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(main())
