"""A short campaign, and proof that the fuzzer notices and reduces what goes wrong."""

import os
import time

import pytest

from graal_py.java import bytecodes
from graal_py.nodes.integer import OrNode
from tests.fuzzer.__main__ import main
from tests.fuzzer.generator import generate
from tests.fuzzer.judge import Judge, examine
from tests.fuzzer.reducer import reduce
from tests.fuzzer.tree import render


def trial(seed):
    sample = generate(seed)
    return render(sample.tree)[0], sample.options


def body(source):
    return source.partition("void run(")[2].partition("\n    }")[0].splitlines()[1:]


@pytest.mark.parametrize(
    "devices", ["sim,cpu,interpreter", pytest.param("cuda", marks=pytest.mark.gpu)]
)
def test_random_kernels_match_the_jvm(devices, pytestconfig, capsys):
    count = 1000 if pytestconfig.getoption("sweep") else 10
    flags = [f"--device={device}" for device in devices.split(",")]
    assert main(["--seed=1", f"--count={count}", "--no-reduce", *flags]) == 0
    assert f"{count} kernels, 0 faults" in capsys.readouterr().out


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
    source = """public class $Name$ {
        public static final int RANGE = 4;
        public static void run(int[] a, int gid) { a[gid] = gid ^ 1; }
        public static Object[] args() { return new Object[] {new int[4]}; }
    }"""
    with Judge(0.2, misbehave) as judge:
        faults = list(judge.faults([(source, {"how": how}) for how in ("crash", "hang")], ["sim"]))
    assert [fault.kind for fault in faults] == ["crash or hang"] * 2
    with Judge(examine=misbehave) as judge:
        good, bad = judge.faults([(source, {"how": how}) for how in ("", "miscompile")], ["sim"])
    assert good is None
    assert (bad.kind, bad.device) == ("wrong result", "sim")
    assert "args[0][1] is 1 (0x1), expected 0" in bad.details
