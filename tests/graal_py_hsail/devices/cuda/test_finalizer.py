"""PTX, as far as it can be judged without a GPU."""

import re
import subprocess
from contextlib import nullcontext
from itertools import product
from pathlib import Path
from unittest import mock

import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.mnemonics import read_mnemonic
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cuda import finalizer
from graal_py_hsail.devices.cuda.finalizer import emit_ptx, finalize
from graal_py_hsail.devices.llvm import translation
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from tests.graal_py_hsail.devices.test_grids import questioning
from tests.support.launching import HEADER
from tests.support.tools import require

MODULES = sorted((Path(__file__).parents[2] / "modules").glob("*.hsail"))


@pytest.fixture
def assembled(tmp_path):
    """The PTX of some HSAIL, once NVIDIA's assembler has accepted it."""

    def assemble(text, rank=1):
        module = parse_module(text)
        ptx = emit_ptx(module) if rank == 1 else finalize(ModuleLayout(module), 90, rank=rank).ptx
        (tmp_path / "module.ptx").write_text(ptx)
        subprocess.run([require("ptxas"), "-arch=sm_90", "module.ptx"], cwd=tmp_path, check=True)
        assert ".extern .func" not in ptx  # The driver has no library to link against.
        return ptx

    return assemble


def kernel(body):
    start = "kernel &run(kernarg_u64 %p) { ld_kernarg_u64 $d9, [%p];"
    return f"{HEADER} {start} {body} ret; }};"


def through_memory(mnemonic, offset):
    """Load an instruction's sources and store its result, so that LLVM must keep it."""
    instruction, _ = read_mnemonic(mnemonic)
    kinds = [instruction.type_of(role).register_kind for role in instruction.roles]
    code = ""
    for i in range(1, len(kinds)):
        code += f"ld_global_align(8)_u64 $d{i}, [$d9 + {offset + 8 * i}];"
        code += f"cvt_u32_u64 $s{i}, $d{i}; cvt_b1_u64 $c{i}, $d{i};"
    code += f"{mnemonic} {', '.join(f'${kind}{i}' for i, kind in enumerate(kinds))};"
    code += {"c": "cvt_u64_b1 $d0, $c0;", "s": "cvt_u64_u32 $d0, $s0;", "d": ""}[kinds[0]]
    return f"{code} st_global_align(8)_u64 $d0, [$d9 + {offset}];"


def computing_mnemonics():
    for opcode in OPERATIONS:
        spec = opcode.spec
        modifiers = [["lt"]] if opcode is Opcode.CMP else []
        for parts in product(*modifiers, spec.types, *filter(None, [spec.source_types])):
            mnemonic = "_".join([spec.mnemonic, *parts])
            try:
                read_mnemonic(mnemonic)
            except ValueError:  # Such as a cvt that should be a mov.
                continue
            yield mnemonic


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)
def test_modules_assemble(assembled, path):
    assert ".entry kernel_run(" in assembled(path.read_text())


def test_every_computing_instruction_assembles(assembled):
    code = [through_memory(mnemonic, 32 * i) for i, mnemonic in enumerate(computing_mnemonics())]
    ptx = assembled(kernel("".join(code)))
    assert ptx.count("st.global") >= len(code)
    approximate = set(re.findall(r"(\w+)\.(?:approx|full)", ptx))
    assert approximate == {"sin", "cos", "ex2", "lg2", "rsqrt"}
    assert set(re.findall(r"\S+\.ftz", ptx)) == {"rsqrt.approx.ftz"}


def test_floats_name_their_rounding_so_that_the_driver_cannot_fuse_them(assembled):
    body = "ld_v2_global_f32 ($s0, $s1), [$d9]; mul_f32 $s0, $s0, $s1; add_f32 $s0, $s0, $s1;"
    ptx = assembled(kernel(body + "st_global_f32 $s0, [$d9];"))
    assert re.findall(r"\w+(?:\.rn)?\.f32", ptx) == ["mul.rn.f32", "add.rn.f32"]


def test_an_aligned_vector_is_one_access(assembled):
    elements = "($s0, $s1, $s2, $s3)"
    body = f"ld_v4_global_align(16)_f32 {elements}, [$d9];"
    ptx = assembled(kernel(f"{body} st_v4_global_align(16)_f32 {elements}, [$d9 + 16];"))
    assert (ptx.count("ld.global"), ptx.count("st.global")) == (1, 1)


def test_names_that_ptx_cannot_spell_stay_distinct(assembled):
    ptx = assembled(f"{HEADER} kernel &a.b() {{ ret; }}; kernel &a_b() {{ ret; }};")
    assert re.findall(r"\.entry (\S+)\(", ptx) == ["kernel_a$b", "kernel_a_b"]


def test_an_array_as_a_kernel_argument_is_refused():
    with pytest.raises(DeviceError, match="%p of &run is an array"):
        emit_ptx(parse_module(HEADER + "kernel &run(kernarg_u8 %p[4]) { ret; };"))


@pytest.mark.parametrize(("depth", "linked"), [(30, True), (40, False)])
def test_a_large_module_goes_to_the_linker_unless_its_chains_of_calls_are_countless(
    depth, linked, monkeypatch
):
    """java.time has 3 * 10^8 of them on JDK 25."""
    monkeypatch.setattr(translation, "_LARGE_MODULE", 0)
    text = "function &a0()() { ret; }; function &b0()() { ret; };"
    for level in range(depth):
        body = f"{{ {{ call &a{level}()(); }} {{ call &b{level}()(); }} ret; }};"
        text += f"function &a{level + 1}()() {body} function &b{level + 1}()() {body}"
    module = parse_module(f"{HEADER} {text} kernel &run() {{ {{ call &a{depth}()(); }} ret; }};")
    assert finalize(ModuleLayout(module), 90).suits_linker is linked


def test_only_ptx_has_its_loops_with_several_exits_unrolled(monkeypatch):
    """The switch for that belongs to the whole process, and so to the cpu device and Numba too."""
    loop = """
        ld_global_align(4)_u32 $s0, [$d9]; mov_b32 $s1, 0;
        @again: add_u64 $d9, $d9, 4; ld_global_align(4)_u32 $s2, [$d9];
        cmp_eq_b1_u32 $c0, $s2, 7; cbr_b1 $c0, @found;
        add_u32 $s1, $s1, 1; cmp_lt_b1_u32 $c0, $s1, $s0; cbr_b1 $c0, @again;
        st_global_align(8)_u64 1, [$d9 + 64]; ret;
        @found: st_global_align(4)_u32 $s1, [$d9];"""
    module = parse_module(kernel(loop))
    monkeypatch.setattr(finalizer, "add_polls", mock.Mock())  # They would bound the loop.
    unrolled = emit_ptx(module).count("ld.global")
    with mock.patch.object(finalizer, "_unrolling", nullcontext):
        assert emit_ptx(module).count("ld.global") == 2 < unrolled


@pytest.mark.parametrize("rank", [2, 3])
def test_code_for_several_dimensions_assembles(assembled, rank):
    text = questioning("requiredworkgroupsize 4, 3, 1;").replace("ret;", "barrier; ret;")
    assert ".maxntid 12" in assembled(text, rank)


def test_a_double_that_no_instruction_can_hold_is_read_from_the_constant_bank(assembled):
    ptx = assembled(
        kernel("""
        ld_global_align(8)_f64 $d0, [$d9]; mul_f64 $d0, $d0, 0D3FB999999999999A;
        add_f64 $d0, $d0, 0D3FF8000000000000; add_f64 $d0, $d0, 0D3FB999999999999A;
        st_global_align(8)_f64 $d0, [$d9];""")
    )
    assert "doubles[8] = {154, 153, 153, 153, 153, 153, 185, 63};" in ptx
    assert ptx.count("[doubles+0]") == 2
    assert "0d3FF8000000000000" in ptx


def counting(test, step=1, body=""):
    """A loop from 0 that goes on while a comparison holds. $s2 is not known."""
    start = "ld_global_align(4)_u32 $s2, [$d9]; mov_b32 $s1, 0;"
    loop = f"@again: {body} atomicnoret_add_global_rlx_agent_u32 [$d9], $s1;"
    return f"{start} {loop} add_u32 $s1, $s1, {step}; {test}; cbr_b1 $c0, @again;"


@pytest.mark.parametrize(
    ("test", "step", "polls"),
    [
        ("cmp_lt_b1_s32 $c0, $s1, 1000", 1, False),
        ("cmp_ne_b1_s32 $c0, $s1, 1000", 2, False),
        ("cmp_gt_b1_s32 $c0, $s1, -1000", -1, False),
        ("cmp_lt_b1_s32 $c0, $s1, 2000000000", 1, True),
        ("cmp_ne_b1_s32 $c0, $s1, 1001", 2, True),
        ("cmp_le_b1_s32 $c0, $s1, 2147483647", 1 << 28, True),
        ("cmp_lt_b1_s32 $c0, $s1, $s2", 1, True),
    ],
)
def test_only_a_loop_that_may_run_long_looks_for_ctrl_c(assembled, test, step, polls):
    text = kernel(counting(test, step)).replace("{", "{ maxflatgridsize 1000;", 1)
    assert ("exit;" in assembled(text)) == polls


@pytest.mark.parametrize(
    ("start", "step", "test", "polls"),
    [
        ("1", "mul_u32 $s1, $s1, 2", "cmp_lt_b1_s32 $c0, $s1, 32", False),
        ("128", "shr_s32 $s1, $s1, 1", "cmp_gt_b1_s32 $c0, $s1, 0", False),
        ("$s2", "add_u32 $s1, $s1, 256", "cmp_lt_b1_s32 $c0, $s1, 2048", False),
        ("0", "mul_u32 $s1, $s1, 2", "cmp_lt_b1_s32 $c0, $s1, 32", True),
        ("1", "mul_u32 $s1, $s1, 2", "cmp_ne_b1_s32 $c0, $s1, 33", True),
        ("$s2", "add_u32 $s1, $s1, 256", "cmp_ne_b1_s32 $c0, $s1, 2048", True),
    ],
)
def test_the_short_loops_of_a_group_do_not_look_for_ctrl_c(assembled, start, step, test, polls):
    loop = f"""
        ld_global_align(4)_u32 $s2, [$d9]; mov_b32 $s1, {start};
        @again: {test}; cbr_b1 $c0, @body; ret;
        @body: atomicnoret_add_global_rlx_agent_u32 [$d9], $s1; {step}; br @again;"""
    text = kernel(loop).replace("{", "{ maxflatgridsize 1000;", 1)
    assert ("exit;" in assembled(text)) == polls


@pytest.mark.parametrize(("test", "polls"), [("lt", False), ("le", True)])
def test_a_loop_that_only_reads_and_is_sure_to_end_has_no_second_exit(assembled, test, polls):
    loop = f"""
        ld_global_align(4)_u32 $s2, [$d9]; mov_b32 $s1, 0; mov_b32 $s3, 0;
        @again: cmp_{test}_b1_s32 $c0, $s1, $s2; cbr_b1 $c0, @body;
        st_global_align(4)_u32 $s3, [$d9]; ret;
        @body: add_u64 $d9, $d9, 4; ld_global_align(4)_u32 $s0, [$d9];
        add_u32 $s3, $s3, $s0; add_u32 $s1, $s1, 1; br @again;"""
    assert ("%clock" in assembled(kernel(loop))) == polls


def test_a_vast_grid_of_short_loops_looks_for_ctrl_c_as_each_thread_starts(assembled):
    ptx = assembled(kernel(counting("cmp_lt_b1_s32 $c0, $s1, 1000")))
    assert "exit;" in ptx
    assert "%clock" not in ptx


def test_a_group_looks_for_ctrl_c_after_each_barrier(assembled):
    ptx = assembled(kernel(counting("cmp_ne_b1_s32 $c0, $s1, $s2", body="barrier;")))
    after_barriers = ptx.split("barrier.sync")[1:]
    assert after_barriers
    assert all("ld.relaxed.cta" in code for code in after_barriers)


def test_a_group_whose_loops_are_short_never_looks_for_ctrl_c(assembled):
    assert "exit;" not in assembled(
        kernel(counting("cmp_lt_b1_s32 $c0, $s1, 1000", body="barrier;"))
    )


def test_only_a_kernel_with_a_barrier_has_long_loops_unrolled_whole():
    loop = f"""mov_b32 $s1, 0; mov_b32 $s2, 0;
        @again: ld_global_align(4)_f32 $s3, [$d9]; {"fma_f32 $s2, $s2, $s3, $s3;" * 64}
        add_u64 $d9, $d9, 4; add_u32 $s1, $s1, 1; cmp_lt_b1_u32 $c0, $s1, 16; cbr_b1 $c0, @again;
        st_global_align(4)_f32 $s2, [$d9];"""
    tiled, plain = (emit_ptx(parse_module(kernel(f"{first} {loop}"))) for first in ("barrier;", ""))
    assert tiled.count("fma.") == 16 * 64 > plain.count("fma.")
