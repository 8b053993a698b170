"""Defines the native functions through which the host starts work-items."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite import ir

from graal_py_hsail.asm.module import Function
from graal_py_hsail.devices.cpu.fibers import Fibers
from graal_py_hsail.devices.cpu.groups import GroupLoop
from graal_py_hsail.devices.cpu.kernel_call import KernelCall, launch_field, read_field
from graal_py_hsail.devices.cpu.native import RUN_CHUNKS, RUN_RANGE, Plan
from graal_py_hsail.devices.llvm.building import (
    I32,
    I64,
    POINTER,
    VOID,
    add_attribute,
    call_external,
    intrinsic,
    variable_type,
)
from graal_py_hsail.devices.llvm.layout import Area
from graal_py_hsail.devices.llvm.positions import unflatten, unpack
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
    translation: Translation,
    kernel: Function,
    plan: Plan,
    processor: Processor,
    fibers: Fibers | None,
) -> None:
    b, call = (
        _define(translation.llvm, "work_items"),
        KernelCall(translation, kernel, plan, processor),
    )
    loop = b.function
    loop.linkage = "internal"
    loop.attributes.add("noinline")  # So no arithmetic moves past a change of modes.
    if plan.groups:
        GroupLoop(call, plan, fibers).emit(b)
    else:
        _run_work_items(b, call)
    b.ret_void()

    b = _define(translation.llvm, RUN_RANGE)
    with _default_arithmetic(b, processor):
        b.call(loop, b.function.args)
    b.ret_void()

    b = _define(translation.llvm, RUN_CHUNKS)
    launch, private, group, first, end = b.function.args
    chunk = b.zext(read_field(b, launch, "chunk", I32), I64)
    with _default_arithmetic(b, processor):
        claim = b.append_basic_block("claim")
        b.branch(claim)
        b.position_at_end(claim)
        start = b.add(
            first, b.atomic_rmw("add", launch_field(b, launch, "claimed"), chunk, "monotonic")
        )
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


def _run_work_items(b: ir.IRBuilder, call: KernelCall) -> None:
    """Fill an entry whose range is of flattened ids, and is not empty."""
    launch, private, group, start, stop = b.function.args
    prepared = call.prepare(b, launch, private, group)
    before, body, after = b.block, b.append_basic_block("next"), b.append_basic_block()
    b.branch(body)
    b.position_at_end(body)
    id = b.phi(I64)
    coordinates = unflatten(b, b.trunc(id, I32), unpack(b, prepared.item.grid_size))
    following = b.add(id, call.emit(b, prepared, coordinates, b.sub(stop, id)))
    id.add_incoming(start, before)
    id.add_incoming(following, b.block)
    b.cbranch(b.icmp_unsigned("<", following, stop), body, after)
    b.position_at_end(after)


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
