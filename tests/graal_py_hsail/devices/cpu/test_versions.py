"""Rows, the optimistic version, evenly spaced accesses and private arrays, on each processor."""

from types import SimpleNamespace

import numpy as np
import pytest

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu import race
from graal_py_hsail.devices.cpu.finalizer import emit_llvm
from graal_py_hsail.devices.cpu.plan import plan_function
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from tests.graal_py_hsail.devices.cpu.test_lanes import DTYPES, fenced, kernel
from tests.support.launching import launch

AVX2 = Processor("x86_64-unknown-linux-gnu", "haswell", "+avx2")
AVX512 = Processor(AVX2.triple, "skylake-avx512", "+avx512bw,+avx512dq")


def element(array, index, size=4):
    """Puts an address in $d9."""
    return f"cvt_u64_u32 $d9, {index}; mad_u64 $d9, $d9, {size}, {array};"


def lanes(text, processor=AVX2):
    module = parse_module(text)
    return plan_function(ModuleLayout(module), module.functions["run"], processor).lanes


@pytest.mark.parametrize(
    ("step", "has_lanes"),
    [
        ("add_s32 $s1, $s1, 1; cmp_ne_b1_s32 $c0, $s2, 0;", False),
        ("mov_b32 $s0, $s1; mov_b32 $s1, $s2; cmp_ne_b1_s32 $c0, $s2, 0;", True),
        ("add_s32 $s3, $s3, $s2; add_s32 $s1, $s1, 1; cmp_lt_b1_s32 $c0, $s1, $s0;", True),
    ],
    ids=["first divisor", "common divisor", "sum of remainders"],
)
def test_a_search_for_a_divisor_gets_no_lanes(step, has_lanes):
    loop = f"mov_b32 $s1, 2; mov_b32 $s3, 0; @again: rem_s32 $s2, $s0, $s1; {step}"
    end = "cbr_b1 $c0, @again; add_s32 $s3, $s3, $s1; st_global_s32 $s3, [$d9]; ret;"
    assert (lanes(kernel("out", element("$d0", "$s0") + loop + end)) > 1) == has_lanes


@pytest.mark.parametrize(
    ("type", "processor", "has_lanes"),
    [("s64", AVX512, True), ("u64", AVX512, False), ("s64", AVX2, False)],
)
def test_a_ragged_loop_of_divisions_gets_lanes_if_those_divide_at_once(type, processor, has_lanes):
    text = kernel(
        "out",
        f"""cvt_u64_u32 $d1, $s0; add_u64 $d2, $d1, 7;
        @again: rem_{type} $d3, $d2, $d1; div_{type} $d2, $d2, $d1; mov_b64 $d1, $d3;
        cmp_gt_b1_s64 $c0, $d1, 1; cbr_b1 $c0, @again; st_global_s64 $d2, [$d0]; ret;""",
    )
    assert (lanes(text, processor) > 1) == has_lanes


def neighbours(width):
    """Adds each element's left neighbour, or at the edge itself, to `out`. Counts its visits."""
    return kernel(
        "source out visits",
        f"""pragma "graal-py.rows", {width};
        div_s32 $s1, $s0, {width}; rem_s32 $s2, $s0, {width}; add_s32 $s2, $s2, -1;
        max_s32 $s2, $s2, 0; mad_s32 $s1, $s1, {width}, $s2;
        cmp_eq_b1_u32 $c0, $s0, 200; cbr_b1 $c0, @fail;
        {element("$d0", "$s1")} ld_global_s32 $s1, [$d9];
        {element("$d1", "$s0")} ld_global_s32 $s2, [$d9]; add_s32 $s1, $s1, $s2;
        st_global_s32 $s1, [$d9]; ret;
        @fail: pragma "graal-py.cold"; atomicnoret_add_global_rlx_agent_u32 [$d2], 1; ret;""",
    )


@pytest.mark.parametrize("width", [40, 64, 150])
def test_a_gang_that_starts_again_has_each_effect_once(cpu, width):
    source = fenced(np.arange(5 * width, dtype=np.int32) ** 2)
    out, failures = fenced(np.ones_like(source)), np.zeros(1, np.int32)
    launch(cpu, neighbours(width), len(source), source, out, failures)
    expected = 1 + source.reshape(5, width)[:, np.maximum(np.arange(width) - 1, 0)].ravel()
    expected[200:201] = 1
    assert out.tolist() == expected.tolist()
    assert failures[0] == (len(source) > 200)


def test_only_a_kernel_with_guesses_has_two_versions():
    plain = kernel("out", f"{element('$d0', '$s0')} st_global_s32 $s0, [$d9]; ret;")
    assert "@hsail.lanes(" in emit_llvm(parse_module(neighbours(150)), AVX2)
    assert "@hsail.lanes(" not in emit_llvm(parse_module(plain), AVX2)


@pytest.mark.parametrize(("type", "spacing"), [("s8", 3), ("f32", 2), ("f64", 3), ("u16", 9)])
def test_spaced_accesses_stay_between_their_first_and_last_element(cpu, type, spacing):
    size, register = np.dtype(DTYPES[type]).itemsize, "$d8" if type == "f64" else "$s8"
    text = kernel(
        "source out",
        f"""mul_u32 $s1, $s0, {spacing};
        {element("$d0", "$s1", size)} ld_global_{type} {register}, [$d9];
        {element("$d1", "$s1", size)} st_global_{type} {register}, [$d9]; ret;""",
    )
    source = fenced(np.arange(1, 63 * spacing + 2).astype(DTYPES[type]))
    out = fenced(np.zeros_like(source))
    launch(cpu, text, 64, source, out)
    assert out.tolist() == np.where(np.arange(len(out)) % spacing, 0, source).tolist()


PRIVATE = f"""
    st_private_align(4)_u32 $s0, [%own]; st_private_align(4)_u32 7, [%own][4];
    st_private_align(4)_u32 8, [%own][8];
    and_b32 $s1, $s0, 1; cmp_eq_b1_u32 $c0, $s1, 0; cbr_b1 $c0, @even;
    st_private_align(4)_u32 9, [%own][8];
    @even: rem_u32 $s1, $s0, 5; min_u32 $s1, $s1, 2; mul_u32 $s1, $s1, 4;
    ld_private_align(4)_u32 $s2, [%own][$s1]; add_u32 $s2, $s2, 100;
    st_private_align(4)_u32 $s2, [%own][$s1]; ld_private_align(4)_u32 $s3, [%own][8];
    mad_u32 $s2, $s2, 1000, $s3; {element("$d0", "$s0")} st_global_u32 $s2, [$d9]; ret;"""


def with_private_array(body):
    return kernel("out", body).replace("{ work", "{ private_u32 %own[3]; work")


def test_each_lane_has_its_own_private_array(cpu):
    out, expected = np.zeros(75, np.uint32), []
    launch(cpu, with_private_array(PRIVATE), len(out), out)
    for id in range(len(out)):
        own, index = [id, 7, 8 + id % 2], min(id % 5, 2)
        own[index] += 100
        expected.append(own[index] * 1000 + own[2])
    assert out.tolist() == expected


def test_private_memory_that_is_not_used_by_elements_keeps_a_kernel_scalar():
    assert lanes(with_private_array(PRIVATE)) == 16
    assert lanes(with_private_array(f"ld_private_u8 $s1, [%own][1]; {PRIVATE}")) == 1
    assert lanes(with_private_array(f"lda_private_u32 $s1, [%own]; {PRIVATE}")) == 1


@pytest.mark.parametrize(("limit", "count"), [("$s2", 1), ("9", 16)])
def test_a_ragged_loop_of_gathers_stays_scalar(limit, count):
    text = kernel(
        "table",
        f"""{element("$d0", "$s0")} ld_global_u32 $s2, [$d9]; mov_b32 $s1, $s2; mov_b32 $s3, 0;
        @next: {element("$d0", "$s1")} ld_global_u32 $s1, [$d9];
        {element("$d0", "$s1")} ld_global_u32 $s1, [$d9];
        add_u32 $s3, $s3, 1; cmp_lt_b1_u32 $c0, $s3, {limit}; cbr_b1 $c0, @next;
        st_global_u32 $s1, [$d0]; ret;""",
    )
    assert lanes(text) == count


@pytest.mark.parametrize(("lanes_cost", "winner"), [(1.0, 0), (1.1, 0), (3.0, 1)])
def test_a_race_runs_each_work_item_once_and_picks_a_clear_winner(monkeypatch, lanes_cost, winner):
    rivals = [SimpleNamespace(plan=SimpleNamespace(lanes=n)) for n in (16, 1)]
    clock, done = [0.0], []

    def run(code, start, stop):
        clock[0] += (stop - start) * 1e-6 * (lanes_cost if code is rivals[0] else 1)
        done.extend(range(start, stop))

    monkeypatch.setattr(race, "thread_time", lambda: clock[0])
    assert race.race(*rivals, 1 << 20, run) == (rivals[winner], len(done))
    assert done == list(range(len(done)))
    assert 0 < len(done) < 4000


def test_a_launch_with_a_race_leaves_out_nothing(cpu):
    text = kernel(
        "out",
        f"""and_b32 $s1, $s0, 15; {element("$d0", "$s0")}
        @next: ld_global_s32 $s2, [$d9]; add_s32 $s2, $s2, 1; st_global_s32 $s2, [$d9];
        add_s32 $s1, $s1, -1; cmp_ge_b1_s32 $c0, $s1, 0; cbr_b1 $c0, @next; ret;""",
    ).replace("{ work", "{ maxflatgridsize 50001; work")
    out = np.zeros(50001, np.int32)
    launch(cpu, text, len(out), out)
    assert np.array_equal(out, np.arange(len(out)) % 16 + 1)
