"""Helps to build LLVM IR: HSAIL's types and constants, casts, addresses and intrinsics.

A value here is a scalar, or a vector with a lane for each work-item.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite import ir

from graal_py_hsail.asm.instructions import RegisterKind, Type
from graal_py_hsail.asm.module import Variable

I1, I8, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 32, 64))
VOID = ir.VoidType()
POINTER = ir.PointerType()
INTEGER_TYPES = {RegisterKind.C: I1, RegisterKind.S: I32, RegisterKind.D: I64}
FLOAT_TYPES = {RegisterKind.S: ir.FloatType(), RegisterKind.D: ir.DoubleType()}
_MEMORY_TYPES = {
    t: FLOAT_TYPES[t.register_kind] if t.is_float else ir.IntType(t.bits) for t in Type
}


def memory_type(type: Type) -> ir.Type:
    return _MEMORY_TYPES[type]


def register_type(type: Type) -> ir.Type:
    """Give the type of a value in a register, where integers of 8 and 16 bits live in 32."""
    return I32 if type.bits in (8, 16) else memory_type(type)


def variable_type(variable: Variable) -> ir.Type:
    element = memory_type(variable.type)
    return element if variable.count is None else ir.ArrayType(element, variable.count)


def element_of(type: ir.Type) -> ir.Type:
    return type.element if isinstance(type, ir.VectorType) else type


def width_of(type: ir.Type) -> int:
    """Give the number of bits in one lane."""
    element = element_of(type)
    if isinstance(element, ir.IntType):
        return int(element.width)
    return 32 if isinstance(element, ir.FloatType) else 64


def shaped_like(value: ir.Value, element: ir.Type) -> ir.Type:
    """Give the type with as many lanes of `element` as `value` has."""
    is_vector = isinstance(value.type, ir.VectorType)
    return ir.VectorType(element, value.type.count) if is_vector else element


def constant(type: Type, bits: int) -> ir.Value:
    """Make a scalar from its bits. Passing them through a Python float would quiet a NaN."""
    integer = ir.Constant(ir.IntType(type.bits), bits)
    return integer.bitcast(memory_type(type)) if type.is_float else integer


def reinterpret(builder: ir.IRBuilder, value: ir.Value, type: Type) -> ir.Value:
    """Give a value as `type`. Values are untyped, so it may be an integer or a float so far."""
    return cast_bits(builder, value, shaped_like(value, register_type(type)))


def cast_bits(builder: ir.IRBuilder, value: ir.Value, type: ir.Type) -> ir.Value:
    """Give a value's bits as another type, without an instruction where none is needed."""
    if value.type is type:
        return value
    is_literal = isinstance(value, ir.Constant) and not isinstance(type, ir.VectorType)
    return value.bitcast(type) if is_literal else builder.bitcast(value, type)


def resize(builder: ir.IRBuilder, value: ir.Value, bits: int, signed: bool = False) -> ir.Value:
    """Truncate or extend an integer."""
    type = shaped_like(value, ir.IntType(bits))
    if bits < width_of(value.type):
        return builder.trunc(value, type)
    return builder.sext(value, type) if signed else builder.zext(value, type)


def prefetch(builder: ir.IRBuilder, pointer: ir.Value) -> None:
    """Start to bring data into the second-level cache. No address can make this fault."""
    call_external(builder, "llvm.prefetch.p0", VOID, pointer, I32(0), I32(2), I32(1))


def displace(
    builder: ir.IRBuilder, pointer: ir.Value, offset: ir.Value | int, signed: bool = False
) -> ir.Value:
    """Add so many bytes to an opaque pointer."""
    if isinstance(offset, int):
        return builder.gep(pointer, [I64(offset)], source_etype=I8) if offset else pointer
    return builder.gep(pointer, [resize(builder, offset, 64, signed)], source_etype=I8)


def allocate(builder: ir.IRBuilder, size: int, alignment: int) -> ir.Value:
    """Claim bytes of the machine's stack, in the entry block so that LLVM can promote them."""
    with builder.goto_entry_block():
        slot = builder.alloca(ir.ArrayType(I8, size))
    slot.align, slot.type = alignment, POINTER
    return slot


@contextmanager
def counting(
    builder: ir.IRBuilder, start: ir.Value, stop: ir.Value, step: int = 1
) -> Iterator[ir.Value]:
    """Emit a loop over a range that is not empty, and give its counter."""
    before, head, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(head)
    builder.position_at_end(head)
    counter = builder.phi(start.type)
    yield counter
    following = builder.add(counter, start.type(step))
    counter.add_incoming(start, before)
    counter.add_incoming(following, builder.block)
    builder.cbranch(builder.icmp_unsigned("<", following, stop), head, after)
    builder.position_at_end(after)


def add_attribute(function: ir.Function, attribute: str) -> None:
    """Add a function attribute that is not on llvmlite's list, which is older than its LLVM."""
    set.add(function.attributes, attribute)


def call_external(
    builder: ir.IRBuilder, name: str, result: ir.Type, *arguments: ir.Value
) -> ir.Value:
    """Call a function, declaring it on first use."""
    callee = builder.module.globals.get(name)
    if callee is None:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        callee = ir.Function(builder.module, signature, name)
    return builder.call(callee, arguments)


def intrinsic(builder: ir.IRBuilder, name: str, *arguments: ir.Value) -> ir.Value:
    """Call `llvm.<name>`, which is overloaded on the type of its first argument and result."""
    type = arguments[0].type
    lanes = f"v{type.count}" if isinstance(type, ir.VectorType) else ""
    overload = f"llvm.{name}.{lanes}{element_of(type).intrinsic_name}"
    return call_external(builder, overload, type, *arguments)
