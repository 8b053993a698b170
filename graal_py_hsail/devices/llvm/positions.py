"""Computes where a work-item lies in its grid, and answers the instructions that ask about it.

Code is made for grids of one rank, so that a launch in one dimension pays for no others. An id or a
size is then an i32, and at a higher rank it is an array with an i32 for each dimension.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from llvmlite import ir

from graal_py_hsail.asm.instructions import WAVESIZE, Opcode, Role
from graal_py_hsail.asm.module import Function, Immediate, Instruction
from graal_py_hsail.devices.llvm.building import I32, I64, VOID, call_external, intrinsic, resize

Coordinates = Sequence[ir.Value]  # An i32 for each dimension.


def position_type(rank: int) -> ir.Type:
    return I32 if rank == 1 else ir.ArrayType(I32, rank)


def pack(b: ir.IRBuilder, coordinates: Coordinates) -> ir.Value:
    """Make one value of the `position_type`."""
    if len(coordinates) == 1:
        return coordinates[0]
    packed = position_type(len(coordinates))(None)
    for dimension, coordinate in enumerate(coordinates):
        packed = b.insert_value(packed, coordinate, dimension)
    return packed


def unpack(b: ir.IRBuilder, packed: ir.Value) -> list[ir.Value]:
    if not isinstance(packed.type, ir.ArrayType):
        return [packed]
    return [b.extract_value(packed, dimension) for dimension in range(packed.type.count)]


def along_row(b: ir.IRBuilder, id: ir.Value, distance: ir.Value) -> ir.Value:
    """Give the id that lies so far on in dimension 0."""
    x, *others = unpack(b, id)
    return pack(b, [b.add(x, distance), *others])


def within_grid(b: ir.IRBuilder, kernel: Function, x: ir.Value) -> ir.Value:
    """Tell LLVM the kernel's bound for a coordinate, so that it knows that indices do not wrap."""
    if kernel.max_grid_size and kernel.max_grid_size < 1 << 32:
        call_external(b, "llvm.assume", VOID, b.icmp_unsigned("<", x, I32(kernel.max_grid_size)))
    return x


def unflatten(b: ir.IRBuilder, number: ir.Value, size: Coordinates) -> list[ir.Value]:
    """Give the coordinates that have a flattened id."""
    coordinates = []
    for length in size[:-1]:
        coordinates.append(b.urem(number, length))
        number = b.udiv(number, length)
    return [*coordinates, number]


def find_place(
    b: ir.IRBuilder, place: ir.Value, size: Coordinates, group: Coordinates
) -> tuple[list[ir.Value], ir.Value]:
    """Give the coordinates at an i64 place, as `Grid.count_places` has them, and if it is taken."""
    volume = b.zext(reduce(b.mul, group), I64)
    counts = [count_groups(b, *pair) for pair in zip(size, group, strict=True)]
    outer = unflatten(b, b.trunc(b.udiv(place, volume), I32), counts)
    inner = unflatten(b, b.trunc(b.urem(place, volume), I32), group)
    starts = [*map(b.mul, outer, group)]
    room = map(b.sub, size, starts)
    inside = [b.icmp_unsigned("<", offset, left) for offset, left in zip(inner, room, strict=True)]
    return [*map(b.add, starts, inner)], reduce(b.and_, inside)


def count_groups(b: ir.IRBuilder, size: ir.Value, group: ir.Value) -> ir.Value:
    return b.add(b.udiv(b.sub(size, I32(1)), group), I32(1))


class _Axis(NamedTuple):
    """Holds a work-item's id in one dimension, and the sizes of the grid and a group there."""

    id: ir.Value
    size: ir.Value
    group: ir.Value


def _current_group(b: ir.IRBuilder, axis: _Axis) -> ir.Value:
    start = b.sub(axis.id, b.urem(axis.id, axis.group))
    return intrinsic(b, "umin", axis.group, b.sub(axis.size, start))


_IN_ONE_DIMENSION: dict[Opcode, Callable[[ir.IRBuilder, _Axis], ir.Value]] = {
    Opcode.WORKITEMABSID: lambda b, axis: axis.id,
    Opcode.WORKITEMID: lambda b, axis: b.urem(axis.id, axis.group),
    Opcode.WORKGROUPID: lambda b, axis: b.udiv(axis.id, axis.group),
    Opcode.WORKGROUPSIZE: lambda b, axis: axis.group,
    Opcode.CURRENTWORKGROUPSIZE: _current_group,
    Opcode.GRIDSIZE: lambda b, axis: axis.size,
    Opcode.GRIDGROUPS: lambda b, axis: count_groups(b, axis.size, axis.group),
}
# The id that each of these flattens, and the size by which it does so.
_FLATTENED = {
    Opcode.WORKITEMFLATABSID: (Opcode.WORKITEMABSID, Opcode.GRIDSIZE),
    Opcode.WORKITEMFLATID: (Opcode.WORKITEMID, Opcode.WORKGROUPSIZE),
    Opcode.LANEID: (Opcode.WORKITEMID, Opcode.WORKGROUPSIZE),
    Opcode.CURRENTWORKITEMFLATID: (Opcode.WORKITEMID, Opcode.CURRENTWORKGROUPSIZE),
}
QUERIES = (*_IN_ONE_DIMENSION, *_FLATTENED, Opcode.DIM)
_UNUSED = _Axis(I32(0), I32(1), I32(1))


def query(
    b: ir.IRBuilder, instruction: Instruction, id: ir.Value, size: ir.Value, group: ir.Value
) -> ir.Value:
    """Give the result of an instruction in QUERIES, from values of the `position_type`."""
    axes = [*map(_Axis, unpack(b, id), unpack(b, size), unpack(b, group))]
    match instruction.operands:
        case _, Immediate(dimension):
            axis = axes[dimension] if dimension < len(axes) else _UNUSED
            result = _IN_ONE_DIMENSION[instruction.opcode](b, axis)
        case _ if instruction.opcode is Opcode.DIM:
            result = I32(len(axes))
        case _:
            digit, base = (_IN_ONE_DIMENSION[opcode] for opcode in _FLATTENED[instruction.opcode])
            result = digit(b, axes[-1])
            for axis in reversed(axes[:-1]):
                result = b.add(b.mul(result, base(b, axis)), digit(b, axis))
    if instruction.opcode is Opcode.LANEID:
        result = b.urem(result, I32(WAVESIZE))
    return resize(b, result, instruction.type_of(Role.DEST).bits)
