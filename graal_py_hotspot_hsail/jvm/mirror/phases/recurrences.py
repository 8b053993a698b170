"""Gives an item's loop to a warp, even though each iteration needs a value from the one before.

In `sum += a[row * n + j] * x[j]`, only the addition must wait. So a copy of the loop takes 32
iterations at a time, one in each lane, in three steps:

1. Each lane makes its iteration's reads, and computes all that needs no carried value.
2. All the lanes run the recurrence through the 32 iterations in Java's order, so a sum rounds as it
   does there. They get its operands by shuffles, and each keeps the values of its own iteration.
3. Each lane does the rest of its iteration, such as storing a running total.

The first lane then runs what is left of the original loop, and of the item. Every lane repeats the
recurrence, so this pays only while there are too few items to fill the card. The host decides that.
"""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.loops.counters import Counter, find_counters
from graal_py.loops.hoisting import dependents
from graal_py.loops.iterations import Iteration, SimpleLoop
from graal_py.loops.shape import ensure_preheader, latches, open_phi
from graal_py.meta.kinds import BOOLEAN, INT, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import GotoNode, IfNode, ReturnNode
from graal_py.nodes.groups import BallotNode, MeetingNode, ShuffleNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.locations import is_read, place_of, written_by
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerEqualsNode,
    IntegerLessThanNode,
    LogicOrNode,
    equals,
)
from graal_py.nodes.memory import PrivateAddressNode
from graal_py.nodes.objects import Allocating
from graal_py.nodes.values import constant, logic_constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror.phases.row_stores import RowStores
from graal_py_hotspot_hsail.jvm.mirror.phases.rows import Rows, give_items_threads, thread_in_item
from graal_py_hsail.asm.instructions import WAVESIZE

_MAX_RECURRENCE = 16  # Nodes, each of which gets a copy for every lane.
_LEAD = 4  # A loop that reads nothing must have so many times more work outside its recurrence.
# An H100 makes about so many shuffles in the time that one thread alone needs for an iteration.
_SHUFFLES = 1 << 15

# Each lane would have its own memory or calls, and a meeting needs the lanes for other items.
_Unshared = Allocating | PrivateAddressNode | InvokeNode | MeetingNode


def give_loops_to_warps(rows: Rows, workspace: Workspace, graph: Graph) -> None:
    """Share a kernel's loop if it is the only one, since one lane would run any other alone."""
    cfg = graph.cfg()
    if graph.is_kernel and not rows.are_spread and len(cfg.loops) == 1:
        (loop,) = cfg.loops
        for counter in find_counters(cfg, loop):
            stores = RowStores(graph, cfg, loop, counter)
            if _suits(graph, loop, counter, stores) and _Steps(loop, counter).are_fit():
                stores.speculate_apart(ensure_preheader(loop))
                give_items_threads(workspace, graph)
                for block in _bypasses(loop):
                    _end_other_lanes(workspace, graph, block.nodes()[len(block.phis())])
                steps = _Steps(loop, counter)  # The loop has new nodes.
                steps.build(workspace, graph)
                rows.most_warps = _SHUFFLES // steps.cost()
                return


def _before(loop: Loop[Block]) -> dict[Block, None]:
    """Return the blocks that lead to a loop, with its own."""
    found, pending = dict[Block, None](), [loop.header]
    while pending:
        if (block := pending.pop()) not in found:
            found[block] = None
            pending += block.predecessors
    return found


def _bypasses(loop: Loop[Block]) -> list[Block]:
    """Return the first blocks of the ways round a loop."""
    before = _before(loop)
    ways = (to for block in before if block not in loop.blocks for to in block.successors)
    return [to for to in dict.fromkeys(ways) if to not in before]


def _end_other_lanes(workspace: Workspace, graph: Graph, place: Node) -> None:
    head, rest, end = place.home, Block(), Block()
    is_first = Builder.at(graph, place).add(equals(thread_in_item(workspace), 0))
    rest.take_tail(place)
    end.insert(ReturnNode([]))
    head.insert(IfNode(is_first, rest, end))


def _suits(graph: Graph, loop: Loop[Block], counter: Counter, stores: RowStores) -> bool:
    """Tell whether the lanes may repeat what comes before a loop, and store in any order in it."""
    before = _before(loop)
    exits = [b for b in loop.blocks for to in b.successors if to not in loop.blocks]
    writes = [node for node in stores.effects if written_by(node) is not None]
    has_stores = any(map(stores.is_inside, writes))
    return (
        stores.has_plain_counter()
        and exits == [loop.header]
        and not counter.body.phis()
        and all(isinstance(latch.terminator, GotoNode) for latch in latches(loop))
        and not any(isinstance(node, _Unshared) for node in graph.nodes(Node))
        and all(stores.is_inside(node) for node in writes if node.home in before)
        # The JVM takes references from a launch by the numbers of its threads.
        and not any(value.kind is OBJECT for node in writes for value in node.inputs()[1:])
        and (not has_stores or (all(map(place_of, stores.effects)) and stores.are_independent()))
    )


class _Steps:
    """Sorts a loop's nodes into the three steps, and builds its copy.

    All that lies between the header and the last block may branch, but must suit the first step.
    """

    def __init__(self, loop: Loop[Block], counter: Counter) -> None:
        (latch,) = latches(loop)
        self._simple = simple = SimpleLoop(loop, counter, [latch])
        self._middle = [block for block in loop.blocks if block not in (loop.header, latch)]
        self._branching = [*(n for block in self._middle for n in block.nodes()), *latch.phis()]
        nodes = simple.nodes
        self._waiting = waiting = dependents(loop, simple.carried)
        self._first: dict[Node, None] = {}
        self._last: dict[Node, None] = {}
        is_open = True  # Nothing may overtake a store, or a check that it might rely on.
        for node in nodes:
            needs_turn = node in waiting or written_by(node) is not None
            is_ready = (is_open or node.speculatable) and self._last.keys().isdisjoint(
                node.inputs()
            )
            (self._first if is_ready and not needs_turn else self._last)[node] = None
            is_open &= node.speculatable or not needs_turn
        needed = {phi.values[simple.body] for phi in simple.carried}
        self._recurrence: list[Node] = []
        for node in reversed(nodes):
            if node in needed and (node in self._last or node.kind is BOOLEAN):
                self._recurrence.insert(0, node)
                needed.update(node.inputs())
        self._operands = [
            node
            for node in [*simple.header.phis(), *self._branching, *nodes]
            if node in needed and node not in [*simple.carried, *self._recurrence]
        ]

    def are_fit(self) -> bool:
        first = [*self._branching, *self._first]
        return (
            0 < len(self._recurrence) <= _MAX_RECURRENCE
            and all(node.speculatable for node in [*self._recurrence, *self._simple.header.body()])
            and not any(n in self._waiting or written_by(n) is not None for n in self._branching)
            and not any(map(is_read, self._last))
            and all(n.kind not in (OBJECT, BOOLEAN) for n in self._operands + self._simple.carried)
            and (any(map(is_read, first)) or len(first) >= _LEAD * len(self._recurrence))
        )

    def cost(self) -> int:
        """Return what an iteration of the recurrence costs, in shuffles of 32 bits."""
        words = sum(node.kind.size // INT.size for node in self._operands)
        return max(words, (len(self._recurrence) + 1) // 2)

    def build(self, workspace: Workspace, graph: Graph) -> None:
        simple, original = self._simple, self._simple.header
        preheader, header, body, done = ensure_preheader(simple.loop), Block(), Block(), Block()
        b = Builder.at(graph, preheader.terminator)
        lane = b.add(thread_in_item(workspace))
        is_alone = b.add(equals(workspace.fixed("ROW_SHIFT", INT), 0))
        twins = {phi: open_phi(header, preheader, phi.values[preheader]) for phi in original.phis()}
        preheader.set_terminator(IfNode(is_alone, original, header))
        b = Builder(graph, header, position=simple.counter.test.position)
        b.end(IfNode(self._has_few_left(b, twins[simple.counter.phi]), done, body))
        b.block = body
        following = self._iterate(b, dict(twins.items()), lane)
        b.end(GotoNode(header))
        done.insert(GotoNode(original))
        for phi, twin in twins.items():
            twin.set_value(b.block, following[phi])
            phi.set_value(done, twin)
        _end_other_lanes(workspace, graph, done.terminator)

    def _has_few_left(self, b: Builder, count: Node) -> Node:
        """Return the condition that the loop has no iteration for the last lane."""
        counter = self._simple.counter
        last = IntegerAddNode(count, constant(INT, WAVESIZE - 1 + counter.slack))
        may_wrap = IntegerLessThanNode(constant(INT, INT.max - WAVESIZE), count)
        return b.add(LogicOrNode(may_wrap, IntegerLessThanNode(counter.limit, last)))

    def _iterate(self, b: Builder, twins: dict[Node, Node], lane: Node) -> Iteration:
        """Emit an iteration for each lane, and return the values that the header's phis get."""
        simple = self._simple
        own = Iteration(twins | simple.inductions_after(b, twins, lane))
        _emit(b, own, [node for node in self._first if node.home is simple.header])
        self._emit_branches(b, own)
        _emit(b, own, [node for node in self._first if node.home is simple.body])
        # A lane that has stopped would give the others values that no check has seen.
        b.add(SpeculationNode(equals(BallotNode(logic_constant(True)), (1 << WAVESIZE) - 1)))
        shared = Iteration(twins)
        for number in (constant(INT, each) for each in range(WAVESIZE)):
            for node in self._operands:
                shared[node] = b.add(ShuffleNode(own[node], number, logic_constant(False)))
            _emit(b, shared, self._recurrence)
            for phi in simple.carried:
                is_own = IntegerEqualsNode(lane, number)
                own[phi] = b.add(ConditionalNode(is_own, shared[phi], own[phi]))
            shared |= {phi: shared[phi.values[simple.body]] for phi in simple.carried}
        _emit(b, own, self._last)
        return Iteration(shared | simple.inductions_after(b, twins, constant(INT, WAVESIZE)))

    def _emit_branches(self, b: Builder, own: Iteration) -> None:
        """Copy the blocks before the last one, and leave the builder where their ways meet."""
        blocks = {block: Block(block.is_cold) for block in [*self._middle, self._simple.body]}
        b.end(GotoNode(blocks[self._simple.counter.body]))
        for node in self._branching:
            if isinstance(node, PhiNode):
                copy: Node = PhiNode(node.kind, {blocks[s]: own[v] for s, v in node.values.items()})
            elif isinstance(copy := own.copy_of(node), ControlNode):
                copy.map_successors(blocks.__getitem__)
            own[node] = blocks[node.home].insert(copy)
        b.block = blocks[self._simple.body]


def _emit(b: Builder, iteration: Iteration, nodes: Iterable[Node]) -> None:
    for node in nodes:
        iteration[node] = b.add(iteration.copy_of(node))
