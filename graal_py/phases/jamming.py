"""Runs a strip of an outer loop's iterations side by side, which is known as unroll-and-jam.

In `for j: for k: c[j] += a[k] * b[k][j]`, the inner loop walks down a column and waits for each
sum. A strip of columns shares its checks, reads neighbours and keeps its sums in registers, and a
device can make vectors of that. Each sum is still taken in its own order.

A strip stores nothing until its end. So if any check in it fails, the original loop takes over from
the strip's first iteration, and throws when it should.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node
from graal_py.graph.ssa import SSAVariable
from graal_py.loops.cloning import copy_side_by_side
from graal_py.loops.hoisting import Hoisting, dependents, is_not_null, plan_hoisting
from graal_py.loops.promotion import promote
from graal_py.loops.strides import Guess, Strides
from graal_py.loops.versioning import MOST_TRIPS, FastCopy
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import BOOLEAN, INT, LONG, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GuardNode
from graal_py.nodes.convert import IntegerConvertNode
from graal_py.nodes.integer import AndNode, IntegerAddNode, IntegerSubNode
from graal_py.nodes.intrinsics import ImportedMathNode, Intrinsic, IntrinsicNode
from graal_py.nodes.locations import place_of, written_by
from graal_py.nodes.logic import (
    IntegerBelowNode,
    IntegerLessThanNode,
    LogicNegationNode,
    ObjectEqualsNode,
)
from graal_py.nodes.objects import ArrayLengthNode, LoadIndexedNode, StoreIndexedNode
from graal_py.nodes.values import constant
from graal_py.phases.loop_versioning import deepest_loops, own_objects
from graal_py.tiles import TileLimits

_MAX_COPIES = 1000  # Nodes.
_NARROWEST = 4

_Access = LoadIndexedNode | StoreIndexedNode


@dataclass(frozen=True)
class _Strip:
    """Says how a loop is to be jammed."""

    plan: Hoisting
    width: int
    guesses: dict[Node, Guess]
    elements: dict[StoreIndexedNode, list[_Access]]  # By a store, all accesses of its element.
    other_loads: list[LoadIndexedNode]


def jam_loops(limits: TileLimits, graph: Graph) -> Iterator[None]:
    """Jam the loops that store along a row, if they hold all the kernel's deepest loops."""
    if not limits.strip:
        return
    cfg, own, covered = graph.cfg(), own_objects(graph), set[Block]()
    headers = []
    for loop in reversed(cfg.loops):
        if covered.isdisjoint(loop.blocks) and _plan_strip(cfg, loop, own, limits):
            covered.update(loop.blocks)
            headers.append(loop.header)
    if headers and all(loop.header in covered for loop in deepest_loops(cfg)):
        for header in headers:  # Each copy outdates the plans.
            cfg = graph.cfg()
            if strip := _plan_strip(cfg, cfg.innermost_loop[header], own, limits):
                _jam(graph, strip)
        yield


def _plan_strip(
    cfg: ControlFlowGraph[Block], loop: Loop[Block], own: set[Node], limits: TileLimits
) -> _Strip | None:
    if not loop.children or not (plan := plan_hoisting(cfg, loop)):
        return None
    nodes = plan.remaining()
    for counter in (None, plan.counter):  # Guesses about borders are the second choice.
        strides = Strides(loop, lambda value: value not in plan.varying, counter)
        settled = [node for node in strides.guesses if node.kind is BOOLEAN]
        moving = dependents(loop, loop.header.phis(), but=settled)
        varying = [node for node in nodes if node in moving]
        if _moves_along_rows(plan, strides, varying):
            break
    else:
        return None
    accesses = [node for node in nodes if isinstance(node, _Access)]
    stores: dict[Node, StoreIndexedNode] = {}
    for node in filter(written_by, nodes):
        if not isinstance(node, StoreIndexedNode) or node.element is OBJECT or node.array in own:
            return None
        if not plan.is_fixed(node.array) or node.index not in plan.strides:
            return None
        stores.setdefault(plan.representative(node.array), node)
    elements: dict[StoreIndexedNode, list[_Access]] = {store: [] for store in stores.values()}
    others = []
    for access in accesses:
        if store := stores.get(plan.representative(access.array)):
            if access.index is not store.index:
                return None
            elements[store].append(access)
        elif isinstance(access, LoadIndexedNode):
            others.append(access)
    walking = [a for a in accesses if a in plan.varying and cfg.innermost_loop[a.home] is not loop]
    if not (stores and walking):
        return None
    width = limits.strip // max(INT.size, *(store.element.size for store in elements))
    while width > _NARROWEST and width * len(varying) > _MAX_COPIES:
        width //= 2
    strip = _Strip(plan, width, strides.guesses, elements, others)
    return strip if width * len(varying) <= _MAX_COPIES else None


def _moves_along_rows(plan: Hoisting, strides: Strides, varying: list[Node]) -> bool:
    """Tell whether successive iterations take the same way, and touch adjacent elements."""

    def is_in_step(node: Node) -> bool:
        match node:
            case LoadIndexedNode(_, row, index) | StoreIndexedNode(_, row, index):
                return row not in plan.varying and strides.get(index) == 1
            case GuardNode(IntegerBelowNode(index, length)):
                is_length = length not in plan.varying and length.stamp.low >= 0
                return is_length and strides.get(index) == 1
        return (
            not isinstance(node, GuardNode | ControlNode | ImportedMathNode)
            and place_of(node) is None
        )

    carries = any(phi not in strides for phi in plan.loop.header.phis())
    return not carries and all(map(is_in_step, varying))


def _jam(graph: Graph, strip: _Strip) -> None:
    plan, fast = strip.plan, FastCopy(graph, strip.plan)
    for store in strip.elements:
        fast.require(is_not_null(row := fast.copied(store.array)))
        fast.require_in_bounds(store.index, ArrayLengthNode(row))
    for access, distinct in _alias_tests(strip, fast):
        if plan.is_fixed(access.array):
            fast.require(distinct)
    fast.add_loop(strip.width)
    for node, guess in strip.guesses.items():
        Builder.at(graph, fast.copies[node]).add(_guard(Guess(*map(fast.translate, guess))))
    fast.rely_on(strip.guesses)
    for access, distinct in _alias_tests(strip, fast):
        if not plan.is_fixed(access.array):
            fast.leave_unless(distinct, fast.copies[access])
    for store, accesses in strip.elements.items():
        b = Builder.at(graph, fast.start.terminator)
        index = b.add(fast.evaluate(store.index, fast.copies))
        element = LoadIndexedNode(store.element, fast.copied(store.array), index)
        copies = [fast.copies[access] for access in accesses]
        fast.latch = promote(graph, element, copies, fast.start, fast.latch)
    _widen(graph, fast, strip)
    _bound_trips(graph, fast)


def _guard(guess: Guess) -> GuardNode:
    """Return a test of a guess, as a bounds check that `_widen` will treat like the others."""
    low = IntrinsicNode(Intrinsic.MAX, [guess.low, constant(LONG, INT.min // 2)])
    high = IntrinsicNode(Intrinsic.MIN, [guess.high, constant(LONG, INT.max // 2)])
    length = IntrinsicNode(Intrinsic.MAX, [IntegerSubNode(high, low), constant(LONG, 0)])
    index = IntegerSubNode(guess.value, IntegerConvertNode(low, INT))
    holds = IntegerBelowNode(index, IntegerConvertNode(length, INT))
    return GuardNode(holds, Reason.OUT_OF_BOUNDS, [])


def _alias_tests(strip: _Strip, fast: FastCopy) -> Iterator[tuple[_Access, Node]]:
    """Yield the conditions that no access touches a row that is stored to under another name."""
    accesses: list[_Access] = [*strip.other_loads]
    for store in strip.elements:
        for access in accesses:
            if access.element is store.element:
                same = ObjectEqualsNode(fast.copied(access.array), fast.copied(store.array))
                yield access, LogicNegationNode(same)
        accesses.append(store)


def _widen(graph: Graph, fast: FastCopy, strip: _Strip) -> None:
    """Repeat what differs between iterations for each member of a strip."""
    loop, b = graph.cfg().innermost_loop[fast.header], Builder.at(graph, fast.start.nodes()[0])
    steps = {fast.copies[phi]: strip.plan.strides[phi] for phi in strip.plan.loop.header.phis()}
    steps[fast.trip] = 1
    varying = dependents(loop, steps)
    originals = [n for x in loop.blocks if x is not fast.header for n in x.nodes() if n in varying]
    *members, following = (
        {phi: b.add(_plus(phi, member * step)) for phi, step in steps.items()}
        for member in range(strip.width + 1)
    )
    for phi in fast.header.phis():
        phi.set_value(fast.latch, following[phi])
    copy_side_by_side(originals, members)
    for node in originals:
        copies = [member[node] for member in members]
        if isinstance(node, GuardNode):  # The first and the last speak for those between.
            for guard in copies[1:-1]:
                guard.home.remove(guard)
        elif isinstance(node, _Access):
            _show_adjacency(graph, [copy for copy in copies if isinstance(copy, _Access)])
    for node in [node for block in loop.blocks for node in block.body()]:
        if isinstance(node, GuardNode):
            fast.leave_unless(node.condition, node)
            node.home.remove(node)


def _show_adjacency(graph: Graph, accesses: list[_Access]) -> None:
    """Index from one base without a sign bit, so that a finalizer sees that no index wraps."""
    base = Builder.at(graph, accesses[0]).add(AndNode(accesses[0].index, constant(INT, INT.max)))
    for offset, access in enumerate(accesses):
        index = Builder.at(graph, access).add(_plus(base, offset))
        access.replace_input(access.index, index)


def _bound_trips(graph: Graph, fast: FastCopy) -> None:
    """Count the iterations of the whole nest, and leave it when a fast copy may make no more."""
    cfg, trips = graph.cfg(), SSAVariable(INT)
    nest, zero = cfg.innermost_loop[fast.header], graph.add_constant(constant(INT, 0))
    headers = [loop.header for loop in cfg.loops if loop.header in nest.blocks]
    one = graph.add_constant(constant(INT, 1))
    counts = [header.insert(IntegerAddNode(zero, one), header.terminator) for header in headers]
    trips.at_end = {count.home: count for count in counts}
    trips.at_end[cfg.immediate_dominator[fast.header]] = zero
    for count in counts:
        count.replace_input(zero, trips.value_at_start(count.home))
        count.stamp = count.infer_stamp()
    for count in counts:
        within = IntegerLessThanNode(count, constant(INT, MOST_TRIPS))
        fast.leave_unless(within, count.home.terminator)
    graph.fast_loops.update(headers)


def _plus(value: Node, offset: int) -> Node:
    return IntegerAddNode(value, constant(INT, offset))
