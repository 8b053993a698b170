"""Loads, stores and variables, in every segment."""

import numpy as np
import pytest

from graal_py_hsail.asm.instructions import Opcode
from tests.support.launching import HEADER, Derived, launch, load

ROW = 64  # Bytes for each work-item and form.
FORMS = [(type, length) for type in Opcode.LD.spec.types for length in (1, 2, 3, 4)]


def access(opcode, segment, type, length, address, align=""):
    registers = ", ".join(f"${type.register_kind}{10 + i}" for i in range(length))
    parts = (opcode, f"v{length}" * (length > 1), segment, align, type)
    data = f"({registers})" if length > 1 else registers
    return f"{'_'.join(filter(None, parts))} {data}, {address};\n"


@pytest.mark.parametrize("offset", [0, 3])
@pytest.mark.parametrize("segment", ["", "global", "group", "private", "spill"])
def test_every_type_and_vector_length(target, segment, offset):
    """Each form goes from the input into the segment and back, and is written out extended."""
    count = 19
    declaration, address = {
        "group": (f"align(8) group_u8 %v[{count * ROW}];", f"[%v][$s1 + {offset}]"),
        "private": (f"align(8) private_u8 %v[{ROW}];", f"[%v][{offset}]"),
        "spill": (f"align(8) spill_u8 %v[{ROW}];", f"[%v][{offset}]"),
    }.get(segment, ("", f"[$d3 + {offset}]"))
    text = f"""prog kernel &run(kernarg_u64 %in, kernarg_u64 %scratch, kernarg_u64 %out) {{
        {declaration}
        workitemabsid_u64 $d0, 0; workitemid_u32 $s1, 0; mul_u32 $s1, $s1, {ROW};
        ld_kernarg_u64 $d1, [%in]; mad_u64 $d1, $d0, {ROW}, $d1;
        ld_kernarg_u64 $d2, [%out]; mad_u64 $d2, $d0, {32 * len(FORMS)}, $d2;
        ld_kernarg_u64 $d3, [%scratch]; mad_u64 $d3, $d0, {ROW}, $d3;\n"""
    data = np.random.default_rng(0).integers(256, size=(count, ROW), dtype=np.uint8)
    expected = np.zeros((count, len(FORMS), 4), np.uint64)
    for i, (type, length) in enumerate(FORMS):
        align = "" if offset else f"align({type.size})"
        text += access("ld", "global", type, length, f"[$d1 + {offset}]", align)
        text += access("st", segment, type, length, address, align)
        text += access("ld", "global", type, length, "[$d1 + 32]")
        text += access("ld", segment, type, length, address, align)
        width = 64 if type.bits == 64 else 32
        for k in range(length):
            text += f"st_global_u{width} ${type.register_kind}{10 + k}, [$d2 + {32 * i + 8 * k}];\n"
        values = data[:, offset : offset + length * type.size].copy()
        values = values.view(f"{'i' if type.is_signed else 'u'}{type.size}")
        expected[:, i, :length] = values.astype(f"u{width // 8}")
    out = np.zeros_like(expected)
    launch(
        target,
        HEADER + text + "ret; };",
        count,
        data,
        np.zeros_like(data),
        out,
        workgroup_size=count,
    )
    np.testing.assert_array_equal(out, expected)


def test_narrow_stores_leave_their_neighbours_alone(target):
    text = """prog kernel &run(kernarg_u64 %out) {
        workitemabsid_u64 $d0, 0; ld_kernarg_u64 $d1, [%out]; mad_u64 $d1, $d0, 8, $d1;
        mov_b32 $s0, 0x12345678;
        st_global_u8 $s0, [$d1 + 1]; st_global_s16 $s0, [$d1 + 3]; st_global_s8 -2, [$d1 + 6];
        ret; };"""
    out = np.ones((20, 8), np.uint8)
    launch(target, HEADER + text, 20, out)
    assert out.tolist() == [[1, 0x78, 1, 0x78, 0x56, 1, 0xFE, 1]] * 20


def test_kernargs_of_every_type(target):
    types = Opcode.LD.spec.types
    values = [200, -100, 60000, -30000, -5, -(2**40), 2**32 - 2, 2**64 - 3, 0.1, -0.1]
    text = f"""prog kernel &run({"".join(f"kernarg_{t} %{t}, " for t in types)} kernarg_u64 %out) {{
        ld_kernarg_u64 $d1, [%out];"""
    for i, type in enumerate(types):
        register, width = f"${type.register_kind}0", max(type.bits, 32)
        text += f"ld_kernarg_{type} {register}, [%{type}];"
        text += f"st_global_u{width} {register}, [$d1 + {8 * i}];\n"
    out = np.zeros(len(types), np.uint64)
    launch(target, HEADER + text + "ret; };", 1, *values, out)
    assert out.tolist() == [
        *(v % (1 << max(t.bits, 32)) for v, t in zip(values[:8], types[:8], strict=True)),
        0x3DCCCCCD,
        0xBFB999999999999A,
    ]


def test_addresses_of_variables(target):
    text = """readonly_s16 &squares[4] = s16[](0, 1, 4, -9);
    global_f64 &halves[4] = f64[](0.5, 1.5, 2.5, 3.5);
    function &bump()(arg_u32 %pointer) {
        private_u32 %own;
        ld_arg_u32 $s0, [%pointer]; st_private_u32 100, [%own];
        ld_private_u32 $s1, [$s0]; ld_private_u32 $s2, [%own]; add_u32 $s1, $s1, $s2;
        st_private_u32 $s1, [$s0];
        ret; };
    prog kernel &run(kernarg_u64 %out) {
        private_u32 %mine[4]; group_u32 %ours[16];
        workitemabsid_u32 $s0, 0; and_b32 $s1, $s0, 3; cvt_u64_u32 $d0, $s1;
        lda_readonly_u64 $d1, [&squares]; mad_u64 $d1, $d0, 2, $d1; ld_readonly_s16 $s4, [$d1];
        shl_u64 $d0, $d0, 3; lda_global_u64 $d1, [&halves][$d0]; ld_f64 $d1, [$d1];
        cvt_s32_f64 $s5, $d1;
        shl_u32 $s1, $s1, 2; st_private_u32 $s0, [%mine][$s1]; lda_private_u32 $s2, [%mine][$s1];
        { arg_u32 %p; st_arg_u32 $s2, [%p]; call &bump()(%p); }
        ld_private_u32 $s6, [%mine][$s1];
        workitemid_u32 $s1, 0; shl_u32 $s1, $s1, 2; lda_group_u32 $s2, [%ours][$s1 + 4];
        st_group_u32 $s0, [$s2 - 4]; ld_group_u32 $s7, [%ours][$s1];
        ld_kernarg_u64 $d1, [%out]; cvt_u64_u32 $d0, $s0; mad_u64 $d1, $d0, 16, $d1;
        st_v4_global_s32 ($s4, $s5, $s6, $s7), [$d1];
        ret; };"""
    out = np.zeros((40, 4), np.int32)
    launch(target, HEADER + text, 40, out, workgroup_size=16)
    assert out.tolist() == [[(0, 1, 4, -9)[i % 4], i % 4, i + 100, i] for i in range(40)]


def test_spill_slots_may_mix_types_and_be_indexed(target):
    text = """prog kernel &run(kernarg_u64 %out) {
        align(8) spill_u8 %mixed[16]; spill_u32 %indexed[2];
        workitemabsid_u32 $s0, 0;
        st_spill_u32 $s0, [%mixed][0]; st_spill_f32 1.0f, [%mixed][4]; st_spill_u8 7, [%mixed][1];
        st_v2_spill_u32 (5, 6), [%indexed];
        and_b32 $s1, $s0, 1; shl_u32 $s1, $s1, 2; st_spill_u32 $s0, [%indexed][$s1];
        ld_spill_u64 $d2, [%mixed][0]; ld_spill_u64 $d3, [%indexed];
        ld_kernarg_u64 $d1, [%out]; cvt_u64_u32 $d0, $s0; mad_u64 $d1, $d0, 16, $d1;
        st_v2_global_u64 ($d2, $d3), [$d1];
        ret; };"""
    out = np.zeros((20, 4), np.uint32)
    launch(target, HEADER + text, 20, out)
    assert out.tolist() == [
        [0x700 + i, 0x3F800000, *((5, i) if i % 2 else (i, 6))] for i in range(20)
    ]


def test_module_variables_last_between_launches_and_belong_to_one_load(target):
    text = """global_u32 &calls = 10;
    global_u32 &zeroed[2];
    prog kernel &run(kernarg_u64 %out) {
        ld_global_u32 $s0, [&calls]; add_u32 $s0, $s0, 1; st_global_u32 $s0, [&calls];
        ld_global_u32 $s1, [&zeroed][4]; add_u32 $s1, $s1, $s0; st_global_u32 $s1, [&zeroed][4];
        ld_kernarg_u64 $d0, [%out]; st_v2_global_u32 ($s0, $s1), [$d0];
        ret; };"""
    first, second = load(target, HEADER + text), load(target, HEADER + text)
    out = np.zeros((3, 2), np.uint32)
    for module, row in zip((first, first, second), out, strict=True):
        module.launch(1, row)
    assert out.tolist() == [[11, 11], [12, 23], [11, 11]]


def test_lanes_of_one_access_may_reach_different_buffers(target):
    text = """prog kernel &run(kernarg_u64 %even, kernarg_u64 %odd, kernarg_u64 %end) {
        workitemabsid_u64 $d0, 0; and_b64 $d1, $d0, 1; cvt_b1_u64 $c0, $d1;
        ld_kernarg_u64 $d2, [%even]; ld_kernarg_u64 $d3, [%odd]; cmov_b64 $d2, $c0, $d3, $d2;
        mad_u64 $d2, $d0, 4, $d2; ld_global_u32 $s0, [$d2];
        ld_kernarg_u64 $d3, [%end]; ld_global_u32 $s1, [$d3 - 4]; add_u32 $s0, $s0, $s1;
        st_global_u32 $s0, [$d2];
        ret; };"""
    even, odd = np.full(20, 1, np.uint32), np.full(20, 2, np.uint32)
    end = Derived(np.array([0, 10], np.uint32), lambda at: at["end"] + 8)
    launch(target, HEADER + text, 20, even, odd, end)
    assert (even.tolist(), odd.tolist()) == ([11, 1] * 10, [2, 12] * 10)
