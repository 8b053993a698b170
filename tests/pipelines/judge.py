"""Runs random pipelines under `java` and under the agent, and compares what they print."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from graal_py.classfile.jdk import find_jdk
from tests.pipelines.generator import generate, program
from tests.support.command_line import COMMAND
from tests.support.offloading import report, run


@dataclass
class Judgement:
    disagreements: list[str]
    launched: set[int]  # The seeds of which a kernel ran some part.
    stayed: dict[int, str]  # Why the others, or parts of them, ran on the JVM.


def judge(seeds, device, jdk=None):
    found, pipelines = find_jdk(jdk), list(map(generate, seeds))
    source, seeds_by_line = program(pipelines)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "Pipelines.java")).write_text(source)
        found.javac([file], Path(folder))
        words = "-Xmx1g", "-cp", folder, "Pipelines"
        expected = run(found.tool("java"), *words)
        done = run(*COMMAND, "java", "--jdk", found.home, "--device", device, "--report", *words)
    assert expected.returncode == 0, expected.stderr
    if done.returncode:
        return Judgement([f"seeds {seeds[0]} to {seeds[-1]} crashed:\n{done.stderr}"], set(), {})
    lines = zip(pipelines, done.stdout.splitlines(), expected.stdout.splitlines(), strict=True)
    wrong = [f"{got}, not {wanted}:\n{p.code}" for p, got, wanted in lines if got != wanted]
    rows = {int(site.partition(":")[2]): row for site, row in report(done.stderr).items()}
    rows = {seeds_by_line[line]: row for line, row in rows.items() if line in seeds_by_line}
    stayed = {seed: " ".join(row[2].split("  ")[-1].split()) for seed, row in rows.items()}
    wrong += [f"{seed}: {why}" for seed, why in stayed.items() if "internal error" in why]
    launched = {seed for seed, row in rows.items() if row[0]}
    return Judgement(wrong, launched, {s: why for s, why in stayed.items() if why[-3:] != " ms"})
