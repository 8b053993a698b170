"""Reads ahead along each lane's row, and keeps the elements transposed, as vectors across lanes.

A read may run past the end of its row, but never into another page, so it cannot fault.
"""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.asm.instructions import Role
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.llvm.building import (
    I32,
    I64,
    POINTER,
    allocate,
    call_external,
    displace,
    intrinsic,
    memory_type,
    prefetch,
    width_of,
)
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.statements import SingleLane
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.ssa.form import Step
from graal_py_hsail.devices.ssa.row_reads import RowRead

# In bytes.
_PAGE = 4096
_PIECE = 64  # What is read of each row at once.
_TILE = 32  # What is transposed at once.
_KEPT = 512  # Of each row that an outer loop comes back to.
_FARTHEST = 256 << 10  # What is prefetched from so far ahead still stays in the second-level cache.
_ALONG = 256


class Transposer:
    """Keeps the functions of one LLVM module that read a piece of each lane's row."""

    def __init__(self, gang: Gang, module: ir.Module) -> None:
        self.gang = gang
        self._module = module
        self._functions: dict[str, ir.Function] = {}

    def function(self, element: ir.Type) -> ir.Function:
        """Give a function of the lanes' addresses, a mask, a buffer and the most elements to read.

        It puts a vector in the buffer for each element, and returns how many it read: one at least.
        """
        if (name := f"rows.{element.intrinsic_name}") not in self._functions:
            parameters = [self.gang.vector_of(I64), self.gang.mask_type, POINTER, I32]
            function = ir.Function(self._module, ir.FunctionType(I32, parameters), name)
            function.linkage = "internal"
            function.attributes.add("alwaysinline")
            self._define(ir.IRBuilder(function.append_basic_block()), element)
            self._functions[name] = function
        return self._functions[name]

    def _define(self, b: ir.IRBuilder, element: ir.Type) -> None:
        gang, (addresses, mask, buffer, most) = self.gang, b.function.args
        size = width_of(element) // 8
        side = min(_TILE // size, gang.lanes)
        # Lanes that are off repeat another's load.
        other = b.extract_element(addresses, gang.lowest(b, mask))
        addresses = gang.blend(b, mask, addresses, gang.splat(b, other))
        offsets = b.and_(b.trunc(addresses, gang.vector_of(I32)), gang.splat(b, I32(_PAGE - 1)))
        latest = call_external(b, f"llvm.vector.reduce.umax.v{gang.lanes}i32", I32, offsets)
        room = b.udiv(b.sub(I32(_PAGE), latest), I32(size))
        count = intrinsic(b, "umax", intrinsic(b, "umin", room, most), I32(1))
        ahead = self._prefetch_distance(b, addresses)

        tile, places = ir.VectorType(element, side), Gang(side, gang.processor)
        load = f"llvm.masked.load.v{side}{element.intrinsic_name}.p0"
        for first_lane in range(0, gang.lanes, side):
            lanes = map(I32, range(first_lane, first_lane + side))
            starts = [b.inttoptr(b.extract_element(addresses, lane), POINTER) for lane in lanes]
            for start in starts:
                prefetch(b, displace(b, start, ahead))
            for first in range(0, _PIECE // size, side):
                numbers = places.progression(b, I32(first), 1)
                wanted = b.icmp_signed("<", numbers, places.splat(b, count))
                pointers = [displace(b, start, first * size) for start in starts]
                rows = [
                    call_external(b, load, tile, p, I32(1), wanted, tile(None)) for p in pointers
                ]
                for number, column in enumerate(_transpose(b, rows), first):
                    b.store(
                        column, displace(b, buffer, (number * gang.lanes + first_lane) * size), 1
                    )
        b.ret(count)

    def _prefetch_distance(self, b: ir.IRBuilder, addresses: ir.Value) -> ir.Value:
        """Aim at the next gang's rows if the rows are short and evenly spaced, and else along each.

        A processor follows only a few streams by itself, and none of them into another row.
        """
        lanes = self.gang.lanes
        first, second, last = (b.extract_element(addresses, I32(i)) for i in (0, 1, lanes - 1))
        spacing = b.sub(second, first)
        span = b.mul(spacing, I64(lanes))
        is_even = b.icmp_unsigned("==", b.add(last, spacing), b.add(first, span))
        is_near = b.icmp_unsigned("<=", b.add(span, I64(_FARTHEST)), I64(2 * _FARTHEST))
        return b.select(b.and_(is_even, is_near), span, I64(_ALONG))


def _transpose(b: ir.IRBuilder, rows: list[ir.Value]) -> list[ir.Value]:
    """Transpose a square of vectors, by swapping the blocks off its diagonal, of each size."""
    side, rows = len(rows), list(rows)
    picks = ir.VectorType(I32, side)
    for block in (1 << power for power in range(side.bit_length() - 1)):
        upper = picks([side + k - block if k & block else k for k in range(side)])
        lower = picks([side + k if k & block else k + block for k in range(side)])
        for i in (i for i in range(side) if not i & block):
            pair = rows[i], rows[i + block]
            rows[i], rows[i + block] = (b.shuffle_vector(*pair, half) for half in (upper, lower))
    return rows


class RowWindow:
    """Emits one load that walks along rows, and holds the stretch of them that it has read.

    The stretch is valid for the mask in the slot `lanes`, which entering `scope` must clear.
    """

    def __init__(
        self,
        scalar: SingleLane,
        transposer: Transposer,
        values: LaneStorage,
        load: Step,
        read: RowRead,
    ) -> None:
        assert isinstance(load.statement, Instruction)
        self._scalar, self._transposer, self._values = scalar, transposer, values
        self._load, self._instruction, self._read = load, load.statement, read
        self._type = load.statement.type_of(Role.DEST)
        self._bytes = _PIECE if read.scope is read.counter.loop else _KEPT
        self._first, self._length = values.allocate(I32), values.allocate(I32)
        self.scope, self.lanes = read.scope, values.allocate(transposer.gang.mask_type)

    def emit(self, mask: ir.Value) -> None:
        b, gang, size = self._scalar.b, self._transposer.gang, self._type.size
        buffer = allocate(b, self._bytes * gang.lanes, _PIECE)
        counter, piece = self._values.integer(self._read.counter), _PIECE // size

        def position() -> ir.Value:
            return b.sub(counter, b.load(self._first))

        def place() -> ir.Value:
            return displace(b, buffer, b.mul(position(), I32(size * gang.lanes)))

        lacks_lanes = gang.any(b, b.and_(mask, b.not_(b.load(self.lanes))))
        is_beyond = b.icmp_unsigned(">=", position(), b.load(self._length))
        with b.if_then(b.or_(lacks_lanes, is_beyond), likely=False):
            leaves_gap = b.icmp_unsigned("!=", position(), b.load(self._length))
            is_full = b.icmp_unsigned(">", position(), I32(self._bytes // size - piece))
            starts_anew = b.or_(lacks_lanes, b.or_(leaves_gap, is_full))
            b.store(b.select(starts_anew, counter, b.load(self._first)), self._first)
            b.store(b.add(position(), self._fill(place(), mask, piece)), self._length)
            b.store(mask, self.lanes)
        vector = b.load(place(), align=size, typ=gang.vector_of(memory_type(self._type)))
        self._values.define(self._load.results[0], vector)

    def _fill(self, place: ir.Value, mask: ir.Value, piece: int) -> ir.Value:
        """Read the next piece of each row, or just one element if an index is about to wrap."""
        b, gang, values = self._scalar.b, self._transposer.gang, self._values
        assert self._load.address is not None
        offset = b.ptrtoint(self._scalar.pointer(self._instruction, None), I64)
        addresses = b.add(values.integer_vector(self._load.address), gang.splat(b, offset))
        unsigned = b.and_(
            values.integer_vector(self._read.subscript), gang.splat(b, I32(2**31 - 1))
        )
        wraps = b.icmp_signed(">", unsigned, gang.splat(b, I32(2**31 - piece)))
        most = b.select(gang.any(b, gang.where(b, wraps, mask)), I32(1), I32(piece))
        function = self._transposer.function(memory_type(self._type))
        return b.call(function, [addresses, mask, place, most])
