"""What the parser refuses, and where it says the fault is."""

from pathlib import Path
from random import Random

import pytest

from graal_py.errors import CompileError
from graal_py_hsail.asm.module import Call, Instruction
from graal_py_hsail.asm.parser import parse_module
from tests.support import gccbrig
from tests.support.launching import HEADER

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
    (in_kernel("^frob_u32 $s0, 1;"), "'frob' is not an instruction"),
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
    ("module &m:1:0:$full:$large:^$zero;", "expected '$near'"),
    (in_kernel("^add_up_f32 $s0, $s0, $s0;"), "'up' is not a supported modifier"),
    (in_kernel("^add_ftz_f32 $s0, $s0, $s0;"), "'ftz' is not a supported modifier"),
    (in_kernel("^mad_f32 $s0, $s0, $s0, $s0;"), "the type of mad"),
    (in_kernel("^alloca_u32 $s0, 4;"), "not an instruction that graal-py supports"),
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
def test_valid_text_outside_the_table_is_refused(marked, message):
    check_refusal(marked, message)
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


def test_damaged_text_is_parsed_or_refused_but_never_crashes():
    texts = [path.read_text() for path in sorted((Path(__file__).parents[1] / "modules").iterdir())]
    random, refused = Random(0), 0
    for _ in range(500):
        text = random.choice(texts)
        at, source = (
            random.randrange(text.index("\nmodule"), len(text)),
            random.randrange(len(text)),
        )
        try:
            parse_module(text[:at] + text[source:][: random.randrange(9)] + text[at + 3 :])
        except CompileError:
            refused += 1
    assert 250 < refused < 500
