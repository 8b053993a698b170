import numpy as np
import pytest

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.finalizer import emit_llvm
from graal_py_hsail.devices.cuda.finalizer import finalize
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from tests.support.launching import HEADER, load

# Counts the inputs, from %first on, at which a constant numerator and %one give different floats.
COMPARISON = """
kernel &run(kernarg_u64 %differences, kernarg_u32 %first, kernarg_f64 %one) {{
    workitemabsid_u32 $s0, 0; ld_kernarg_u32 $s1, [%first]; add_u32 $s0, $s0, $s1;
    cvt_f64_f32 $d0, $s0; sqrt_f64 $d0, $d0;
    div_f64 $d1, {numerator}, $d0; cvt_f32_f64 $s1, $d1;
    ld_kernarg_f64 $d2, [%one]; div_f64 $d2, $d2, $d0; cvt_f32_f64 $s2, $d2;
    cmp_eq_b1_u32 $c0, $s1, $s2;
    cmp_nan_b1_f32 $c1, $s1, $s1; cmp_nan_b1_f32 $c2, $s2, $s2; and_b1 $c1, $c1, $c2;
    or_b1 $c0, $c0, $c1; cbr_b1 $c0, @same;
    ld_kernarg_u64 $d3, [%differences]; atomicnoret_add_global_rlx_agent_u64 [$d3], 1;
@same: ret;
}};"""


@pytest.mark.parametrize(
    ("numerator", "architecture", "rewrites"), [(1.0, 90, 1), (3.0, 90, 0), (1.0, 80, 0)]
)
def test_where_the_root_is_rewritten(numerator, architecture, rewrites):
    layout = ModuleLayout(parse_module(HEADER + COMPARISON.format(numerator=numerator)))
    assert finalize(layout, architecture).ptx.count("rsqrt.approx") == rewrites


@pytest.mark.parametrize(("features", "rewrites"), [("+avx2,+fma", True), ("+avx2", False)])
def test_a_cpu_needs_fused_multiplication_for_it(features, rewrites):
    processor = Processor("x86_64-unknown-linux-gnu", "x86-64", features)
    llvm = emit_llvm(parse_module(HEADER + COMPARISON.format(numerator=1.0)), processor)
    assert ("llvm.sqrt.v16f32" in llvm) == rewrites


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_every_float_has_the_same_root_either_way(device):
    module = load(device, HEADER + COMPARISON.format(numerator=1.0))
    differences = np.zeros(1, np.uint64)
    for first in (0, 1 << 31):
        module.launch(1 << 31, differences, first, 1.0)
    assert differences[0] == 0
