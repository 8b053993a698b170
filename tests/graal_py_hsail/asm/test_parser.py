"""The parser says why it refuses a text, and where the fault is."""

from pathlib import Path

import numpy as np
import pytest

from graal_py.errors import CompileError
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.module import Call, Instruction
from graal_py_hsail.asm.parser import parse_module
from tests.support import gccbrig
from tests.support.java import compile_java
from tests.support.launching import HEADER, launch

CALLEE = "function &f(arg_u32 %r)(arg_u32 %x) { ret; };\n"


def in_kernel(code):
    return f"{HEADER}{CALLEE}prog kernel &run(kernarg_u64 %p)\n{{\n    {code}\n    ret;\n}};\n"


# A ^ marks where the error is.
INVALID = [
    ("^version 0:95: $full : $large;", "expected 'module'"),
    (HEADER + "global_u32 &g^", "found the end of the text"),
    (HEADER + "global_u32 &g;\n^global_u64 &g;", "&g is declared twice"),
    (HEADER + "global_u32 ^&1g;", "expected a name"),
    (HEADER + "global_u32 &g[^0];", "expected a positive"),
    (HEADER + "^global_u32 &g[];", "the size of &g"),
    (HEADER + "^global_u32 &g[2] = u32[](1);", "needs 2 initial values"),
    (HEADER + "^align(2) global_u32 &g;", "aligned to at least 4"),
    (HEADER + "^spill_u32 &g;", "expected a variable in the global"),
    (HEADER + CALLEE + "^" + CALLEE, "&f is defined twice"),
    (HEADER + "decl function &f()();\n^" + CALLEE, "does not match its declaration"),
    (HEADER + "decl function &g()();\nkernel &k() { { ^call &g()(); } ret; };", "never defined"),
    (HEADER + "^kernel &k() { mov_b32 $s1024, 0; mov_b64 $d511, 0; ret; };", "2049 register"),
    (HEADER + "global_u32 &k; ^kernel &k() { ret; };", "&k is declared twice"),
    (HEADER + "kernel &k() { ret; }; ^global_u32 &k;", "&k is declared twice"),
    (HEADER + "global_u32^&g;", "white space is missing"),
    (HEADER + "^requireddim 1;", "expected a variable"),
    (HEADER + "decl prog function &f()(); ^function &f()() { ret; };", "`prog` everywhere"),
    (HEADER + "^const global_u32 &g;", "needs an initial value"),
    (HEADER + "function &f()(arg_u32 %x) { st_arg_u32 1, ^[%x]; };", "cannot be written"),
    (in_kernel("^barrier_width(3);"), "there is no modifier width(3)"),
    (in_kernel("^ld_align(4)_global_u32 $s0, [$d0];"), "in the order segment, align"),
    (in_kernel("nop; ^private_u32 %late;"), "before labels and instructions"),
    (in_kernel("private_u32 %a; ^requireddim 1;"), "must come before"),
    (in_kernel("private_u32 %a; ld_private_u64 $d0, ^[%a];"), "outside the 4 bytes of %a"),
    (in_kernel("mov_u32 $s0, ^/* one */ 1;"), "only between statements"),
    (in_kernel('pragma ^"\\q";'), "malformed escape"),
    (in_kernel("^frob_u32 $s0, 1;"), "the instruction 'frob'"),
    (in_kernel("^add_b32 $s0, 1, 2;"), "the type of add must be one of"),
    (in_kernel("^add_near_s32 $s0, 1, 2;"), "only results that are floats"),
    (in_kernel("^cmp_b1_s32 $c0, 1, 2;"), "lacks its comparison"),
    (in_kernel("^cmp_ltu_b1_s32 $c0, 1, 2;"), "only floats can be unordered"),
    (in_kernel("^cvt_u32_s32 $s0, 1;"), "use mov"),
    (in_kernel("^st_kernarg_u64 0, [%p];"), "cannot be written"),
    (in_kernel("^memfence_rlx_agent;"), "cannot be relaxed"),
    (in_kernel("^atomic_ld_global_screl_agent_b32 $s0, [$d0];"), "must be rlx or scacq"),
    (in_kernel("^atomic_add_group_rlx_agent_u32 $s0, [$s0], 1;"), "beyond the work-group"),
    (in_kernel("^atomicnoret_cas_global_rlx_agent_b32 [$d0], 1, 2;"), "has no cas"),
    (in_kernel("add_u32 ^$d0, 1, 2;"), "expected a $s register, found '$d0'"),
    (in_kernel("add_u32 ^1, 1, 2;"), "expected a $s register"),
    (in_kernel("add_u32 $s0, 1^;"), "expected ','"),
    (in_kernel("mov_b1 ^$c128, 1;"), "expected a $c register"),
    (in_kernel("mov_u32 $s0, -^-1;"), "expected an integer"),
    (in_kernel("mov_u32 $s0, ^09;"), "expected an integer"),
    (in_kernel("mov_u64 $d0, ^18446744073709551616;"), "at most 64 bits"),
    (in_kernel("mov_u32 $s0, ^é;"), "found 'é'"),
    *(
        (in_kernel(f"mov_f32 $s0, ^{text};"), "a constant of type f32")
        for text in ("1", "1f", "1.0", "NaN", "0F3f80", "0x1.8f", "1e40f", "0D3ff0000000000000")
    ),
    *(
        (in_kernel(f"mov_f64 $d0, ^{text};"), "a constant of type f64")
        for text in ("1.0f", "1_0.5", "09", "0x1.8", "1e400", "1e99999999999999999999")
    ),
    (in_kernel("ld_global_u32 $s0, ^[%p];"), "not a variable of the global segment"),
    (in_kernel("ld_global_u32 $s0, [$d0 + ^-8];"), "expected an integer"),
    (in_kernel("ld_spill_u32 $s0, [^$s0];"), "a variable of the spill segment"),
    (in_kernel("ld_v2_global_u32 ^($s0, $s0), [$d0];"), "distinct"),
    (in_kernel("workitemabsid_u32 $s0, ^3;"), "a dimension"),
    (in_kernel("requiredworkgroupsize ^0, 1, 1;"), "expected a positive"),
    (in_kernel("loc ^0;"), "expected a positive"),
    (in_kernel('loc 1 ^"unfinished;'), "expected a string"),
    (in_kernel("/* one\n two */ br ^@nowhere;"), "@nowhere is not defined"),
    (in_kernel("@a: ^@a:"), "@a is defined twice"),
    (in_kernel("{ ^call &g()(); }"), "no function &g"),
    (in_kernel("{ arg_u32 %r; arg_s32 %x; ^call &f(%r)(%x); }"), "do not match"),
    (in_kernel("{ arg_u32 %r; ^call &f(%r)(%r); }"), "exactly once"),
    (in_kernel("{ arg_u32 %r; arg_u32 %x; arg_u32 %y; ^call &f(%r)(%x); }"), "exactly once"),
]

UNSUPPORTED = [
    ("module &m:1:0:$full:$large:^$zero;", "'$zero'"),
    (HEADER + 'extension ^"IMAGE";', "the extension 'IMAGE'"),
    (HEADER + "^global_f16 &g;", "variables of the type 'f16'"),
    (HEADER + "^decl prog global_u32 &g;", "`decl`"),
    (HEADER + "^signature &s()();", "'signature'"),
    (HEADER + "function &f()(^arg_u8 %a[]) { ret; };", "arrays of no fixed size"),
    (HEADER + "decl prog function &f()(); kernel &k() { { ^call &f()(); } };", "calls of &f"),
    (in_kernel("^add_up_f32 $s0, $s0, $s0;"), "the modifier 'up' of add"),
    (in_kernel("^add_ftz_f32 $s0, $s0, $s0;"), "the modifier 'ftz' of add"),
    (in_kernel("^mad_f32 $s0, $s0, $s0, $s0;"), "mad_f32; here the type of mad"),
    (in_kernel("^alloca_u32 $s0, 4;"), "the instruction 'alloca'"),
    (in_kernel("mov_b32 $s0, ^WAVESIZE;"), "'WAVESIZE'"),
    (in_kernel("mov_b32 $s0, ^u32(1);"), "'u32'"),
    (in_kernel("{ arg_u32 %r; arg_u32 %x; ^br @a; @a: call &f(%r)(%x); }"), "branches in an"),
]


def check_refusal(marked, message):
    before = marked[: marked.index("^")].split("\n")
    with pytest.raises(CompileError) as raised:
        parse_module(marked.replace("^", ""), "m.hsail")
    assert str(raised.value).startswith(f"m.hsail:{len(before)}:{len(before[-1]) + 1}: ")
    assert message in str(raised.value)


@pytest.mark.parametrize(("marked", "message"), INVALID, ids=[m for _, m in INVALID])
def test_invalid_text_is_refused_as_by_hsailasm(marked, message):
    check_refusal(marked, message)
    with pytest.raises(gccbrig.BuildError, match="HSAILasm failed"):
        gccbrig.assemble(marked.replace("^", ""))


@pytest.mark.parametrize(("marked", "message"), UNSUPPORTED, ids=[m for _, m in UNSUPPORTED])
def test_valid_text_outside_the_subset_is_refused(marked, message):
    check_refusal(marked, f"unsupported: {message}")
    assert gccbrig.assemble(marked.replace("^", ""))


def test_statements_know_their_hsail_and_source_lines():
    code = 'nop;\nloc 7 3 "A.java"; nop;\nloc 9; { arg_u32 %r; arg_u32 %x;\ncall &f(%r)(%x); }'
    body = parse_module(in_kernel(code)).functions["run"].body
    assert [str(s.origin) for s in body if isinstance(s, Instruction | Call)] == [
        "HSAIL line 5",
        "HSAIL line 6, A.java:7",
        "HSAIL line 8, A.java:9",
        "HSAIL line 9, A.java:9",
    ]


def test_variables_of_bits_hold_values(device):
    text = f"""{HEADER}const global_b32 &half = 0.5f;
    function &widen(arg_b64 %r)(arg_b32 %x) {{
        ld_arg_f32 $s0, [%x]; cvt_f64_f32 $d0, $s0; st_arg_f64 $d0, [%r]; ret;
    }};
    kernel &run(kernarg_b64 %out) {{
        ld_global_u32 $s0, [&half];
        {{
            arg_b64 %r; arg_b32 %x;
            st_arg_u32 $s0, [%x]; call &widen(%r)(%x); ld_arg_u64 $d0, [%r];
        }}
        ld_kernarg_u64 $d1, [%out]; st_global_u64 $d0, [$d1]; ret;
    }};"""
    launch(device, text, 1, out := np.zeros(1))
    assert out[0] == 0.5


def test_a_function_may_have_the_name_of_its_module():
    assert "test" in parse_module(HEADER + "prog kernel &test() { ret; };").functions


def test_the_compiler_gives_a_module_another_name_than_its_functions():
    source = "class Blur { static void Blur(int gid) {} }"
    assert gccbrig.assemble(compile_java(source, "Blur").hsail)


def test_the_docs_list_every_instruction():
    page = (Path(__file__).parents[3] / "docs" / "hsail.md").read_text(encoding="utf-8")
    assert [str(opcode) for opcode in Opcode if f"`{opcode}`" not in page] == []
