"""Models a frame's locals and operand stack while it is parsed, and merges them at joins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from graal_py.errors import CompileError
from graal_py.graph.cfg import members
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import JavaKind
from graal_py.nodes.control import GotoNode

T = TypeVar("T")


def unverifiable(problem: str) -> CompileError:
    return CompileError(f"the bytecode does not verify: {problem}", hint="recompile the class")


@dataclass
class OperandStack(Generic[T]):
    """Models the JVM's operand stack. A long or double takes two places, the upper one None."""

    stack: list[T | None]

    def pop_slots(self, count: int) -> list[T | None]:
        if (start := len(self.stack) - count) < 0:
            raise unverifiable("the operand stack underflows")
        slots = self.stack[start:]
        del self.stack[start:]
        if slots and slots[0] is None:
            raise unverifiable("a long or double is split")
        return slots

    def shuffle(self, mnemonic: str) -> None:
        """Do a `swap`, or any form of `pop` or `dup`."""
        name, _, depth = mnemonic.partition("_x")
        top = self.pop_slots(2 if name.endswith("2") else 1)
        if name == "swap":
            below = self.pop_slots(1)
            self.stack += top + below
        elif name.startswith("dup"):
            below = self.pop_slots(int(depth or 0))
            self.stack += top + below + top


@dataclass
class FrameState(OperandStack[Node]):
    locals: dict[int, Node]

    def push(self, value: Node) -> None:
        self.stack += (value, None) if value.kind.slots == 2 else (value,)

    def pop(self, kind: JavaKind) -> Node:
        value = self.pop_slots(kind.slots)[0]
        assert value and value.kind is kind.stack_kind
        return value

    def pop_all(self, kinds: Sequence[JavaKind]) -> list[Node]:
        return [self.pop(kind) for kind in reversed(kinds)][::-1]

    def keeping(self, live_locals: int, stack: Sequence[Node | None]) -> FrameState:
        live = {slot: self.locals[slot] for slot in members(live_locals) if slot in self.locals}
        return FrameState(list(stack), live)

    def values(self) -> dict[int, Node]:
        """Return the values by local slot, and those on the stack by negative numbers."""
        return self.locals | {~i: value for i, value in enumerate(self.stack) if value}

    def set_value(self, key: int, value: Node) -> None:
        if key < 0:
            self.stack[~key] = value
        else:
            self.locals[key] = value


Edge = tuple[Block, FrameState]  # A block that has no terminator yet, and the state at its end.


class Merge:
    """A merge is a block in which edges meet.

    It has phis from the start for `changing`, a set of locals.
    """

    def __init__(self, edges: list[Edge], changing: int | None = None) -> None:
        self.block = Block()
        self.state = FrameState(list(edges[0][1].stack), dict(edges[0][1].locals))
        self._phis: dict[int, PhiNode] = {}
        others = [state.values() for _, state in edges[1:]]
        for key, value in self.state.values().items():
            looping = changing is not None and (key < 0 or changing >> key & 1)
            if looping or any(other.get(key) is not value for other in others):
                self._phis[key] = self.block.add_phi(PhiNode(value.kind))
                self.state.set_value(key, self._phis[key])
        for edge in edges:
            self.join(edge)
        if changing is None:
            for phi in self._phis.values():
                phi.stamp = phi.infer_stamp()

    def join(self, edge: Edge) -> None:
        source, state = edge
        source.insert(GotoNode(self.block))
        values = state.values()
        for key, phi in self._phis.items():
            if key not in values or values[key].kind is not phi.kind:
                # It only seems live, because a `ret` might leave an outer subroutine too.
                raise CompileError("cannot compile nested subroutines that share a local variable")
            phi.set_value(source, values[key])


def merge_values(results: list[tuple[Block, Node | None]]) -> tuple[Block, Node | None]:
    """Join paths that each end with one value or none, such as an inlined method's returns."""
    if len(results) == 1:
        return results[0]
    merge = Merge([(block, FrameState([value], {})) for block, value in results])
    return merge.block, merge.state.stack[0]
