"""The SSA form keeps its own rules, and holds nothing that a translation need not build."""

import pytest

from graal_py_hsail.asm.instructions import Opcode, Segment
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.ssa.construction import build_ssa
from graal_py_hsail.devices.ssa.form import encloses
from graal_py_hsail.devices.ssa.reciprocal_root import refine_roots
from tests.support.launching import HEADER
from tests.support.random_kernels import random_kernel


def function(body, suspending=()):
    text = f"{HEADER} function &f(arg_u32 %r)(arg_u32 %x) {{ {body} }};"
    return build_ssa(parse_module(text).functions["f"], suspending)


def call(type="u32"):
    return f"""{{ arg_u32 %r; arg_u32 %x; st_arg_u32 $s0, [%x]; call &f(%r)(%x);
        ld_arg_{type} $s0, [%r]; }}"""


@pytest.mark.parametrize("suspending", [(), ("mix",)])
@pytest.mark.parametrize("seed", range(20))
def test_each_use_is_dominated_by_its_definition_and_lies_in_its_loop(seed, suspending):
    cfg = build_ssa(parse_module(random_kernel(seed)).functions["run"], suspending).cfg
    homes = {}
    for block in cfg.blocks:
        homes |= dict.fromkeys(block.phis, block)
        used = []
        for step in (*block.steps, block.end):
            used += [*step.inputs, *(old for old, _ in step.kept)]
            assert all(value in homes for value in used if value.bits is None)
            homes |= dict.fromkeys([*step.results, *(new for _, new in step.kept)], block)
        for after in block.successors:
            assert [v.kind for v in block.arguments[after]] == [phi.kind for phi in after.phis]
            used += block.arguments[after]
        for value in (value for value in used if value.bits is None):
            assert cfg.dominates(homes[value], block)
            assert value.loop is cfg.innermost_loop.get(homes[value])
            assert encloses(value.loop, cfg.innermost_loop.get(block))


def test_moves_and_plain_arguments_take_no_steps():
    code = function(f"ld_arg_u32 $s1, [%x]; mov_b32 $s0, $s1; {call()} st_arg_u32 $s0, [%r]; ret;")
    (step,), entry = code.steps(), code.cfg.entry
    assert step.sources == entry.phis
    assert entry.end.sources == step.results


def test_part_of_an_argument_keeps_them_all_in_memory():
    code = function(f"ld_arg_u32 $s0, [%x]; {call('u8')} st_arg_u32 $s0, [%r]; ret;")
    assert [step.segment for step in code.steps()].count(Segment.ARG) == 4
    assert len({variable.name for variable in code.call_variables} - {"%r", "%x"}) == 2


def test_a_loop_has_phis_only_for_what_it_changes():
    code = function(
        """ld_arg_u32 $s0, [%x]; mov_b32 $s1, 0;
        @loop: add_u32 $s1, $s1, $s0; cmp_lt_b1_u32 $c0, $s1, 9; cbr_b1 $c0, @loop;
        st_arg_u32 $s1, [%r]; ret;"""
    )
    assert [len(block.phis) for block in code.cfg.blocks] == [1, 1, 1]


def test_a_suspending_call_keeps_each_live_value_once_and_no_constant():
    body = f"""ld_arg_u32 $s0, [%x]; mov_b32 $s1, $s0; mov_b32 $s2, $s0; mov_b32 $s3, 7; {call()}
        mad_u32 $s0, $s1, $s2, $s3; st_arg_u32 $s0, [%r]; ret;"""
    code = function(body, {"f"})
    step, mad = code.steps()
    ((old, new),) = step.kept
    assert [old] == code.cfg.entry.phis
    assert mad.sources[:2] == [new, new]


@pytest.mark.parametrize(("result", "roots"), [("$s1", 0), ("$s2", 1)])
def test_the_long_root_stays_only_where_something_else_needs_it(result, roots):
    code = function(
        f"""ld_arg_f32 $s0, [%x]; cvt_f64_f32 $d0, $s0; sqrt_f64 $d0, $d0; div_f64 $d1, 1.0, $d0;
        cvt_f32_f64 $s1, $d1; {"cvt_f32_f64 $s2, $d0;" * roots} st_arg_f32 {result}, [%r]; ret;"""
    )
    opcodes = [step.opcode for step in refine_roots(code).steps()]
    assert [opcodes.count(o) for o in (Opcode.NRSQRT, Opcode.SQRT, Opcode.DIV)] == [1, roots, 0]
    assert Opcode.NRSQRT not in [step.opcode for step in code.steps()]
