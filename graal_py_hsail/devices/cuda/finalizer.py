"""The finalizer turns HSAIL into PTX, for which it needs neither a GPU nor the driver."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from math import prod
from types import MappingProxyType

from llvmlite import ir

from graal_py.errors import DeviceError
from graal_py.garbage import fewer_collections
from graal_py_hsail.asm.instructions import WAVESIZE, MemoryScope, Opcode, Role
from graal_py_hsail.asm.module import Function, Instruction, Module
from graal_py_hsail.devices.cuda.assembler_faults import spell_out_abs, truncate_before_stores
from graal_py_hsail.devices.cuda.constant_bank import bank_doubles
from graal_py_hsail.devices.cuda.polls import BARRIER, add_polls
from graal_py_hsail.devices.cuda.program import PtxProgram
from graal_py_hsail.devices.gpu.batches import BatchParameters, extents, needs_private_memory
from graal_py_hsail.devices.llvm.building import (
    I8,
    I32,
    I64,
    POINTER,
    VOID,
    add_attribute,
    allocate,
    call_external,
    displace,
    reinterpret,
    variable_type,
)
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.operations import compute
from graal_py_hsail.devices.llvm.positions import find_place, pack, within_grid
from graal_py_hsail.devices.llvm.target import LLVMTarget, WorkItem
from graal_py_hsail.devices.llvm.toolchain import optimize, switched, target_machine
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.devices.source import refuse_array_kernargs

_PORTABLE_ARCHITECTURE = 75  # The oldest that CUDA 13 assembles for.
VERIFIED_ARCHITECTURES = (90,)  # Where refining the estimate of a reciprocal root is known exact.

_GLOBAL, _SHARED = 1, 3
_WHOLE_WARP = I32(-1)  # Nobody waits for a thread that has exited.
# NVIDIA's linker may walk every chain of calls, 10^8 in about 2 s. But without it, a module that
# has so many takes minutes.
_MAX_LINKED_CHAINS = 10**10
# In LLVM's instructions; the first is its default. A loop over a tile in group memory runs in few
# warps, so only reads that are moved ahead, out of later iterations, can hide their latency.
_USUAL_UNROLLING, _TILE_UNROLLING = 300, 2500


def emit_ptx(module: Module, with_lines: bool = False) -> str:
    """Return the PTX of a module's kernels, for any card since Turing.

    `with_lines` adds `.loc` directives, which give the lines of the module's text.
    """
    return finalize(ModuleLayout(module), _PORTABLE_ARCHITECTURE, with_lines).ptx


@fewer_collections()
def finalize(
    layout: ModuleLayout,
    architecture: int,
    with_lines: bool = False,
    rank: int = 1,
    imports: Mapping[str, Callable[[ir.Function], None]] = MappingProxyType({}),
) -> PtxProgram:
    """Translate a module. `imports` has what defines the functions that it only declares."""
    for name in layout.module.imports.keys() - imports.keys():
        way_out = "run it on cpu, or for StrictMath compile against JDK 21 or later"
        raise DeviceError(f"a GPU cannot call the host's function &{name}; {way_out}")
    translation = Translation(layout, _Ptx(architecture, rank), with_lines)
    kernels = [function for function in layout.module.functions.values() if function.is_kernel]
    entries = {kernel.name: _define_entry(translation, kernel) for kernel in kernels}
    machine = target_machine("nvptx64-nvidia-cuda", f"sm_{architecture}")
    llvm = translation.finish()
    add_polls(llvm, {entries[kernel.name]: kernel.max_grid_size for kernel in kernels})
    for name, define in imports.items():
        llvm.globals[name].linkage = "internal"
        define(llvm.globals[name])
    with _unrolling(_TILE_UNROLLING if layout.outline.with_barriers else _USUAL_UNROLLING):
        optimized = optimize(llvm, machine)
    with optimized:
        ptx = bank_doubles(spell_out_abs(truncate_before_stores(machine.emit_assembly(optimized))))
    suits_linker = translation.is_large and layout.calls.count_chains() <= _MAX_LINKED_CHAINS
    return PtxProgram(ptx, entries, suits_linker, layout.outline)


def _unrolling(size: int) -> AbstractContextManager[None]:
    """Let LLVM unroll loops that have a check or a `break`, and unroll loops whole up to a size."""
    return switched(
        ("unroll-runtime-multi-exit", "true", "false"),
        ("unroll-threshold-aggressive", size, _USUAL_UNROLLING),
    )


def _approximate(name: str, mode: str = "") -> Callable[[ir.IRBuilder, ir.Value], ir.Value]:
    return lambda b, x: call_external(b, f"llvm.nvvm.{name}.approx{mode}.f", x.type, x)


_APPROXIMATIONS = {
    Opcode.NSIN: _approximate("sin"),
    Opcode.NCOS: _approximate("cos"),
    Opcode.NEXP2: _approximate("ex2"),
    Opcode.NLOG2: _approximate("lg2"),
    Opcode.NRSQRT: _approximate("rsqrt", ".ftz"),
}


def _square_root(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Emit a root that LLVM cannot hoist out of a branch, since it is slow on a negative x."""
    bits, register = (32, "f") if x.type == ir.FloatType() else (64, "d")
    signature, text = ir.FunctionType(x.type, [x.type]), f"sqrt.rn.f{bits} $0, $1;"
    root = b.asm(signature, text, f"={register},{register}", [x], side_effect=False)
    root.attributes.add("readnone")
    return root


class _Ptx(LLVMTarget):
    global_space = _GLOBAL
    group_space = _SHARED
    sync_scopes = MappingProxyType(
        {MemoryScope.WAVE: "block", MemoryScope.WG: "block", MemoryScope.AGENT: "device"}
    )
    orders_atomics = False

    def __init__(self, architecture: int, rank: int) -> None:
        self.rank = rank
        self.refines_roots = architecture in VERIFIED_ARCHITECTURES

    def compute(
        self, builder: ir.IRBuilder, instruction: Instruction, sources: Sequence[ir.Value]
    ) -> ir.Value:
        if instruction.opcode is Opcode.SQRT:
            x = reinterpret(builder, sources[0], instruction.type_of(Role.DEST))
            return _square_root(builder, x)
        return compute(builder, instruction, sources, _APPROXIMATIONS)

    def barrier(self, builder: ir.IRBuilder, work_item: WorkItem) -> None:
        # Not the aligned form: in a partial work-group, part of a warp has already left.
        call_external(builder, BARRIER, VOID, I32(0))

    def ballot(self, builder: ir.IRBuilder, work_item: WorkItem, vote: ir.Value) -> ir.Value:
        return call_external(builder, "llvm.nvvm.vote.ballot.sync", I32, _WHOLE_WARP, vote)

    def shuffle(
        self, builder: ir.IRBuilder, work_item: WorkItem, value: ir.Value, lane: ir.Value
    ) -> ir.Value:
        def shuffle_word(word: ir.Value) -> ir.Value:
            given = _WHOLE_WARP, word, lane, I32(WAVESIZE - 1)
            return call_external(builder, "llvm.nvvm.shfl.sync.idx.i32", I32, *given)

        if value.type == I32:
            return shuffle_word(value)
        low, high = (
            builder.zext(shuffle_word(builder.trunc(half, I32)), I64)
            for half in (value, builder.lshr(value, I64(32)))
        )
        return builder.or_(low, builder.shl(high, I64(32)))


def _define_entry(translation: Translation, kernel: Function) -> str:
    """Define a kernel's entry and give its name. A block has a thread for each place of a group."""
    layout, llvm = translation.layout, translation.llvm
    refuse_array_kernargs(kernel)
    own = [variable_type(parameter) for parameter in kernel.parameters]
    pointer = ir.PointerType(addrspace=_GLOBAL)
    rank = translation.target.rank
    place = I32 if rank == 1 else I64
    hidden = BatchParameters(place, place, I32, I32, pointer, pointer, pointer, I64)
    signature = ir.FunctionType(VOID, [*own, *hidden, *extents([I32] * rank, [I32] * rank)])
    name: str = "kernel_" + re.sub(r"\W", "$", kernel.name, flags=re.ASCII)
    entry = ir.Function(llvm, signature, name)
    entry.calling_convention = "ptx_kernel"
    if kernel.required_workgroup_size:
        add_attribute(entry, f'"nvvm.maxntid"="{prod(kernel.required_workgroup_size)}"')
    added = entry.args[len(own) :]
    batch, lengths = BatchParameters(*added[: len(hidden)]), added[len(hidden) :]

    b = ir.IRBuilder(entry.append_basic_block())
    block, block_size, thread = (
        b.zext(call_external(b, f"llvm.nvvm.read.ptx.sreg.{register}.x", I32), place)
        for register in ("ctaid", "ntid", "tid")
    )
    start = b.mul(block, block_size)
    size, group = [batch.grid_size, *lengths[: rank - 1]], lengths[rank - 1 :] or [block_size]
    if kernel.required_workgroup_size:  # Dividing by constants is far quicker.
        group = [*map(I32, kernel.required_workgroup_size[:rank])]
    with b.if_then(b.icmp_unsigned("<", thread, b.sub(batch.length, start))):
        index = b.add(start, thread)
        id = [b.add(batch.first, index)]
        if rank > 1:
            id, is_taken = find_place(b, id[0], size, group)
            with b.if_then(b.not_(is_taken)):
                b.ret_void()
        if needs_private_memory(layout.outline, kernel.name):
            offset = b.mul(b.zext(index, I64), batch.private_size)
            private = b.addrspacecast(displace(b, batch.private, offset), POINTER)
        else:
            private = allocate(b, layout.stack_start, layout.alignment)
        work_item = WorkItem(
            id=pack(b, [within_grid(b, kernel, x) for x in id]),
            grid_size=pack(b, size),
            workgroup_size=pack(b, group),
            globals=batch.globals,
            group=_group_memory(translation),
            private=private,
            stack_top=I32(layout.stack_start),
            frames_left=batch.call_depth,
            overflowed=batch.overflowed,
        )
        translation.call(b, kernel.name, work_item, entry.args[: len(own)])
    b.ret_void()
    return name


def _group_memory(translation: Translation) -> ir.Value:
    """Declare group memory as dynamic shared memory, since only that may exceed 48 KiB."""
    llvm = translation.llvm
    if "group_memory" not in llvm.globals:
        memory = ir.GlobalVariable(llvm, ir.ArrayType(I8, 0), "group_memory", _SHARED)
        memory.align, memory.type = translation.layout.alignment, ir.PointerType(addrspace=_SHARED)
    return llvm.globals["group_memory"]
