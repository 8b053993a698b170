"""Builds vectors with a lane for each work-item of a gang, and masks of the lanes that are on.

A mask is an integer with a bit for each lane. Testing and combining masks is then scalar work, and
they take up no vector registers. Before AVX-512 a vector of i1 has no register to live in, and
LLVM would pack and unpack it at the edge of every block.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from llvmlite import ir

from graal_py_hsail.devices.llvm.building import I1, I32, VOID, intrinsic, resize, width_of
from graal_py_hsail.devices.llvm.processor import Processor


class Gang:
    """A gang is the work-items that one thread runs at once, in so many lanes."""

    def __init__(self, lanes: int, processor: Processor) -> None:
        self.lanes = lanes
        self.mask_type = ir.IntType(lanes)
        self.nobody, self.everybody = self.mask_type(0), self.mask_type(-1)
        self.processor = processor

    def vector_of(self, element: ir.Type) -> ir.VectorType:
        return ir.VectorType(element, self.lanes)

    def splat(self, b: ir.IRBuilder, scalar: ir.Value) -> ir.Value:
        type = self.vector_of(scalar.type)
        if isinstance(scalar, ir.Constant):
            return type([scalar] * self.lanes)
        first = b.insert_element(type(None), scalar, I32(0))
        return b.shuffle_vector(first, first, self.vector_of(I32)(None))

    def progression(self, b: ir.IRBuilder, first: ir.Value, stride: int) -> ir.Value:
        """Make the vector that starts at `first` and grows by `stride` from lane to lane."""
        if not stride:
            return self.splat(b, first)
        steps = [lane * stride % (1 << first.type.width) for lane in range(self.lanes)]
        return b.add(self.splat(b, first), self.vector_of(first.type)(steps))

    def stays_positive(self, b: ir.IRBuilder, first: ir.Value, stride: int) -> ir.Value:
        """Test that a progression of 32 bits stays below 2^31, and so wraps with neither sign."""
        room = (1 << 31) - (self.lanes - 1) * stride
        return b.icmp_unsigned("<", first, I32(max(room, 0)))

    def first_lanes(self, b: ir.IRBuilder, count: ir.Value) -> ir.Value:
        """Make the mask of `count` lanes, which is at least one and may be more than there are."""
        idle = intrinsic(b, "usub.sat", count.type(self.lanes), count)
        return b.lshr(self.everybody, resize(b, idle, self.lanes))

    def where(self, b: ir.IRBuilder, condition: ir.Value, mask: ir.Value) -> ir.Value:
        """Give the lanes of `mask` in which a vector of i1 is true."""
        return b.and_(b.bitcast(condition, self.mask_type), mask)

    def any(self, b: ir.IRBuilder, mask: ir.Value) -> ir.Value:
        return b.icmp_unsigned("!=", mask, self.nobody)

    def all(self, b: ir.IRBuilder, mask: ir.Value) -> ir.Value:
        return b.icmp_unsigned("==", mask, self.everybody)

    def lowest(self, b: ir.IRBuilder, mask: ir.Value) -> ir.Value:
        """Give the number of the first lane that is on, of which there must be one."""
        return resize(b, intrinsic(b, "cttz", mask, I1(1)), 32)

    def condition(self, b: ir.IRBuilder, mask: ir.Value, bits: int) -> ir.Value:
        """Turn a mask into a vector of i1, in the quickest way for elements of that width."""
        if self.processor.has_mask_registers or bits < self.lanes:
            return b.bitcast(mask, self.vector_of(I1))
        copies = self.splat(b, resize(b, mask, bits))
        own = copies.type([1 << lane for lane in range(self.lanes)])
        return b.icmp_unsigned("==", b.and_(copies, own), own)

    def blend(self, b: ir.IRBuilder, mask: ir.Value, on: ir.Value, off: ir.Value) -> ir.Value:
        return b.select(self.condition(b, mask, width_of(on.type)), on, off)

    @contextmanager
    def each_lane(self, b: ir.IRBuilder, mask: ir.Value) -> Iterator[ir.Value]:
        """Emit a loop over the numbers of the lanes that are on, of which there must be one."""
        before, head, after = b.block, b.append_basic_block("lane"), b.append_basic_block()
        b.branch(head)
        b.position_at_end(head)
        left = b.phi(self.mask_type)
        yield self.lowest(b, left)
        rest = b.and_(left, b.sub(left, self.mask_type(1)))
        left.add_incoming(mask, before)
        left.add_incoming(rest, b.block)
        b.cbranch(self.any(b, rest), head, after)
        b.position_at_end(after)


def either(
    b: ir.IRBuilder, likely: ir.Value, usual: Callable[[], ir.Value], other: Callable[[], ir.Value]
) -> ir.Value:
    """Emit both ways, and give the result of the one that is taken."""
    results = []
    with b.if_else(likely, likely=True) as arms:
        for arm, emit in zip(arms, (usual, other), strict=True):
            with arm:
                results.append((emit(), b.block))
    if results[0][0].type == VOID:
        return results[0][0]
    phi = b.phi(results[0][0].type)
    for result, block in results:
        phi.add_incoming(result, block)
    return phi
