"""Holds the state of the whole work-groups that are in flight together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from graal_py_hsail.asm.instructions import Segment
from graal_py_hsail.asm.module import Call
from graal_py_hsail.devices.interface import Dispatch
from graal_py_hsail.devices.simulator.contents import Indices
from graal_py_hsail.devices.simulator.faults import Fault
from graal_py_hsail.devices.simulator.layout import Layout, Placed, end
from graal_py_hsail.devices.simulator.meetings import Meetings
from graal_py_hsail.devices.simulator.memory import AddressSpace, LocalRegion, MemoryRegion
from graal_py_hsail.devices.simulator.positions import Positions


class PrivateFrame(NamedTuple):
    """Holds the private variables of an activation, and the addresses that they lie between."""

    base: int
    top: int
    regions: list[MemoryRegion]


class Batch:
    """Holds the memory and the call stack of the work-groups that run together."""

    def __init__(
        self,
        dispatch: Dispatch,
        positions: Positions,
        work_items: range,
        layout: Layout,
        global_memory: AddressSpace,
    ) -> None:
        self.dispatch = dispatch
        self.positions = positions
        self.group_size = group_size = positions.group_volume
        self.meetings = Meetings(positions, work_items, dispatch.serial)
        self.calls: list[Call] = []  # Those in progress, outermost first.
        self.spaces = dict.fromkeys(
            (Segment.FLAT, Segment.GLOBAL, Segment.READONLY, Segment.KERNARG), global_memory
        )
        self.spaces[Segment.GROUP] = AddressSpace(_copies(layout.group, 0, work_items, group_size))
        self.spaces[Segment.PRIVATE] = AddressSpace(_copies(layout.private, 0, work_items, 1))
        # Only one chain of calls runs at a time, so one stack pointer serves the whole batch.
        self.frame_base = 0
        self._stack_top = end(layout.private)

    def new_frame(self, variables: Sequence[Placed], work_items: Indices) -> PrivateFrame:
        """Make an activation's private variables, to lie on top of the stack as it is now."""
        base, owners = self._stack_top, range(work_items[0], work_items[-1] + 1)
        return PrivateFrame(base, base + end(variables), _copies(variables, base, owners, 1))

    @contextmanager
    def on_stack(self, frame: PrivateFrame) -> Iterator[None]:
        """Make a frame the current one. Its variables are at their offsets from `frame_base`."""
        outer = self.frame_base
        self.frame_base, self._stack_top = frame.base, frame.top
        self.spaces[Segment.PRIVATE].push(frame.regions)
        yield
        self.spaces[Segment.PRIVATE].pop(len(frame.regions))
        self.frame_base, self._stack_top = outer, frame.base


def _copies(
    variables: Sequence[Placed], base: int, owners: range, sharers: int
) -> list[MemoryRegion]:
    if base + end(variables) >= 1 << 32:
        raise Fault(f"the {variables[0].variable.segment} segment outgrows its 32-bit addresses")
    return [LocalRegion(v.name, base + at, v.size, owners, sharers) for v, at in variables]
