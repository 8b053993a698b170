"""A short campaign, and proof that the fuzzer notices and reduces what goes wrong."""

import os
import random
import re
import time

import pytest

from graal_py import JavaException, StackFrame
from graal_py.classfile.jdk import find_jdk
from graal_py.java import bytecodes
from graal_py.nodes.integer import OrNode
from graal_py.phases import pipeline
from tests.fuzzer import __main__ as campaign
from tests.fuzzer.__main__ import main
from tests.fuzzer.generator import generate
from tests.fuzzer.judge import Fault, Judge, examine
from tests.fuzzer.reducer import reduce
from tests.fuzzer.scope import NAME
from tests.fuzzer.tree import render
from tests.support.comparison import exception_differences
from tests.support.oracle import record

FORMS = {
    "lambda": r"\) -> ",
    "static reference": r"\bTarget\d+::call",
    "bound reference": r"\)::\w",
    "unbound reference": r"\bCell::get",
    "constructor reference": r"::new",
    "heap pollution": r">polluted\(",
    "string": r"clip\(\"",
    "shared atomic": r"Shared\.s\d+\.accumulateAndGet",
    "VarHandle": r"\(hits, ",
    "static write": r"if \(gid == \d+\) \{\s+Shared",
}
XOR = """public class $Name$ {
    public static final int RANGE = 4;
    public static void run(int[] a, int gid) { a[gid] = gid ^ 1; }
    public static Object[] args() { return new Object[] {new int[4]}; }
}"""


def trial(seed):
    sample = generate(seed)
    return render(sample.tree)[0], sample.options


def body(source):
    return source.partition("void run(")[2].partition("\n    }")[0].splitlines()[1:]


@pytest.mark.parametrize(
    "devices", ["sim,cpu,interpreter", pytest.param("cuda", marks=pytest.mark.gpu)]
)
def test_random_kernels_match_the_jvm(devices, pytestconfig, capsys):
    count = 1000 if pytestconfig.getoption("sweep") else 4
    flags = [f"--device={device}" for device in devices.split(",")]
    assert main(["--seed=1", f"--count={count}", "--no-reduce", *flags]) == 0
    assert f"In all: {count} kernels, 0 faults" in capsys.readouterr().out


def test_a_seed_decides_the_kernel():
    assert trial(7) == trial(7) != trial(8)


def test_a_kernel_is_reduced_to_what_makes_it_fail():
    def fails(trials):
        return [" >>> " in source and "for (int i" in source for source, _ in trials]

    sample = next(s for s in map(generate, range(99)) if all(fails([trial(s.seed)])) and s.options)
    source, options = reduce(sample, fails)
    assert all(fails([(source, options)]))
    assert options == {}
    assert len(body(source)) <= 4 < len(body(trial(sample.seed)[0]))
    with Judge() as judge:  # It is still a valid case.
        assert list(judge.faults([(source, options)], ["sim"])) == [None]


def test_each_form_is_made_and_stays_valid_while_it_is_reduced(tmp_path):
    rng, tried = random.Random(1), []
    for name, pattern in FORMS.items():

        def fails(trials, pattern=pattern):
            tried.extend(source for source, _ in trials if rng.random() < 0.05)
            return [bool(re.search(pattern, source)) for source, _ in trials]

        seed = next(seed for seed in range(999) if all(fails([trial(seed)])))
        source, _ = reduce(generate(seed), fails)
        assert re.search(pattern, source), name
        assert len(body(source)) < len(body(trial(seed)[0])), name
        tried.append(source)
    files = [tmp_path / f"Step{number}.java" for number in range(len(tried))]
    for file, source in zip(files, tried, strict=True):
        file.write_text(source.replace(NAME, file.stem))
    record(find_jdk(), files, tmp_path)  # It rejects results that depend on the work-items' order.
    assert len(list(tmp_path.glob("*.json"))) == len(files) > 3 * len(FORMS)


def test_an_invalid_case_costs_no_other():
    racy = XOR.replace("a[gid] =", "a[0] =")
    with Judge() as judge:
        good, bad = judge.faults([(XOR, {}), (racy, {})], ["sim"])
    assert (good, bad.kind) == (None, "invalid case")


def test_stack_traces_differ_only_above_a_replaced_method():
    def differs(*stacks):
        stacks = ([StackFrame(name, "m", "F.java", line) for name, line in s] for s in stacks)
        errors = (JavaException("E", "text", 0, stack) for stack in stacks)
        return bool(list(exception_differences(*errors)))

    on_the_jvm = [("jdk.Callee", 3), ("jdk.Replaced", 2), ("Kernel", 1)]
    assert not differs([("jdk.Replaced", None), ("Kernel", 1)], on_the_jvm)
    assert differs([("jdk.Replaced", 2), ("Kernel", 1)], on_the_jvm)
    assert differs([("jdk.Other", None), ("Kernel", 1)], on_the_jvm)
    assert differs([("jdk.Replaced", None), ("Kernel", 9)], on_the_jvm)
    assert differs([("Kernel", None)], on_the_jvm)


def test_graphs_are_verified_unless_that_is_turned_off(tmp_path, monkeypatch):
    (file := tmp_path / "Xor.java").write_text(XOR.replace(NAME, file.stem))
    record(find_jdk(), [file], tmp_path)
    monkeypatch.setattr(pipeline, "verify", lambda graph: ["a broken invariant"])
    assert "a broken invariant" in examine(tmp_path, "Xor", {}, ["sim"]).details
    assert examine(tmp_path, "Xor", {}, ["sim"], verifies=False) is None


def test_a_time_limit_stops_a_batch_and_keeps_its_faults(tmp_path, monkeypatch, capsys):
    judged = []  # The clock counts kernels.

    def faults(self, trials, devices):
        for each in trials:
            judged.append(each)
            yield Fault("sim", "wrong result", "details") if len(judged) == 2 else None

    monkeypatch.setattr(campaign, "monotonic", judged.__len__)
    monkeypatch.setattr(Judge, "faults", faults)
    assert main(["--seed=10", "--count=20", "--batch=8", "--seconds=3", f"--out={tmp_path}"]) == 1
    assert len(judged) == 3
    assert capsys.readouterr().out.endswith("In all: 3 kernels, 1 faults on sim, cpu\n")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["Seed11.java", "Seed11.txt"]


def misbehave(folder, name, options, devices):
    match options.pop("how"):
        case "crash":
            os._exit(1)
        case "hang":
            time.sleep(1000)
        case "miscompile":
            bytecodes._INTEGER_OPERATORS["xor"] = OrNode
    return examine(folder, name, options, devices)


def test_crashes_hangs_and_wrong_results_are_faults():
    with Judge(0.2, misbehave) as judge:
        faults = list(judge.faults([(XOR, {"how": how}) for how in ("crash", "hang")], ["sim"]))
    assert [fault.kind for fault in faults] == ["crash or hang"] * 2
    with Judge(examine=misbehave) as judge:
        good, bad = judge.faults([(XOR, {"how": how}) for how in ("", "miscompile")], ["sim"])
    assert good is None
    assert (bad.kind, bad.device) == ("wrong result", "sim")
    assert "args[0][1] is 1 (0x1), expected 0" in bad.details
