"""What the tests of whole devices cannot see: the table's extent, vectors, and approximations."""

import ctypes

import numpy as np
import pytest
from llvmlite import binding, ir

from graal_py_hsail.asm.instructions import Opcode, Role
from graal_py_hsail.asm.mnemonics import read_mnemonic
from graal_py_hsail.devices.llvm.building import I64, POINTER, VOID, register_type
from graal_py_hsail.devices.llvm.operations import OPERATIONS, compute
from graal_py_hsail.devices.llvm.positions import QUERIES
from graal_py_hsail.devices.llvm.toolchain import optimize, target_machine

LANES = 8


def run(mnemonic, lanes, *sources):
    """Apply an instruction to arrays of its registers' widths, `lanes` elements at a time."""
    instruction, _ = read_mnemonic(mnemonic)
    types = [register_type(instruction.type_of(role)) for role in instruction.roles]
    types = [ir.VectorType(type, lanes) for type in types] if lanes > 1 else types
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(VOID, [I64] + [POINTER] * len(types)), "apply")
    entry, loop, end = (function.append_basic_block() for _ in range(3))
    b = ir.IRBuilder(entry)
    b.branch(loop)
    b.position_at_end(loop)
    steps, *arrays = function.args
    index = b.phi(I64)
    at = [b.gep(array, [index], source_etype=t) for array, t in zip(arrays, types, strict=True)]
    values = [b.load(p, align=1, typ=t) for p, t in zip(at[1:], types[1:], strict=True)]
    b.store(b.bitcast(compute(b, instruction, values), types[0]), at[0], align=1)
    following = b.add(index, I64(1))
    index.add_incoming(I64(0), entry)
    index.add_incoming(following, loop)
    b.cbranch(b.icmp_unsigned("<", following, steps), loop, end)
    ir.IRBuilder(end).ret_void()

    host = binding.get_process_triple(), binding.get_host_cpu_name()
    machine = target_machine(*host, binding.get_host_cpu_features().flatten(), jit=True)
    with binding.create_mcjit_compiler(optimize(module, machine), machine) as engine:
        engine.finalize_object()
        signature = ctypes.CFUNCTYPE(None, *[ctypes.c_uint64] * len(function.args))
        result = np.zeros(len(sources[0]), dtype_of(instruction.type))
        addresses = [array.ctypes.data for array in (result, *sources)]
        signature(engine.get_function_address("apply"))(len(result) // lanes, *addresses)
    return result


def dtype_of(type):
    return np.dtype(f"{'f' if type.is_float else 'i'}{max(type.size, 4)}")


def edge_values(type):
    dtype = dtype_of(type)
    if type.is_float:
        return np.array([0.0, -0.0, 2.5, -1e30, 2.0**31, 1e-40, np.inf, np.nan], dtype)
    return np.array([0, 1, -1, 7, -130, 65, np.iinfo(dtype).min, np.iinfo(dtype).max], dtype)


def test_the_table_has_every_opcode_that_only_computes():
    effects = {Opcode.LD, Opcode.ST, Opcode.LDA, Opcode.ATOMIC, Opcode.ATOMICNORET}
    effects |= {Opcode.MEMFENCE, Opcode.BARRIER, Opcode.NOP}
    effects |= {Opcode.ACTIVELANEMASK, Opcode.ACTIVELANEPERMUTE}  # They wait for other lanes.
    branches = {Opcode.BR, Opcode.CBR, Opcode.SBR, Opcode.RET}
    assert set(OPERATIONS) == set(Opcode) - effects - branches - set(QUERIES)


def one_form(opcode):
    """The opcode at its last type, which is a float wherever it can be."""
    spec = opcode.spec
    comparison = ["ltu"] if opcode is Opcode.CMP else []
    return "_".join([spec.mnemonic, *comparison, spec.types[-1], *spec.source_types[-1:]])


@pytest.mark.parametrize(
    "mnemonic",
    [
        *(one_form(opcode) for opcode in OPERATIONS if opcode not in (Opcode.CMOV, Opcode.CVT)),
        *["div_s32", "div_u64", "rem_s64", "mulhi_s64", "shr_s32", "firstbit_u32_s64", "abs_s32"],
        *["cvt_zeroi_sat_s32_f32", "cvt_neari_sat_u64_f64", "cvt_zeroi_sat_s8_f64", "cvt_f32_u64"],
        *["cvt_s64_s8", "cvt_f32_f64", "cmp_ge_s32_u64", "cmp_nan_u32_f32"],
    ],
)
def test_vectors_agree_with_scalars_and_nothing_traps(mnemonic):
    instruction, _ = read_mnemonic(mnemonic)
    values = [edge_values(instruction.type_of(r)) for r in instruction.roles if r is not Role.DEST]
    sources = [grid.flatten() for grid in np.meshgrid(*values)]
    scalars, vectors = run(mnemonic, 1, *sources), run(mnemonic, LANES, *sources)
    np.testing.assert_array_equal(vectors, scalars)
    assert (np.signbit(vectors) == np.signbit(scalars))[~np.isnan(scalars)].all()


@pytest.mark.parametrize(
    ("mnemonic", "exact", "x", "relative", "absolute"),
    [
        ("nsin_f32", np.sin, np.linspace(-100, 100, 1 << 18), 0, 3e-7),
        ("ncos_f32", np.cos, np.linspace(-100, 100, 1 << 18), 0, 3e-7),
        ("nexp2_f32", np.exp2, np.linspace(-160, 127.99, 1 << 18), 2e-7, 2e-45),
        ("nlog2_f32", np.log2, np.geomspace(1e-45, 3e38, 1 << 18), 3e-7, 0),
        ("nlog2_f32", np.log2, np.linspace(0.5, 2, 1 << 18), 3e-7, 0),
    ],
)
def test_approximations_are_accurate(mnemonic, exact, x, relative, absolute):
    x = x.astype(np.float32)
    expected = exact(x.astype(np.float64))
    np.testing.assert_allclose(run(mnemonic, LANES, x), expected, relative, absolute)


@pytest.mark.parametrize(
    ("mnemonic", "cases"),
    [
        ("nsin_f32", [(0, 0), (np.inf, np.nan), (np.nan, np.nan)]),
        ("ncos_f32", [(-np.inf, np.nan), (np.nan, np.nan)]),
        ("nexp2_f32", [(0, 1), (128, np.inf), (np.inf, np.inf), (-np.inf, 0), (np.nan, np.nan)]),
        ("nlog2_f32", [(1, 0), (0, -np.inf), (-1, np.nan), (np.inf, np.inf), (np.nan, np.nan)]),
    ],
)
def test_approximations_keep_special_values(mnemonic, cases):
    x, expected = np.array(cases, np.float32).T.copy()
    np.testing.assert_array_equal(run(mnemonic, 1, x), expected)
