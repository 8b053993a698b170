"""Code that runs inside another runtime polls its flags and calls its routines."""

import re

import pytest

from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.finalizer import compile_function, emit_llvm
from graal_py_hsail.devices.cpu.plan import plan_function
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from tests.graal_py_hsail.devices.cpu.test_lanes import kernel
from tests.graal_py_hsail.devices.cpu.test_versions import AVX2, element
from tests.support import gccbrig
from tests.support.launching import HEADER


def polling(order, polls_host):
    """Plan and compile a kernel that adds up a flag in a loop, and give its lanes and its IR."""
    text = kernel(
        "flag out",
        f"""mov_b32 $s1, 0; mov_b32 $s2, $s0; cvt_u32_u64 $s4, $d1;
        @next: atomic_ld_global_{order}_system_b32 $s3, [$d0]; mad_u32 $s2, $s2, 3, $s3;
        add_u32 $s1, $s1, 1; cmp_lt_b1_u32 $c0, $s1, $s4; cbr_b1 $c0, @next;
        {element("$d1", "$s0")} st_global_u32 $s2, [$d9]; ret;""",
    )
    layout = ModuleLayout(parse_module(text))
    root = layout.module.functions["run"]
    plan = plan_function(layout, root, AVX2, polls_host=polls_host)
    return plan.lanes, str(compile_function(layout, root, AVX2, plan)[0])


@pytest.mark.parametrize(
    ("order", "polls_host", "lanes"), [("rlx", True, 16), ("rlx", False, 1), ("scacq", True, 1)]
)
def test_only_a_poll_of_the_host_keeps_the_lanes(order, polls_host, lanes):
    assert polling(order, polls_host)[0] == lanes


def test_a_gang_polls_once_in_each_trip():
    blocks = [block for block in polling("rlx", True)[1].split("\n\n") if "load atomic" in block]
    assert blocks
    for block in blocks:
        assert "phi <16 x i32>" in block  # The loop itself, and no loop over lanes.
        assert "cttz" not in block


def test_an_import_is_called_as_a_c_function():
    text = f"""{HEADER} function &sin(arg_f64 %r)(arg_f64 %x) {{ ret; }};
    prog kernel &run(kernarg_u64 %out) {{
        {{ arg_f64 %r; arg_f64 %x; st_arg_f64 1.0, [%x]; call &sin(%r)(%x); ld_arg_f64 $d1, [%r]; }}
        ld_kernarg_u64 $d0, [%out]; st_global_f64 $d1, [$d0]; ret; }};"""
    module = parse_module(text)
    module.imports["sin"] = module.functions.pop("sin")
    llvm = emit_llvm(module, AVX2)
    assert re.search(r"call double @sin\(double 1\.0+e\+00\)", llvm)  # And LLVM did not fold it.
    assert "memory(none)" in llvm
    printed = HSAILAssembler(module).text()
    assert "decl prog function &sin(arg_f64 %r)(arg_f64 %x);" in printed
    assert gccbrig.assemble(printed)
