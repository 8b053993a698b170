"""Works out which of a counted loop's reads and checks could be made once, before it."""

from __future__ import annotations

from collections.abc import Container, Iterable

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PhiNode, PureNode, with_users
from graal_py.loops.borders import assume_inner_row
from graal_py.loops.cloning import copy_node
from graal_py.loops.counters import Counter, find_counters
from graal_py.loops.invariance import Invariants
from graal_py.loops.shape import always_run
from graal_py.loops.strides import Strides
from graal_py.meta.kinds import INT
from graal_py.nodes.control import GotoNode, GuardNode, IfNode
from graal_py.nodes.integer import DivisionNode
from graal_py.nodes.locations import place_of, survives, written_by
from graal_py.nodes.logic import (
    CompareNode,
    IntegerBelowNode,
    IsNullNode,
    LogicNegationNode,
    LogicOrNode,
    equals,
)
from graal_py.nodes.objects import (
    ArrayLengthNode,
    HeaderNode,
    LoadFieldNode,
    LoadHubNode,
    LoadIndexedNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import ConstantNode


class Hoisting:
    """Sorts a loop's nodes into those that can go before it and those that must stay.

    `hoisted` has the invariant values, guards and exits, in their order. `range_checks` has the
    bounds checks that hold throughout if they hold in the first iteration and the last. With
    `guessing`, that is said only of the iterations in which the guesses of `strides` hold, and in
    which the counter is none of the `spared` indices. Those are of elements that the loop reads
    throughout, and might store on its way along a row, as Floyd and Warshall's does. The arrays
    of each pair in `apart` must also differ: a table that it reads, and a row that it stores.
    """

    def __init__(
        self, cfg: ControlFlowGraph[Block], loop: Loop[Block], counter: Counter, guessing: bool
    ) -> None:
        self.loop, self.counter = loop, counter
        self.hoisted: dict[Node, None] = {}
        self._first_like: dict[Node, Node] = {}
        self.spared: dict[Node, None] = {}
        self.apart: dict[tuple[Node, Node], None] = {}
        self._find_hoisted(cfg, guessing)
        self.strides = Strides(loop, self.is_fixed, counter if guessing else None)
        if self.strides.guesses:
            assume_inner_row(cfg, loop, self.strides, self.is_fixed)
        self.varying = dependents(loop, loop.header.phis())
        self._live = self._live_blocks()
        self.range_checks = self._find_range_checks(cfg, guessing)

    def is_fixed(self, value: Node) -> bool:
        return value in self.hoisted or value.home not in self.loop.blocks

    def representative(self, value: Node) -> Node:
        """Return the first of the fixed values that are known to equal this one."""
        return self._first_like.get(value, value)

    def remaining(self) -> list[Node]:
        """List the nodes that a loop still needs once the tests before it have passed."""
        gone = {*self.hoisted, *self.range_checks, self.counter.test}
        return [node for block in self.loop.blocks for node in block.nodes() if node not in gone]

    def count_guards(self) -> int:
        """Count the checks that a fast copy would still make."""
        return sum(isinstance(n, GuardNode) and n.home in self._live for n in self.remaining())

    def is_in_bounds(self, load: LoadIndexedNode) -> bool:
        """Tell whether the range checks cover a load in every iteration, even one that skips it."""
        return any(
            check.x is load.index
            and isinstance(check.y, ArrayLengthNode)
            and self.representative(check.y.inputs()[0]) is self.representative(load.array)
            for check in self.range_checks.values()
        )

    def _find_hoisted(self, cfg: ControlFlowGraph[Block], guessing: bool) -> None:
        loop, invariants = self.loop, Invariants(self.loop)
        # A read that follows a test of a class may rely on it, so both go or neither does.
        open_ended, numbered = {cfg.immediate_dominator[loop.header]}, dict[object, Node]()
        for block in loop.blocks:
            if cfg.immediate_dominator[block] not in open_ended:
                continue
            for node in block.nodes():
                if not all(map(self.is_fixed, node.inputs())):
                    continue
                leaves = any(after not in loop.blocks for after in block.successors)
                if isinstance(node, GuardNode) or (isinstance(node, IfNode) and leaves):
                    self.hoisted[node] = None
                elif not invariants.follows_inputs(node):
                    if guessing and isinstance(node, LoadIndexedNode):
                        self._hoist_despite_stores(node)
                elif preconditions(node) is not None:
                    self.hoisted[node] = None
                    like = copy_node(node, self.representative)
                    key = like.value_key() if isinstance(like, PureNode) else place_of(like)
                    self._first_like[node] = numbered.setdefault(key, node)
            end = block.terminator
            is_plain = isinstance(end, IfNode) and not tests_class(end.condition)
            if is_plain or isinstance(end, GotoNode) or end in self.hoisted:
                open_ended.add(block)

    def _hoist_despite_stores(self, load: LoadIndexedNode) -> None:
        """Hoist a read of an element, if tests can show that the loop's stores all miss it."""
        place, nodes = place_of(load), (n for block in self.loop.blocks for n in block.nodes())
        assert place is not None
        rivals = [node for node in nodes if not survives(place, [written_by(node)])]
        stores = [node for node in rivals if isinstance(node, StoreIndexedNode)]
        if stores != rivals:
            return
        if self.counter.step == 1 and all(store.index is self.counter.phi for store in stores):
            self.hoisted[load] = self.spared[load.index] = None
        elif isinstance(load.index, ConstantNode):
            self.hoisted[load] = None
            self.apart |= {(load.array, store.array): None for store in stores}

    def _find_range_checks(
        self, cfg: ControlFlowGraph[Block], guessing: bool
    ) -> dict[Node, IntegerBelowNode]:
        """Find the checks that all iterations make alike, and their repetitions in any branch.

        With guessing, a check of the same index against another row counts as a repetition.
        """
        checks = {
            node: node.condition
            for block in self.loop.blocks
            for node in block.body()
            if isinstance(node, GuardNode) and isinstance(node.condition, IntegerBelowNode)
            if node.condition.x in self.strides
            if self.is_fixed(node.condition.y) and node.condition.y.stamp.low >= 0
        }
        keys = {
            guard: (check.x, guessing or self.representative(check.y))
            for guard, check in checks.items()
        }
        blocks = set(self._steady_blocks(cfg))
        steady = {key for guard, key in keys.items() if guard.home in blocks}
        return {guard: check for guard, check in checks.items() if keys[guard] in steady}

    def _live_blocks(self) -> set[Block]:
        """Return the blocks that may run while the guesses hold."""
        live = {self.loop.header}
        for block in filter(live.__contains__, self.loop.blocks):
            holds = self._outcome(block)
            live.update(block.successors if holds is None else [block.successors[not holds]])
        return live

    def _outcome(self, block: Block) -> bool | None:
        end = block.terminator
        return self.strides.decide(end.condition) if isinstance(end, IfNode) else None

    def _steady_blocks(self, cfg: ControlFlowGraph[Block]) -> list[Block]:
        """List the blocks that all iterations run alike. An index elsewhere may well run over."""
        always, steady = set(always_run(cfg, self.loop)), dict[Block, None]()
        for block in filter(self._live.__contains__, self.loop.blocks):
            above = cfg.immediate_dominator[block]
            is_alike = above.terminator not in self.varying or self._outcome(above) is not None
            if block in always or (above in steady and is_alike):
                steady[block] = None
        return list(steady)


def plan_hoisting(
    cfg: ControlFlowGraph[Block], loop: Loop[Block], guessing: bool = False
) -> Hoisting | None:
    """Plan for a loop that only computes, checks and accesses memory, a known number of times."""
    plain = PureNode | PhiNode | GuardNode | GotoNode | IfNode
    nodes = (node for block in loop.blocks for node in block.nodes())
    if not all(isinstance(node, plain) or place_of(node) for node in nodes):
        return None
    counter = next((c for c in find_counters(cfg, loop) if c.phi.kind is INT), None)
    if counter is None or any(each.irreducible for each in cfg.loops):
        return None
    plan = Hoisting(cfg, loop, counter, guessing)
    ends = (node for node in plan.remaining() if isinstance(node, IfNode | GotoNode))
    stays = all(after in loop.blocks for end in ends for after in end.successors)
    needed = counter.limit, *(row for _, row in plan.apart)
    return plan if stays and all(map(plan.is_fixed, needed)) else None


def preconditions(node: Node) -> list[Node] | None:
    """Return loose conditions that make a node harmless anywhere, or None if there are none.

    They are tested in order. The guards in the loop would not do, since some have been proved from
    facts that hold only there.
    """
    match node:
        case LoadIndexedNode(_, array, index):
            return [is_not_null(array), IntegerBelowNode(index, ArrayLengthNode(array))]
        case LoadFieldNode() | HeaderNode():
            return [is_not_null(node.inputs()[0])]
        case DivisionNode(_, divisor):
            return [LogicNegationNode(equals(divisor, 0))]
    return [] if node.speculatable else None


def is_not_null(value: Node) -> Node:
    return LogicNegationNode(IsNullNode(value))


def dependents(loop: Loop[Block], sources: Iterable[Node], but: Container[Node] = ()) -> set[Node]:
    """Return some nodes, with those of a loop that use them, other than by way of `but`."""
    return with_users(sources, lambda user: user not in but and user.home in loop.blocks)


def tests_class(condition: Node) -> bool:
    match condition:
        case LogicNegationNode() | LogicOrNode():
            return any(map(tests_class, condition.inputs()))
        case CompareNode() | IsNullNode():
            return any(isinstance(value, LoadHubNode) for value in condition.inputs())
    return True
