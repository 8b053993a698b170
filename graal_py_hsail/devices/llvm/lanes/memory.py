"""Emits loads and stores whose address differs between lanes. Lanes that are off touch no memory.

The case that an index's shape predicts is tested for and done in line. The others call a function
that all like accesses share, since a gather is long. Only the hottest code has its own copies.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir

from graal_py_hsail.asm.instructions import Type
from graal_py_hsail.devices.llvm.building import (
    I1,
    I8,
    I32,
    I64,
    INTEGER_TYPES,
    POINTER,
    VOID,
    call_external,
    memory_type,
    resize,
)
from graal_py_hsail.devices.llvm.lanes.gang import Gang, either
from graal_py_hsail.devices.llvm.lanes.spaced import access_spaced
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.ssa.addressing import Indexing

_WIDEST_SPACING = 1 << 24  # Bytes.


class _Pattern(NamedTuple):
    """A pattern is what like accesses have in common. `stride` is the index's, if worth a test."""

    type: Type
    index_type: ir.IntType
    scale: int
    signed: bool
    stride: int | None

    def pointer(self, b: ir.IRBuilder, base: ir.Value, index: ir.Value) -> ir.Value:
        offset = b.mul(resize(b, index, 64, self.signed), I64(self.scale))
        return b.inttoptr(b.add(base, offset), POINTER)


class LaneMemory:
    """Emits the accesses of one LLVM module, and keeps the functions that they share."""

    def __init__(self, gang: Gang, module: ir.Module) -> None:
        self._gang = gang
        self._module = module
        self._functions: dict[tuple[_Pattern, bool], ir.Function] = {}

    def access(
        self,
        b: ir.IRBuilder,
        values: LaneStorage,
        type: Type,
        base: ir.Value,
        at: Indexing,
        mask: ir.Value,
        data: ir.Value | None,
        is_hot: bool,
    ) -> ir.Value:
        """Store `data`, or without it load. `base` stands for the terms. Some lane must be on."""
        gang, (stride, exact) = self._gang, values.shape(at.index)
        adjacent = stride is not None and stride * at.scale == type.size
        spaced = is_hot and exact and stride and stride * at.scale < _WIDEST_SPACING
        if not (adjacent or spaced or (stride == 0 and not data)):
            stride = None
        pattern = _Pattern(type, INTEGER_TYPES[at.index.kind], at.scale, at.signed, stride)
        index = values.integer_vector(at.index)
        if stride is None:
            return self._call(b, pattern, base, index, mask, data, inline=is_hot and not data)

        def in_line() -> ir.Value:
            pointer = pattern.pointer(b, base, first)
            if stride and not adjacent:
                return access_spaced(b, gang, type, pointer, stride * at.scale, data)
            return b.store(data, pointer, 1) if data else self._load(b, pattern, pointer)

        first = values.integer(at.index) if exact else b.extract_element(index, I32(0))
        predicted = self._follows(b, stride, first, None if exact else index, mask)
        if stride:
            predicted = b.and_(predicted, gang.all(b, mask))
        other = pattern._replace(stride=None) if stride and not adjacent else pattern
        return either(b, predicted, in_line, lambda: self._call(b, other, base, index, mask, data))

    def scattered(
        self,
        b: ir.IRBuilder,
        type: Type,
        base: ir.Value,
        offsets: ir.Value,
        mask: ir.Value,
        data: ir.Value | None,
    ) -> ir.Value:
        """Store or load as `access` does, at byte offsets that follow no rule."""
        return self._call(b, _Pattern(type, I32, 1, True, None), base, offsets, mask, data)

    def _call(
        self,
        b: ir.IRBuilder,
        pattern: _Pattern,
        base: ir.Value,
        index: ir.Value,
        mask: ir.Value,
        data: ir.Value | None,
        inline: bool = False,
    ) -> ir.Value:
        function = self._function(pattern, stores=data is not None)
        attributes = ("alwaysinline",) if inline else ()
        return b.call(function, [base, index, mask, *([data] if data else [])], attrs=attributes)

    def _follows(
        self, b: ir.IRBuilder, stride: int, first: ir.Value, index: ir.Value | None, mask: ir.Value
    ) -> ir.Value:
        """Test that the lanes that are on have the index that the stride predicts, with no wrap."""
        gang, holds = self._gang, I1(1)
        if stride and first.type == I32:
            holds = gang.stays_positive(b, first, stride)
        if index:
            differs = b.icmp_unsigned("!=", index, gang.progression(b, first, stride))
            holds = b.and_(holds, b.not_(gang.any(b, gang.where(b, differs, mask))))
        return holds

    def _load(self, b: ir.IRBuilder, pattern: _Pattern, pointer: ir.Value) -> ir.Value:
        element = memory_type(pattern.type)
        if pattern.stride:
            return b.load(pointer, align=1, typ=self._gang.vector_of(element))
        return self._gang.splat(b, b.load(pointer, align=1, typ=element))

    def _function(self, pattern: _Pattern, stores: bool) -> ir.Function:
        if (pattern, stores) not in self._functions:
            gang = self._gang
            vector = gang.vector_of(memory_type(pattern.type))
            parameters = [I64, gang.vector_of(pattern.index_type), gang.mask_type]
            signature = ir.FunctionType(VOID if stores else vector, parameters + [vector] * stores)
            name = self._module.get_unique_name(f"{'store' if stores else 'load'}.{pattern.type}")
            function = self._functions[pattern, stores] = ir.Function(self._module, signature, name)
            function.linkage = "internal"
            function.attributes.add("noinline")
            self._define(ir.IRBuilder(function.append_basic_block()), pattern, *function.args)
        return self._functions[pattern, stores]

    def _define(
        self,
        b: ir.IRBuilder,
        pattern: _Pattern,
        base: ir.Value,
        index: ir.Value,
        mask: ir.Value,
        data: ir.Value | None = None,
    ) -> None:
        """Define a shared access. Lane 0 may be off, so it judges by the first lane that is on."""
        gang, stride = self._gang, pattern.stride
        index_at, data_at = _indexable(b, index), data and _indexable(b, data)
        lane = gang.lowest(b, mask)
        own = index_at(lane)
        if stride == 0 or (stride and gang.processor.masks_accesses_of(pattern.type.size)):
            first = b.sub(own, b.mul(resize(b, lane, own.type.width), own.type(stride)))
            with b.if_then(self._follows(b, stride, first, index, mask)):
                pointer = pattern.pointer(b, base, first)
                if data:
                    self._masked(b, pattern.type, pointer, mask, data)
                    b.ret_void()
                elif stride:
                    b.ret(self._masked(b, pattern.type, pointer, mask))
                else:
                    b.ret(self._load(b, pattern, pointer))
        if data_at:
            with b.if_then(gang.all(b, mask)):
                for lane in map(I32, range(gang.lanes)):
                    pointer = pattern.pointer(b, base, b.extract_element(index, lane))
                    b.store(b.extract_element(data, lane), pointer, 1)
                b.ret_void()
            with gang.each_lane(b, mask) as lane:
                b.store(data_at(lane), pattern.pointer(b, base, index_at(lane)), 1)
            b.ret_void()
        elif gang.processor.gathers_quickly and pattern.type.size >= 4 and pattern.scale <= 8:
            b.ret(self._gather_at_once(b, pattern, base, index, mask))
        else:
            # Lanes that are off repeat another's load, which is quicker than a branch for each.
            b.ret(self._gather(b, pattern, base, gang.blend(b, mask, index, gang.splat(b, own))))

    def _masked(
        self,
        b: ir.IRBuilder,
        type: Type,
        pointer: ir.Value,
        mask: ir.Value,
        data: ir.Value | None = None,
    ) -> ir.Value:
        vector = self._gang.vector_of(memory_type(type))
        overload = f"v{vector.count}{vector.element.intrinsic_name}.p0"
        place = pointer, I32(1), self._gang.condition(b, mask, type.bits)
        if data:
            return call_external(b, f"llvm.masked.store.{overload}", VOID, data, *place)
        return call_external(b, f"llvm.masked.load.{overload}", vector, *place, vector(None))

    def _gather_at_once(
        self, b: ir.IRBuilder, pattern: _Pattern, base: ir.Value, index: ir.Value, mask: ir.Value
    ) -> ir.Value:
        gang, vector = self._gang, self._gang.vector_of(memory_type(pattern.type))
        offsets = resize(b, index, 64, pattern.signed)
        unit = ir.ArrayType(I8, pattern.scale)
        pointers = b.gep(b.inttoptr(base, POINTER), [offsets], source_etype=unit)
        pointers.type = gang.vector_of(POINTER)
        overload = f"v{gang.lanes}{vector.element.intrinsic_name}.v{gang.lanes}p0"
        on = gang.condition(b, mask, pattern.type.bits)
        return call_external(
            b, f"llvm.masked.gather.{overload}", vector, pointers, I32(1), on, vector(None)
        )

    def _gather(
        self, b: ir.IRBuilder, pattern: _Pattern, base: ir.Value, index: ir.Value
    ) -> ir.Value:
        element = memory_type(pattern.type)
        result = self._gang.vector_of(element)(None)
        for lane in map(I32, range(self._gang.lanes)):
            pointer = pattern.pointer(b, base, b.extract_element(index, lane))
            result = b.insert_element(result, b.load(pointer, align=1, typ=element), lane)
        return result


def _indexable(b: ir.IRBuilder, vector: ir.Value) -> Callable[[ir.Value], ir.Value]:
    """Copy a vector to memory, and give a way to read a lane whose number is not a constant."""
    copy, element = b.alloca(vector.type), vector.type.element
    copy.type = POINTER
    b.store(vector, copy)
    return lambda lane: b.load(b.gep(copy, [lane], source_etype=element), typ=element)
