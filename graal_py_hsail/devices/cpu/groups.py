"""Emits the loop that runs work-groups, for a kernel whose work-items share memory or meet.

One thread runs a whole group, gang by gang. A gang lies within one row of the group. The code is
made for one size of group, so that finding a work-item's place takes no division.
"""

from __future__ import annotations

from math import prod

from llvmlite import ir

from graal_py_hsail.devices.cpu.fibers import Fibers
from graal_py_hsail.devices.cpu.kernel_call import KernelCall, read_extent, read_field
from graal_py_hsail.devices.cpu.native import Plan
from graal_py_hsail.devices.llvm.building import I32, I64, POINTER, counting, displace, intrinsic
from graal_py_hsail.devices.llvm.positions import count_groups, unflatten

_WORD = 4  # Bytes.


class GroupLoop:
    """Emits the work-groups of one kernel. It has `fibers` if their gangs wait for one another."""

    def __init__(self, call: KernelCall, plan: Plan, fibers: Fibers | None) -> None:
        assert plan.groups is not None
        self._call, self._plan, self._fibers = call, plan, fibers
        self._group, self._are_whole = plan.groups

    def emit(self, b: ir.IRBuilder) -> None:
        """Fill an entry, whose range is of places and starts with a group."""
        launch, private, memory, start, stop = b.function.args
        size, volume = read_extent(b, launch, "grid_size", self._plan.rank), prod(self._group)
        lengths = [*map(I32, self._group)]
        counts = [count_groups(b, *pair) for pair in zip(size, lengths, strict=True)]
        with counting(b, start, stop, volume) as place:
            ids = unflatten(b, b.trunc(b.udiv(place, I64(volume)), I32), counts)
            if fibers := self._fibers:
                b.store(launch, fibers.field(b, memory, "launch"))
                b.store(private, fibers.field(b, memory, "private"))
                for dimension, id in enumerate(ids):
                    b.store(id, displace(b, fibers.field(b, memory, "group_id"), _WORD * dimension))
                fibers.run_group(b, memory, fibers.define_body(b.module, self._run_fiber))
            else:
                with counting(b, I32(0), I32(self._plan.gangs)) as number:
                    self._run_gang(b, (launch, private, memory), ids, number)

    def _run_fiber(self, b: ir.IRBuilder, memory: ir.Value, number: ir.Value) -> None:
        """Run one gang, with private memory of its own, since others run while it waits."""
        assert self._fibers is not None
        launch, private, first = (
            self._fibers.field(b, memory, name) for name in ("launch", "private", "group_id")
        )
        launch, private = b.load(launch, typ=POINTER), b.load(private, typ=POINTER)
        ids = [b.load(displace(b, first, _WORD * d), typ=I32) for d in range(self._plan.rank)]
        outline, depth = self._call.outline, b.zext(read_field(b, launch, "call_depth", I32), I64)
        each = b.add(I64(outline.stack_start), b.mul(depth, I64(outline.frame_size)))
        own = displace(b, private, b.mul(b.zext(number, I64), each))
        self._run_gang(b, (launch, own, memory), ids, number)

    def _run_gang(
        self, b: ir.IRBuilder, context: tuple[ir.Value, ...], ids: list[ir.Value], number: ir.Value
    ) -> None:
        (width, *others), lanes = self._group, self._plan.lanes
        across, *rest = unflatten(b, number, [*map(I32, (-(-width // lanes), *others, 1))])
        offsets = [b.mul(across, I32(lanes)), *rest[:-1]]
        starts = [b.mul(id, I32(n), flags=["nuw"]) for id, n in zip(ids, self._group, strict=True)]
        left = I32(lanes) if width % lanes == 0 else b.sub(I32(width), offsets[0])
        is_inside = ir.IntType(1)(1)
        if not self._are_whole:
            size = read_extent(b, context[0], "grid_size", self._plan.rank)
            room = [*map(b.sub, size, starts)]
            for offset, length in zip(offsets, room, strict=True):
                is_inside = b.and_(is_inside, b.icmp_unsigned("<", offset, length))
            left = intrinsic(b, "umin", left, b.sub(room[0], offsets[0]))
        with b.if_then(is_inside):
            coordinates = [
                b.add(*pair, flags=["nuw"]) for pair in zip(starts, offsets, strict=True)
            ]
            self._call.emit(b, self._call.prepare(b, *context), coordinates, b.zext(left, I64))
