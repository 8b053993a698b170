"""Tracks the closed world: the classes that can have instances, and virtual calls' targets."""

from __future__ import annotations

from dataclasses import dataclass, field

from graal_py.graph.graph import Graph
from graal_py.java.arguments import CallSummaries, KnownArguments
from graal_py.meta.heap import ConstantHeap
from graal_py.meta.types import JavaMethod, JavaType

Targets = dict[JavaMethod | None, list[JavaType]]  # None where a class lacks an implementation.


class World:
    """Holds the classes that can have instances, found by rapid type analysis.

    It only grows: by `new` in parsed code, and with the heap.
    """

    # In an open world these classes are only the likely ones, so a virtual call tests for each.
    is_open = False

    def __init__(self, heap: ConstantHeap) -> None:
        self._heap = heap
        self.calls = CallSummaries()
        # Array types of which an argument is known to be in the heap as well.
        self.shared_arrays: set[JavaType] = set()
        self.kernel_only: set[JavaMethod] = set()  # These must be inlined, since they call `Work`.
        self._types: dict[JavaType, None] = {}
        self._subtypes: dict[JavaType, tuple[int, list[JavaType]]] = {}

    @property
    def types(self) -> dict[JavaType, None]:
        self._types |= self._heap.instantiated
        return self._types

    def add(self, type: JavaType) -> None:
        self._types[type] = None

    def explore(self, graphs: list[Graph]) -> None:
        """Add the classes of the objects outside the heap that some code can reach, if any."""

    def subtypes(self, type: JavaType) -> list[JavaType]:
        seen, found = self._subtypes.get(type, (0, []))
        if seen < len(types := self.types):
            found = found + [t for t in list(types)[seen:] if t.is_subtype_of(type)]
            self._subtypes[type] = len(types), found
        return found

    def targets(self, method: JavaMethod, receiver: JavaType) -> Targets:
        targets: Targets = {}
        for type in self.subtypes(receiver):
            targets.setdefault(type.select_method(method), []).append(type)
        return targets


@dataclass
class Assumptions:
    """Records the facts that a graph was parsed for: its arguments, and its virtual calls' targets.

    It must be parsed again if they change.
    """

    arguments: dict[JavaMethod, KnownArguments] = field(default_factory=dict)
    bound: dict[tuple[JavaMethod, JavaType], Targets] = field(default_factory=dict)
    called: set[JavaMethod] = field(default_factory=set)  # These were thought to need no inlining.

    def hold(self, world: World) -> bool:
        def summary(targets: Targets) -> object:
            return targets if len(targets) > 1 else list(targets)  # One target needs no test.

        if not self.called.isdisjoint(world.kernel_only):
            return False
        return all(world.calls.of(m) == known for m, known in self.arguments.items()) and all(
            summary(world.targets(*call)) == summary(t) for call, t in self.bound.items()
        )
