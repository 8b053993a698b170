"""Describes a machine to the register allocator, and the frame that it spills to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from graal_py.lir.lir import StackSlot
from graal_py.meta.kinds import JavaKind


@dataclass(frozen=True)
class RegisterClass:
    name: str
    cost: int  # How much of the shared budget each register takes.


@dataclass(frozen=True)
class TargetDescription:
    register_classes: Mapping[JavaKind, RegisterClass]
    register_budget: int
    stack_alignment: int


class FrameMap:
    """Lays out a frame. Each slot is as wide as any value, so values of all sizes can share one."""

    def __init__(self, target: TargetDescription) -> None:
        self.alignment = target.stack_alignment
        self.size = 0

    def slot(self, index: int, kind: JavaKind) -> StackSlot:
        assert kind.size <= self.alignment
        self.size = max(self.size, (index + 1) * self.alignment)
        return StackSlot(kind, index * self.alignment)
