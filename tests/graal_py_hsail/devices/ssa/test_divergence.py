"""What the analysis must know for widened code to be fast. Results cannot show it."""

import pytest

from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.ssa.construction import build_ssa
from graal_py_hsail.devices.ssa.divergence import SCATTERED, UNIFORM, Divergence, Shape
from graal_py_hsail.devices.ssa.exits import early_exits
from graal_py_hsail.devices.ssa.regions import build_regions
from tests.support.launching import HEADER


def stored_shapes(body):
    """Of the values that the body stores. $s0 is the id, $s1 an argument, $c1 true for odd ids."""
    text = f"""{HEADER} prog kernel &run(kernarg_u32 %n) {{
        workitemabsid_u32 $s0, 0; ld_kernarg_u32 $s1, [%n];
        and_b32 $s9, $s0, 1; cmp_ne_b1_u32 $c1, $s9, 0;
        {body} ret;
        @fail: pragma "graal-py.cold"; atomicnoret_min_global_rlx_agent_u32 [0], $s2; ret; }};"""
    cfg = build_ssa(parse_module(text).functions["run"]).cfg
    regions = build_regions(cfg, early_exits(cfg))
    divergence = Divergence(regions)
    steps = [step for region in regions for step in region.steps()]
    return [divergence.shape(s.sources[0]) for s in steps if s.statement.opcode is Opcode.ST]


@pytest.mark.parametrize(
    ("code", "shape"),
    [
        ("mul_u32 $s2, $s1, $s1;", UNIFORM),
        ("mad_u32 $s2, $s1, $s1, $s0;", Shape(1, exact=True)),
        ("mul_u32 $s2, $s0, 3; shl_u32 $s2, $s2, 2; sub_u32 $s2, $s2, $s0;", Shape(11, exact=True)),
        ("mul_u32 $s2, $s0, $s1;", SCATTERED),
        ("div_s32 $s2, $s0, $s1;", Shape(0)),
        ("rem_s32 $s2, $s0, $s1; min_s32 $s2, $s2, $s1;", Shape(1)),
    ],
)
def test_arithmetic(code, shape):
    assert stored_shapes(f"{code} st_u32 $s2, [0];") == [shape]


@pytest.mark.parametrize(("condition", "shape"), [("$c0", UNIFORM), ("$c1", Shape(0))])
def test_a_join_varies_only_if_its_branch_does(condition, shape):
    body = f"""cmp_eq_b1_u32 $c0, $s1, 0; mov_b32 $s2, 1; cbr_b1 {condition}, @join;
        add_u32 $s2, $s1, 2; @join: st_u32 $s2, [0];"""
    assert stored_shapes(body) == [shape]


def test_a_counter_is_uniform_in_a_divergent_loop_but_not_after_it():
    body = """mov_b32 $s2, 0;
        @loop: st_u32 $s2, [0]; add_u32 $s2, $s2, 1; cmp_lt_b1_u32 $c0, $s2, $s0; cbr_b1 $c0, @loop;
        st_u32 $s2, [0];"""
    assert stored_shapes(body) == [UNIFORM, Shape(0)]


def test_a_failure_path_makes_nothing_vary():
    body = """mov_b32 $s2, 0;
        @loop: cbr_b1 $c1, @fail; add_u32 $s2, $s2, 1; cmp_lt_b1_u32 $c0, $s2, $s1;
        cbr_b1 $c0, @loop; st_u32 $s2, [0];"""
    assert stored_shapes(body) == [UNIFORM]


def test_a_register_that_one_arm_reuses_stays_uniform_in_the_other():
    body = """cbr_b1 $c1, @other; mov_b32 $s1, $s0; st_u32 $s1, [0]; br @join;
        @other: st_u32 $s1, [0]; @join: st_u32 0, [0];"""
    assert sorted(stored_shapes(body)) == [UNIFORM, UNIFORM, Shape(1, exact=True)]
