"""Emits the call of a kernel for one gang of work-items, from what the launch's record holds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from llvmlite import ir

from graal_py_hsail.asm.module import Function
from graal_py_hsail.devices.cpu.native import NativeLaunch, Plan
from graal_py_hsail.devices.llvm.building import (
    I32,
    I64,
    POINTER,
    allocate,
    displace,
    variable_type,
)
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.kernel import WidenedKernel
from graal_py_hsail.devices.llvm.layout import Area
from graal_py_hsail.devices.llvm.positions import pack, within_grid
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.translation import Translation


class Prepared(NamedTuple):
    """Holds what all of a thread's gangs are given. The WorkItem still lacks its id."""

    item: WorkItem
    kernargs: ir.Value
    arguments: list[ir.Value]


class KernelCall:
    def __init__(
        self, translation: Translation, kernel: Function, plan: Plan, processor: Processor
    ) -> None:
        self._translation, self._kernel = translation, kernel
        self._plan, self._processor = plan, processor
        self.outline = translation.layout.outline

    def prepare(
        self, b: ir.IRBuilder, launch: ir.Value, private: ir.Value, group: ir.Value
    ) -> Prepared:
        """Read the launch's record and the kernel's arguments."""
        plan, kernel, layout = self._plan, self._kernel, self._translation.layout
        if plan.groups:
            group_size = [*map(I32, plan.groups.size)]
        else:
            group_size = read_extent(b, launch, "workgroup_size", plan.rank)
        item = WorkItem(
            id=None,
            grid_size=pack(b, read_extent(b, launch, "grid_size", plan.rank)),
            workgroup_size=pack(b, group_size),
            globals=read_field(b, launch, "globals", POINTER),
            group=group,
            private=private,
            stack_top=I32(layout.stack_start),
            frames_left=read_field(b, launch, "call_depth", I32),
            overflowed=launch_field(b, launch, "overflowed"),
        )
        # A copy, which LLVM knows that no store changes.
        area, arguments = Area().add(kernel.name, kernel.parameters), []
        kernargs = allocate(b, area.size, layout.alignment)
        passed = read_field(b, launch, "kernargs", POINTER)
        for parameter, offset in zip(kernel.parameters, area.offsets.values(), strict=True):
            type = variable_type(parameter)
            arguments.append(b.load(displace(b, passed, offset), align=1, typ=type))
            b.store(arguments[-1], displace(b, kernargs, offset))
        return Prepared(item, kernargs, arguments)

    def emit(
        self, b: ir.IRBuilder, prepared: Prepared, first: Sequence[ir.Value], left: ir.Value
    ) -> ir.Value:
        """Run a gang of the work-items that are `left` from an id on, and give how many it took."""
        kernel, plan = self._kernel, self._plan
        item = prepared.item._replace(id=pack(b, [within_grid(b, kernel, x) for x in first]))
        if plan.lanes == 1:
            self._translation.call(b, kernel.name, item, prepared.arguments)
            return I64(1)
        gang, group = Gang(plan.lanes, self._processor), plan.groups and plan.groups.size
        widened = WidenedKernel(self._translation, kernel, gang, group)
        return widened.call(b, item, prepared.kernargs, left)


def launch_field(b: ir.IRBuilder, launch: ir.Value, name: str) -> ir.Value:
    return displace(b, launch, getattr(NativeLaunch, name).offset)


def read_field(b: ir.IRBuilder, launch: ir.Value, name: str, type: ir.Type) -> ir.Value:
    return b.load(launch_field(b, launch, name), name, typ=type)


def read_extent(b: ir.IRBuilder, launch: ir.Value, name: str, rank: int) -> list[ir.Value]:
    others = launch_field(b, launch, f"other_{name}s")
    lengths = (b.load(displace(b, others, 4 * i), typ=I32) for i in range(rank - 1))
    return [read_field(b, launch, name, I32), *lengths]
