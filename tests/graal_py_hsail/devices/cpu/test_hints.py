"""Hints reach the lanes and shape their code, and no hint changes a result."""

import random
import re

import numpy as np
import pytest

import graal_py
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.hints import row_lengths
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.finalizer import emit_llvm
from graal_py_hsail.devices.ssa.construction import build_ssa
from graal_py_hsail.devices.ssa.exits import early_exits
from graal_py_hsail.devices.ssa.invariants import invariant_loads
from graal_py_hsail.devices.ssa.regions import Guard, build_regions
from tests.graal_py_hsail.devices.cpu.test_lanes import kernel
from tests.graal_py_hsail.devices.cpu.test_versions import AVX2, element, neighbours
from tests.support import gccbrig
from tests.support.launching import launch
from tests.support.random_kernels import OUTPUTS, random_kernel

COLD = 'pragma "graal-py.cold";'
PICTURE = """public class Picture {
    public static void run(int[] rows, int[] out, int id) { out[id] = rows[id / 640] + id % 640; }
}"""


def without_hints(text):
    return re.sub(r"pragma [^;]*;", "", text)


def regions_of(text):
    cfg = build_ssa(parse_module(text).functions["run"]).cfg
    return build_regions(cfg, early_exits(cfg))


def test_the_compiler_passes_on_its_cold_blocks_and_rows(tmp_path):
    (tmp_path / "Picture.java").write_text(PICTURE)
    text = graal_py.compile(tmp_path / "Picture.java").hsail
    (region,) = regions_of(text)
    assert sum(isinstance(item, Guard) for item in region.body) == 4
    assert len(regions_of(without_hints(text))) > 4
    module = parse_module(HSAILAssembler(parse_module(text)).text())
    assert row_lengths(module.functions["run"]) == [640]
    assert "run" in gccbrig.build(text).kernels


def test_only_the_hint_keeps_a_gang_within_a_row():
    def divides_vectors(text):
        return bool(re.search(r"(div|rem) (\w+ )?<16 x", emit_llvm(parse_module(text), AVX2)))

    assert not divides_vectors(neighbours(150))
    assert divides_vectors(neighbours(150).replace("graal-py.rows", "other.rows"))


@pytest.mark.parametrize("lengths", ["", ", 0", ", 75", ", 16, 150", ", 4294967446"])
def test_wrong_rows_change_nothing(lengths):
    def results(device):
        source, out = np.arange(600, dtype=np.int32) ** 2, np.zeros(600, np.int32)
        text = neighbours(150).replace('rows", 150', f'rows"{lengths}')
        launch(device, text, 600, source, out, np.zeros(1, np.int32))
        return out.tolist()

    assert results("cpu") == results("sim")


@pytest.mark.parametrize("seed", range(8))
def test_wrong_cold_blocks_change_nothing(seed):
    rng, size = random.Random(seed), 75
    text = without_hints(random_kernel(seed))
    if seed:  # The first has no hints at all.
        text = re.sub(r"@\w+:|cbr_b1 [^;]*;", lambda m: m[0] + COLD * (rng.random() < 0.4), text)
    table = np.random.default_rng(seed).integers(0, 300, 200, np.int32)

    def results(device):
        out, failures = np.zeros(OUTPUTS * size, np.int32), np.zeros(size, np.int64)
        launch(device, text, size, table, len(table), out, failures, 6)
        return out.tolist(), failures.tolist()

    assert results("cpu") == results("sim")


def test_a_gang_does_not_start_again_after_an_exit_has_had_its_effect():
    """Work-item 3 leaves in the outer loop's first trip, and 5 fails a check in its second."""
    text = kernel(
        "source counts",
        f"""mov_b32 $s1, 0; mov_b32 $s5, 0;
        @outer: mad_u32 $s2, $s1, 100, $s0; cmp_eq_b1_u32 $c0, $s2, 105; cbr_b1 $c0, @count;
        mov_b32 $s3, 0;
        @inner: add_u32 $s4, $s0, $s3; {element("$d0", "$s4")} ld_global_u32 $s4, [$d9];
        add_u32 $s5, $s5, $s4; add_u32 $s3, $s3, 1; cmp_lt_b1_u32 $c0, $s3, 2; cbr_b1 $c0, @inner;
        cmp_eq_b1_u32 $c0, $s2, 3; cbr_b1 $c0, @count;
        add_u32 $s1, $s1, 1; cmp_lt_b1_u32 $c0, $s1, 2; cbr_b1 $c0, @outer;
        {element("$d1", "$s0")} st_global_u32 $s5, [$d9]; ret;
        @count: {COLD} {element("$d1", "$s0")} atomicnoret_add_global_rlx_agent_u32 [$d9], 1;
        ret;""",
    )
    counts = np.zeros(64, np.int32)
    launch("cpu", text, 64, np.ones(65, np.int32), counts)
    assert counts.tolist() == [1 if id in (3, 5) else 4 for id in range(64)]


def test_rows_hold_for_a_signed_division_of_the_highest_ids():
    """Each of the last work-items stores its quotient, which is that of a negative number."""
    first, count = 1 << 31, 400
    text = kernel(
        "out",
        f"""pragma "graal-py.rows", 160; sub_u32 $s1, $s0, {first};
        cmp_ge_b1_u32 $c0, $s1, {count}; cbr_b1 $c0, @done;
        div_s32 $s2, $s0, 160; {element("$d0", "$s1")} st_global_s32 $s2, [$d9]; @done: ret;""",
    )
    out = np.zeros(count, np.int32)
    launch("cpu", text, first + count, out)
    assert out.tolist() == [-((first - index) // 160) for index in range(count)]


@pytest.mark.parametrize(("modifier", "count"), [("", 0), ("const_", 1)])
def test_a_constant_load_is_invariant_in_a_loop_that_stores(modifier, count):
    text = kernel(
        "source out",
        f"""mov_b32 $s1, 0;
        @next: {element("$d0", "$s0")} ld_global_{modifier}u32 $s2, [$d9];
        {element("$d1", "$s1")} st_global_u32 $s2, [$d9];
        add_u32 $s1, $s1, 1; cmp_lt_b1_u32 $c0, $s1, 5; cbr_b1 $c0, @next; ret;""",
    )
    assert [step.opcode for step in invariant_loads(regions_of(text))] == [Opcode.LD] * count
