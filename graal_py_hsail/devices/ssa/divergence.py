"""Finds which values the lanes of a gang share, and where lanes wait for one another.

A gang always runs the earliest region at which it has lanes, and the others wait at later ones.
So a phi differs between lanes if some can arrive while others wait there, and lanes come to wait
when a branch differs between them. The two facts grow together until neither changes. This is
partial linearization (Moll and Hack), in which uniform branches stay branches.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

from graal_py_hsail.asm.instructions import WAVESIZE, AtomicOperation, Opcode, Segment
from graal_py_hsail.asm.module import Call, Instruction
from graal_py_hsail.devices.grid import Extent
from graal_py_hsail.devices.ssa.addressing import divisor_of_id
from graal_py_hsail.devices.ssa.form import Step, Value
from graal_py_hsail.devices.ssa.regions import Region


class Shape(NamedTuple):
    """A shape says that a value grows by `stride` from lane to lane, wrapping at its width.

    If that is exact, one scalar holds the value, as lane 0 would have it. If not, it is a guess
    that is worth a test before a gather. None is no guess at all.
    """

    stride: int | None
    exact: bool = False

    def join(self, other: Shape) -> Shape:
        if self.stride == other.stride:
            return Shape(self.stride, self.exact and other.exact)
        if self.stride == 0 or other.stride == 0:  # As when an index is clamped.
            return Shape(other.stride if self.stride == 0 else self.stride)
        return SCATTERED


UNIFORM = Shape(0, exact=True)
SCATTERED = Shape(None)

_SHORTEST_ROW = 31

_SOURCES_OF_VARIATION = {
    Opcode.WORKITEMABSID: Shape(1, exact=True),
    Opcode.WORKITEMFLATABSID: Shape(1, exact=True),
    Opcode.WORKITEMID: Shape(1),
    Opcode.WORKITEMFLATID: Shape(1),
    Opcode.CURRENTWORKITEMFLATID: Shape(1),
    Opcode.LANEID: Shape(1),
    Opcode.WORKGROUPID: Shape(0),
    Opcode.CURRENTWORKGROUPSIZE: Shape(0),
    Opcode.ATOMIC: SCATTERED,
}
_OF_EXCHANGES = {Opcode.ACTIVELANEMASK: UNIFORM, Opcode.ACTIVELANEPERMUTE: SCATTERED}


def has_whole_waves(group: Extent) -> bool:
    """Tell whether each row of a work-group starts a wavefront."""
    return group[0] % WAVESIZE == 0 or prod(group[1:]) == 1


class Divergence:
    """Finds the shape of each value, and the regions where lanes may wait while each one runs.

    `inputs` has a shape for each phi of the first region. Sets of regions are bit sets.
    No gang straddles a multiple of `row`, or leaves its row in a work-group of the size `group`.
    What the `trusted` steps are guessed to give is exact.
    """

    def __init__(
        self,
        regions: Sequence[Region],
        inputs: Sequence[Shape] = (),
        row: int | None = None,
        trusted: Collection[Step] = (),
        group: Extent | None = None,
    ) -> None:
        self._row, self._trusted, self._group = row, trusted, group
        self._shapes = dict(zip(regions[0].phis, inputs, strict=True))
        self._agreed = _agreed_phis(regions)
        self.waiting = [0] * len(regions)  # Where other lanes may be while a region runs.
        self._changed = True
        while self._changed:
            self._changed = False
            for region in regions:
                self._visit(region)

    def shape(self, value: Value) -> Shape:
        return UNIFORM if value.bits is not None else self._shapes[value]

    def is_uniform(self, value: Value) -> bool:
        return self.shape(value) == UNIFORM

    def relies_on_guess(self, step: Step) -> bool:
        """Tell whether the step's result is taken as exact, though only a test can tell."""
        exact = step in self._trusted and all(self.shape(v).exact for v in step.results)
        return exact and not self._result(step).exact

    def branches_together(self, region: Region) -> bool:
        return region.selector is None or self.is_uniform(region.selector)

    def may_wait(self, at: Region, during: Region) -> bool:
        return bool(self.waiting[during.index] >> at.index & 1)

    def _visit(self, region: Region) -> None:
        for step in region.steps():
            for value in step.results:
                shape = self._result(step)
                if step in self._trusted and shape.stride is not None:
                    shape = Shape(shape.stride, all(self.shape(s).exact for s in step.sources))
                self._widen(value, shape)
        for edge in region.edges:
            merging = self.may_wait(edge.target, region)
            for phi, argument in zip(edge.target.phis, edge.arguments, strict=True):
                shape = self.shape(argument)
                is_blended = merging and phi not in self._agreed
                self._widen(phi, Shape(shape.stride) if is_blended else shape)
        waiting = self.waiting[region.index]
        targets = [1 << edge.target.index for edge in region.edges]
        for arrivals in [0, *(targets if self.branches_together(region) else [sum(targets)])]:
            if occupied := waiting | arrivals:
                following = earliest(occupied)
                others = occupied ^ 1 << following
                self._changed |= bool(others & ~self.waiting[following])
                self.waiting[following] |= others

    def _widen(self, value: Value, shape: Shape) -> None:
        old = self._shapes.get(value)
        self._shapes[value] = shape if old is None else old.join(shape)
        self._changed |= self._shapes[value] != old

    def _result(self, step: Step) -> Shape:
        instruction = step.statement
        if isinstance(instruction, Call) or instruction.segment is Segment.PRIVATE:
            return SCATTERED
        if self._stays_within_divisor(step):
            return Shape(int(instruction.opcode in (Opcode.REM, Opcode.AND)), exact=True)
        if instruction.opcode in _OF_EXCHANGES:
            return _OF_EXCHANGES[instruction.opcode]
        # Lanes may as well all read a volatile field at the same moment.
        if (
            instruction.opcode in _SOURCES_OF_VARIATION
            and instruction.atomic is not AtomicOperation.LD
        ):
            # A gang lies along dimension 0, so its ids in the others are all the same.
            across = instruction.opcode is not Opcode.ATOMIC and any(d.bits for d in step.sources)
            return UNIFORM if across else self._variation(instruction.opcode)
        shapes = [self.shape(value) for value in step.inputs]
        if all(shape.stride == 0 for shape in shapes):
            return Shape(0, all(shape.exact for shape in shapes))
        if any(type and type.is_float for type in (instruction.type, instruction.source_type)):
            return SCATTERED
        return self._integer_result(instruction, step.sources)

    def _stays_within_divisor(self, step: Step) -> bool:
        """Tell whether a step divides an id by a number of which no gang straddles a multiple."""
        if self._group:  # A gang starts at a multiple of its lanes, which are a wavefront at most.
            divisor = divisor_of_id(step, in_group=True)
            return divisor is not None and divisor % WAVESIZE == 0
        return bool(self._row) and divisor_of_id(step) == self._row

    def _variation(self, opcode: Opcode) -> Shape:
        """Give the shape of an id along dimension 0, or of an atomic's result."""
        shape = _SOURCES_OF_VARIATION[opcode]
        if self._group is None or shape.stride is None:
            return shape
        return Shape(shape.stride, opcode is not Opcode.LANEID or has_whole_waves(self._group))

    def _integer_result(self, instruction: Instruction, sources: Sequence[Value]) -> Shape:
        assert instruction.type is not None
        bits = instruction.type.bits
        shapes = [self.shape(source) for source in sources]
        match instruction.opcode, sources:
            case Opcode.ADD, _:
                return _sum(shapes, bits)
            case Opcode.SUB, _:
                return _sum([shapes[0], _scaled(shapes[1], -1)], bits)
            case Opcode.NEG, _:
                return _sum([_scaled(shapes[0], -1)], bits)
            case Opcode.MUL | Opcode.MAD, [x, y, *_]:
                return _sum([self._product(x, y), *shapes[2:]], bits)
            case Opcode.SHL, [_, Value(bits=int(count))]:
                return _sum([_scaled(shapes[0], 1 << count % bits)], bits)
            case Opcode.CVT, _ if bits >= 32:
                return Shape(shapes[0].stride)  # Not exact: the lanes may straddle a wrap.
            case Opcode.DIV | Opcode.REM | Opcode.AND, [_, Value(bits=int(y))] if y < _SHORTEST_ROW:
                return SCATTERED
            # Row and column of a flat index: most gangs lie within one row.
            case Opcode.DIV | Opcode.SHR, _ if shapes[0].stride == 1 and shapes[1].stride == 0:
                return Shape(0)
            case Opcode.REM | Opcode.AND, _ if shapes[1].stride == 0:
                return Shape(shapes[0].stride)
            case Opcode.CMP, _ if all(shape.stride is not None for shape in shapes):
                return Shape(0)  # Most gangs lie on one side of a border.
            case Opcode.MIN | Opcode.MAX | Opcode.CMOV, _:
                return Shape(reduce(Shape.join, shapes[-2:]).stride)
        return SCATTERED

    def _product(self, x: Value, y: Value) -> Shape:
        for factor, other in ((x, y), (y, x)):
            if factor.bits is not None:
                return _scaled(self.shape(other), factor.bits)
        shape = self.shape(x).join(self.shape(y))
        return shape if shape.stride == 0 else SCATTERED


def _agreed_phis(regions: Sequence[Region]) -> set[Value]:
    """Find the phis of loop headers that every way into the loop starts at the same constant."""
    starts: dict[Value, set[int | None]] = defaultdict(set)
    for region in regions:
        for edge in region.edges:
            if not region.is_in(edge.target.loop):
                for phi, argument in zip(edge.target.phis, edge.arguments, strict=True):
                    starts[phi].add(argument.bits)
    loops = {phi: region.loop for region in regions for phi in region.phis}
    return {
        phi
        for phi, bits in starts.items()
        if len(bits) == 1 and None not in bits and (loop := loops[phi]) and not loop.irreducible
    }


def _scaled(shape: Shape, factor: int) -> Shape:
    return shape if shape.stride is None else Shape(shape.stride * factor, shape.exact)


def _sum(shapes: Iterable[Shape], bits: int) -> Shape:
    total = UNIFORM
    for shape in shapes:
        if total.stride is None or shape.stride is None:
            return SCATTERED
        total = Shape((total.stride + shape.stride) % (1 << bits), total.exact and shape.exact)
    return total


def earliest(regions: int) -> int:
    """Give the index of the first region in a set."""
    return (regions & -regions).bit_length() - 1
