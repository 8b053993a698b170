"""The register allocator, with 32-bit and 64-bit values that are all live at once."""

import re

import numpy as np
import pytest

from graal_py.lir.intervals import Interval, Occupancy
from graal_py.lir.lir import LIRVariable
from graal_py.meta.kinds import INT
from tests.support import gccbrig
from tests.support.graphs import compile_verified

TYPES = ["int", "long", "float", "double"] * 6
NAMES = [f"v{index}" for index in range(len(TYPES))]
DECLARED = [f"{type} {name}" for type, name in zip(TYPES, NAMES, strict=True)]
# Each value moves four places, which makes cycles among the loop's phis.
SOURCE = f"""
class Spills {{
    static double weigh({", ".join(DECLARED)}) {{
        return {" + ".join(f"{index + 1.0} * {name}" for index, name in enumerate(NAMES))};
    }}
    static void run(double[] out, int gid) {{
        {" ".join(f"{declared} = gid * {index};" for index, declared in enumerate(DECLARED))}
        for (int i = 0; i < gid; i++) {{
            int a = v0; long b = v1; float c = v2; double d = v3;
            {" ".join(f"{to} = {source};" for to, source in zip(NAMES, NAMES[4:], strict=False))}
            v20 = a; v21 = b; v22 = c; v23 = d;
        }}
        out[gid] = weigh({", ".join(NAMES)});
    }}
}}
"""


@pytest.mark.parametrize(("budget", "inline"), [(16, True), (17, False), (30, True)])
def test_mixed_spills(budget, inline, device):
    kernel = compile_verified(SOURCE, max_registers=budget, inline_everything=inline)
    kernel.launch(9, out := np.zeros(9), device=device)
    assert out.tolist() == [np.roll(np.arange(24) * g, -4 * g) @ np.arange(1, 25) for g in range(9)]

    spills = re.findall(r"_spill\S*_[suf](32|64) .*\[%spillseg\](?:\[(\d+)\])?", kernel.hsail)
    assert {bits for bits, _ in spills} == {"32", "64"}
    assert all(int(offset or 0) % 8 == 0 for _, offset in spills)
    assert "align(8) spill_u8 %spillseg[" in kernel.hsail
    for function in kernel.hsail.split("\n};"):
        s, d = (max(map(int, re.findall(rf"\${c}(\d+)", function)), default=-1) + 1 for c in "sd")
        assert s + 2 * d <= budget


def test_spill_code_assembles():
    assert gccbrig.assemble(compile_verified(SOURCE, max_registers=16).hsail)


def test_nothing_spills_by_default():
    assert "spill" not in compile_verified(SOURCE).hsail


@pytest.mark.parametrize("budget", [15, 0, 1 << 20])
def test_impossible_budgets(budget):
    with pytest.raises(ValueError, match="max_registers must be from 16 to"):
        compile_verified(SOURCE, max_registers=budget)


def test_an_interval_fits_into_the_holes_of_another():
    def interval(*ranges):
        return Interval(LIRVariable(0, INT), sorted(ranges, reverse=True))

    register = Occupancy()
    assert register.take(interval((0, 4), (10, 14)))
    assert not register.take(interval((4, 6), (13, 20)))
    assert register.take(interval((4, 10), (14, 15)))
    assert not register.take(interval((9, 10)))
