"""Defines the native functions through which the host starts work-items."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from llvmlite import ir

from graal_py_hsail.asm.module import Function
from graal_py_hsail.devices.cpu.native import RUN_CHUNKS, RUN_RANGE, NativeLaunch, Plan
from graal_py_hsail.devices.llvm.building import (
    I8,
    I32,
    I64,
    POINTER,
    VOID,
    add_attribute,
    call_external,
    displace,
    intrinsic,
    variable_type,
)
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.kernel import WidenedKernel
from graal_py_hsail.devices.llvm.layout import Area
from graal_py_hsail.devices.llvm.positions import find_place, pack, unflatten, within_grid
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.devices.source import refuse_array_kernargs

_DEFAULT_MXCSR = 0x1F80  # Round to nearest, keep subnormals, and trap on nothing.


def kernarg_format(kernel: Function) -> str:
    """Return the `struct` format that packs each argument's bits into the kernarg segment."""
    refuse_array_kernargs(kernel)
    offsets = Area().add(kernel.name, kernel.parameters).offsets.values()
    text = "="
    for parameter, offset in zip(kernel.parameters, offsets, strict=True):
        code = {1: "B", 2: "H", 4: "I", 8: "Q"}[parameter.size]
        text += "x" * (offset - struct.calcsize(text)) + code
    return text


def define_entries(
    translation: Translation, kernel: Function, plan: Plan, processor: Processor
) -> None:
    loop = _define_loop(translation, kernel, plan, processor)
    b = _define(translation.llvm, RUN_RANGE)
    with _default_arithmetic(b, processor):
        b.call(loop, b.function.args)
    b.ret_void()

    b = _define(translation.llvm, RUN_CHUNKS)
    launch, private, group, first, end = b.function.args
    chunk = b.zext(_read(b, launch, "chunk", I32), I64)
    with _default_arithmetic(b, processor):
        claim = b.append_basic_block("claim")
        b.branch(claim)
        b.position_at_end(claim)
        start = b.add(first, b.atomic_rmw("add", _field(b, launch, "claimed"), chunk, "monotonic"))
        with b.if_then(b.icmp_unsigned("<", start, end)):
            stop = intrinsic(b, "umin", b.add(start, chunk), end)
            b.call(loop, [launch, private, group, start, stop])
            b.branch(claim)
    b.ret_void()


def export_function(translation: Translation, function: Function) -> None:
    """Keep a function that no kernel calls, so that its code can be read."""
    result = variable_type(function.result) if function.result else VOID
    exported = translation.declare(
        f"export.{function.name}", result, [*map(variable_type, function.parameters)]
    )
    exported.linkage = "external"
    b, hidden = ir.IRBuilder(exported.append_basic_block()), len(WorkItem._fields)
    item, arguments = WorkItem(*exported.args[:hidden]), exported.args[hidden:]
    returned = translation.call(b, function.name, item, arguments)
    b.ret(returned) if function.result else b.ret_void()


def _define_loop(
    translation: Translation, kernel: Function, plan: Plan, processor: Processor
) -> ir.Function:
    """Define the function that runs a range of work-items, which is not empty."""
    b = _define(translation.llvm, "work_items")
    b.function.linkage = "internal"
    b.function.attributes.add("noinline")  # So no arithmetic moves past a change of modes.
    launch, private, group, start, stop = b.function.args
    size, group_size = (
        _read_extent(b, launch, f"{of}_size", plan.rank) for of in ("grid", "workgroup")
    )
    item = WorkItem(
        id=None,
        grid_size=pack(b, size),
        workgroup_size=pack(b, group_size),
        globals=_read(b, launch, "globals", POINTER),
        group=group,
        private=private,
        stack_top=I32(translation.layout.stack_start),
        frames_left=_read(b, launch, "call_depth", I32),
        overflowed=_field(b, launch, "overflowed"),
    )
    # A copy, which LLVM knows that no store changes.
    area = Area().add(kernel.name, kernel.parameters)
    kernargs, passed = b.alloca(ir.ArrayType(I8, area.size)), _read(b, launch, "kernargs", POINTER)
    kernargs.align, kernargs.type = translation.layout.alignment, POINTER
    arguments = []
    for parameter, offset in zip(kernel.parameters, area.offsets.values(), strict=True):
        arguments.append(b.load(displace(b, passed, offset), align=1, typ=variable_type(parameter)))
        b.store(arguments[-1], displace(b, kernargs, offset))

    before, body, after = b.block, b.append_basic_block("next"), b.append_basic_block()
    b.branch(body)
    b.position_at_end(body)
    id = b.phi(I64)
    if plan.goes_by_groups and plan.rank > 1:
        coordinates, is_taken = find_place(b, id, size, group_size)
        only_if_taken = b.if_then(is_taken)
    else:
        coordinates, only_if_taken = unflatten(b, b.trunc(id, I32), size), nullcontext()
    count = I64(1)
    with only_if_taken:
        item = item._replace(id=pack(b, [within_grid(b, kernel, x) for x in coordinates]))
        if plan.lanes == 1:
            translation.call(b, kernel.name, item, arguments)
        else:
            widened = WidenedKernel(translation, kernel, Gang(plan.lanes, processor))
            count = widened.call(b, item, kernargs, b.sub(stop, id))
    following = b.add(id, count)
    id.add_incoming(start, before)
    id.add_incoming(following, b.block)
    b.cbranch(b.icmp_unsigned("<", following, stop), body, after)
    b.position_at_end(after)
    b.ret_void()
    return b.function


@contextmanager
def _default_arithmetic(b: ir.IRBuilder, processor: Processor) -> Iterator[None]:
    """Restore IEEE arithmetic for a while. A library built with -ffast-math may have ended it."""
    if not processor.is_x86:
        yield
        return
    saved, default = b.alloca(I32), b.alloca(I32)
    b.store(I32(_DEFAULT_MXCSR), default)
    call_external(b, "llvm.x86.sse.stmxcsr", VOID, saved)
    call_external(b, "llvm.x86.sse.ldmxcsr", VOID, default)
    yield
    call_external(b, "llvm.x86.sse.ldmxcsr", VOID, saved)


def _define(module: ir.Module, name: str) -> ir.IRBuilder:
    function = ir.Function(module, ir.FunctionType(VOID, [POINTER] * 3 + [I64] * 2), name)
    function.attributes.add("nounwind")
    add_attribute(function, "null_pointer_is_valid")  # LLVM inlines only between equals.
    return ir.IRBuilder(function.append_basic_block())


def _field(b: ir.IRBuilder, launch: ir.Value, name: str) -> ir.Value:
    return displace(b, launch, getattr(NativeLaunch, name).offset)


def _read(b: ir.IRBuilder, launch: ir.Value, name: str, type: ir.Type) -> ir.Value:
    return b.load(_field(b, launch, name), name, typ=type)


def _read_extent(b: ir.IRBuilder, launch: ir.Value, name: str, rank: int) -> list[ir.Value]:
    others = (displace(b, _field(b, launch, f"other_{name}s"), 4 * i) for i in range(rank - 1))
    return [_read(b, launch, name, I32), *(b.load(other, typ=I32) for other in others)]
