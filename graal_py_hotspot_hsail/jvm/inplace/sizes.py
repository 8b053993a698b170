"""Works out how much room a kernel needs in its workspace, so that its code need not check."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from graal_py.errors import CompileError
from graal_py.graph.cfg import ControlFlowGraph
from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.meta.types import JavaField, JavaMethod
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.memory import AtomicNode, ReadNode, Update
from graal_py.nodes.objects import Allocating, LoadFieldNode, NewArrayNode, NewInstanceNode
from graal_py.program import Program, Unit
from graal_py.replacements.unsupported import THREAD_LOCAL
from graal_py_hotspot_hsail.jvm.inplace.nodes import PollNode, RequestNode
from graal_py_hotspot_hsail.jvm.inplace.phases.scratch import PlacedArrayNode, is_large, most_bytes
from graal_py_hotspot_hsail.jvm.inplace.phases.stops import VALUES_PER_ENTRY
from graal_py_hotspot_hsail.jvm.inplace.points import Points
from graal_py_hotspot_hsail.jvm.inplace.shapes import Shapes
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_MUCH = 4096  # Bytes.
_MAX_LANES = 64
_BATCH_WITH_LOOPS = 32  # An interrupt stops them all, and they then go on more slowly.
_MAX_RECURSION = 512
_LATE_CALLS = 3  # Lowering adds calls of our own routines, which never stop.


@dataclass
class Needs:
    """What one work-item may need, at most."""

    bytes_between_polls: int = 0
    polled_callees: set[Unit] = field(default_factory=set)  # Each call polls before and after.
    allocates: bool = False
    frames: int = 0  # In a chain of calls that passes no check of the depth.
    recurses: bool = False
    polls: bool = False
    runs_alone: bool = False  # Whether one that has stopped must end before the next starts.


def bound_allocations(
    program: Program, config: HotSpotVMConfig, shapes: Shapes, needs: Needs
) -> None:
    """Bound what a work-item allocates between two polls, and choose the functions that need one.

    Those are the functions that recurse, or that allocate much. Loops that allocate have polls too.
    """
    (kernel,) = program.entry_points
    allocating = program.callers_of(lambda unit: unit.graph.has(Allocating))
    needs.polled_callees = allocating & program.recursive_units()
    bounds: dict[Unit, int] = {}

    def bytes_of(node: Node) -> int:
        match node:
            case NewInstanceNode(type):
                return shapes.instance_size(type)
            case NewArrayNode() if not is_large(config, node):
                return most_bytes(config, node)
            case InvokeNode(method) if program.function(method) not in needs.polled_callees:
                return bounds.get(program.function(method), 0)
        return 0

    for unit in reversed(ControlFlowGraph(kernel).loop_order):
        after: dict[Block, int] = {}  # The most that a path without a back edge has allocated.
        for block in unit.graph.cfg().loop_order:
            before = max((after.get(source, 0) for source in block.predecessors), default=0)
            after[block] = before + sum(map(bytes_of, block.nodes()))
        bounds[unit] = max(after.values())
        if bounds[unit] > _MUCH and unit is not kernel:
            needs.polled_callees.add(unit)
    needs.bytes_between_polls = max(bounds.values())


def measure_needs(program: Program, needs: Needs) -> None:
    """Note what the final code does, and how deep it calls between two checks of the depth."""
    (kernel,) = program.entry_points
    calls, checked = ControlFlowGraph(kernel), program.recursive_units()
    frames: dict[Unit, int] = {}
    for unit in reversed(calls.loop_order):
        frames[unit] = 1 + max((frames[u] for u in unit.successors if u not in checked), default=0)
    graphs = [unit.graph for unit in calls.blocks]
    needs.allocates = any(graph.has(Allocating | PlacedArrayNode) for graph in graphs)
    needs.bytes_between_polls *= needs.allocates
    needs.frames, needs.recurses = max(frames.values()), bool(checked)
    needs.polls = any(graph.has(PollNode) for graph in graphs)


def find_exclusive_uses(program: Program, needs: Needs) -> None:
    """Note whether a work-item may hold, or wait for, what another of its batch could have.

    That is the value of a ThreadLocal, or a lock that is built from atomics. A work-item that
    has stopped keeps it until the batch is over.
    """
    for graph in (unit.graph for unit in program.units()):
        in_loops = graph.cfg().innermost_loop
        for node in graph.nodes(Node):
            may_repeat = node.home in in_loops or not graph.is_kernel
            match node:
                case LoadFieldNode(field=member) | RequestNode(subject=JavaMethod() as member) if (
                    re.match(THREAD_LOCAL, f"{member.holder.name}.")
                ):
                    needs.runs_alone = True
                case AtomicNode(update) if update is not Update.ADD:
                    needs.runs_alone = True
                case LoadFieldNode(field=JavaField(is_volatile=True)) | ReadNode(volatile=True):
                    needs.runs_alone |= may_repeat


@dataclass(frozen=True)
class Budget:
    """Says how many work-items run between two looks at the log, and how deep they may recurse."""

    needs: Needs
    points: Points
    layout: dict[str, int]

    @property
    def _entries_per_level(self) -> int:
        return self.needs.frames * max(-(-self.points.most_values // VALUES_PER_ENTRY), 1)

    @property
    def allows_lanes(self) -> bool:
        """Whether a gang of any size fits. Raises CompileError if not even one work-item does."""
        if self._most_items < 1:
            raise CompileError("a work-item may need more room than its thread's workspace has")
        is_solitary = self.needs.recurses or self.needs.runs_alone
        return self._most_items >= _MAX_LANES and not is_solitary

    @property
    def _most_items(self) -> int:
        by_objects = self.layout["reserve"] // max(self.needs.bytes_between_polls, 1)
        by_log = self.layout["maxEntries"] // (self._entries_per_level * (1 + self.needs.recurses))
        return min(by_objects, by_log, self.layout["maxBatch"])

    def batch(self, lanes: int) -> int:
        if self.needs.runs_alone:
            return 1
        if self.needs.recurses or (self.needs.allocates and self.needs.polls):
            return lanes
        most = min(self._most_items, _BATCH_WITH_LOOPS) if self.needs.polls else self._most_items
        return max(most - most % lanes, lanes)

    @property
    def recursion(self) -> int:
        levels = self.layout["maxEntries"] // self._entries_per_level - 1
        return min(levels, _MAX_RECURSION) if self.needs.recurses else 0

    def entries(self, lanes: int) -> int:
        """Return how many entries the log must have room for."""
        return self.batch(lanes) * self._entries_per_level * (self.recursion + 1)

    @property
    def call_depth(self) -> int:
        return self.needs.frames * (self.recursion + 2) + _LATE_CALLS
