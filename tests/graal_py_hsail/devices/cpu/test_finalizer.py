"""The code that is generated, for processors that need not be this one."""

import numpy as np
import pytest

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu import plan
from graal_py_hsail.devices.cpu.finalizer import emit_assembly, emit_llvm
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from tests.support.launching import HEADER, launch
from tests.support.random_kernels import random_kernel

X86 = "x86_64-unknown-linux-gnu"
AVX512 = Processor(X86, "skylake-avx512", "+avx512bw")


@pytest.mark.parametrize(
    ("processor", "present", "absent"),
    [
        (AVX512, "%zmm", "movmsk"),
        (Processor(X86, "haswell", "+avx2"), "%ymm", "%zmm"),
        (Processor(X86, "x86-64", ""), "%xmm", "%ymm"),
        (Processor("aarch64-unknown-linux-gnu", "generic", ""), ".4s", "mxcsr"),
    ],
)
def test_assembly_uses_the_widest_registers(processor, present, absent):
    assembly = emit_assembly(parse_module(random_kernel(3)), processor)
    assert present in assembly
    assert absent not in assembly


def test_llvm_of_a_module_without_kernels_shows_its_functions():
    text = f"""{HEADER} function &triple(arg_f32 %r)(arg_f32 %x) {{
        ld_arg_f32 $s0, [%x]; mul_f32 $s0, $s0, 3.0f; st_arg_f32 $s0, [%r]; ret; }};"""
    llvm = emit_llvm(parse_module(text))
    assert "triple" in llvm
    assert "fmul float" in llvm


def call(name):
    return f"""{{ arg_u32 %a; arg_u32 %b; st_arg_u32 $s0, [%a]; call &{name}(%b)(%a);
        ld_arg_u32 $s0, [%b]; }}"""


def counting(name, steps):
    return f"""function &{name}(arg_u32 %r)(arg_u32 %x) {{
        ld_arg_u32 $s0, [%x]; {"add_u32 $s0, $s0, 1;" * steps} st_arg_u32 $s0, [%r]; ret; }};"""


@pytest.mark.parametrize("own_steps", [0, 20_000])
def test_a_large_module_is_optimised_where_it_is_likely_to_be_busy(own_steps):
    names = ["once", "again", "looped", "last"]
    text = f"""{HEADER} {"".join(counting(name, 2500) for name in names)}
    prog kernel &run(kernarg_u64 %out) {{
        workitemabsid_u32 $s0, 0; cvt_u64_u32 $d1, $s0; mov_b32 $s1, 0;
        {call("once")} {call("again")}
        @loop: {call("looped")} add_u32 $s1, $s1, 1; cmp_lt_b1_u32 $c0, $s1, 3; cbr_b1 $c0, @loop;
        {call("last")} {"add_u32 $s0, $s0, 1;" * own_steps}
        ld_kernarg_u64 $d0, [%out]; mad_u64 $d0, $d1, 4, $d0; st_global_u32 $s0, [$d0]; ret; }};"""
    module = parse_module(text)
    chosen = plan.plan_function(ModuleLayout(module), module.functions["run"], AVX512)
    assert "last" in chosen.unoptimized
    assert "looped" not in chosen.unoptimized
    assert ("run" in chosen.unoptimized) == (chosen.lanes == 1) == bool(own_steps)

    out = np.zeros(50, np.int32)
    launch("cpu", text, 50, out)
    assert out.tolist() == [i + 6 * 2500 + own_steps for i in range(50)]


@pytest.mark.parametrize(("steps", "unoptimized"), [(10, set()), (2000, {"failure"})])
def test_only_a_large_kernel_hurries_through_what_its_cold_blocks_call(steps, unoptimized):
    text = f"""{HEADER} {counting("usual", steps)} {counting("failure", steps)}
    prog kernel &run() {{
        workitemabsid_u32 $s0, 0; {call("usual")} cmp_ne_b1_u32 $c0, $s0, 7; cbr_b1 $c0, @done;
        @failed: pragma "graal-py.cold"; {call("failure")} {call("usual")}
        @done: ret; }};"""
    module = parse_module(text)
    chosen = plan.plan_function(ModuleLayout(module), module.functions["run"], AVX512)
    assert chosen.unoptimized == unoptimized
