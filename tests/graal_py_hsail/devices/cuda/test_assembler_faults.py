import numpy as np

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cuda.assembler_faults import truncate_before_stores
from graal_py_hsail.devices.cuda.finalizer import emit_ptx
from tests.support.java import compile_java
from tests.support.launching import HEADER, launch

LOW_BITS = f"""{HEADER}
kernel &run(kernarg_u64 %out, kernarg_f32 %x, kernarg_f64 %y) {{
    ld_kernarg_u64 $d0, [%out]; ld_kernarg_f32 $s0, [%x]; ld_kernarg_f64 $d1, [%y];
    add_f32 $s0, $s0, $s0; add_f64 $d1, $d1, $d1; cvt_u32_u64 $s1, $d1;
    st_global_u8 $s0, [$d0]; st_global_align(2)_u16 $s0, [$d0 + 8];
    st_global_u8 $s1, [$d0 + 16]; st_global_align(4)_u32 $s1, [$d0 + 24];
    cvt_s64_s32 $d2, $s1; st_global_align(8)_s64 $d2, [$d0 + 32];
    cvt_s32_s8 $s2, $s0; cvt_f64_s32 $d2, $s2; cvt_s64_f64 $d2, $d2;
    st_global_align(8)_s64 $d2, [$d0 + 40];
    ret;
}};"""


def test_only_wider_registers_are_truncated():
    kept = "\tst.global.b32 \t[%rd1], %r2;\n\tst.local.b8 \t[%rd1+1], %rs2;\n"
    assert truncate_before_stores(kept + "\tst.v2.b32 \t[%rd1], {%r2, %rd3};") == kept + (
        "\t{ .reg .b32 %low0; cvt.u32.u64 %low0, %rd3; st.v2.b32 \t[%rd1], {%r2, %low0}; }"
    )


def test_a_store_without_a_state_space_is_one_too():
    assert truncate_before_stores("\tst.b8 \t[%rd1], %r2;") == (
        "\t{ .reg .b16 %low0; cvt.u16.u32 %low0, %r2; st.b8 \t[%rd1], %low0; }"
    )


def test_a_recursive_function_returns_its_float_in_one_piece(device):
    source = """class Deep {
        static float f(float x, int n) { return n == 0 ? x : f(x, n - 1) + x / x; }
        static void run(float[] out, int gid) { out[gid] = f(332f, gid); }
    }"""
    kernel, out = compile_java(source), np.zeros(4, np.float32)
    kernel.launch(4, out, device=device)
    assert out.tolist() == [332, 333, 334, 335]
    assert "st.b8" not in emit_ptx(parse_module(kernel.hsail))


def test_the_stores_that_llvm_prints_are_found():
    assert emit_ptx(parse_module(LOW_BITS)).count("], %low0;") == 4


def test_the_low_bits_of_computed_floats(device):
    out = np.zeros(6, np.int64)
    launch(device, LOW_BITS, 1, out, 0.1, 0.1)  # 0.2 is 0x3e4ccccd, or 0x3fc999999999999a.
    assert out.tolist() == [0xCD, 0xCCCD, 0x9A, 0x9999999A, 0x9999999A - 2**32, 0xCD - 256]


def test_a_negated_absolute_value_is_compared_as_it_is(device):
    source = """class Near {
        static void run(long[] values, int[] out, int gid) {
            long wide = -Math.abs(values[gid]);
            int narrow = -Math.abs((int) values[gid]);
            if (wide > -10) out[gid] += 1;
            if (narrow > -10) out[gid] += 2;
            values[gid] = wide + narrow;
        }
    }"""
    kernel, out = compile_java(source), np.zeros(5, np.int32)
    kernel.launch(5, np.array([0, -9, 10, -(2**63), 2**31]), out, device=device)
    assert out.tolist() == [3, 3, 0, 2, 0]
    ptx = emit_ptx(parse_module(kernel.hsail))
    assert "abs.s" not in ptx
    assert ptx.count("%minus; }") == 2
