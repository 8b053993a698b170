"""A method's graph is basic blocks of nodes in SSA form. The edits here keep it consistent."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from types import UnionType
from typing import NamedTuple, TypeVar

from graal_py.graph.cfg import ControlFlowGraph, reverse_postorder
from graal_py.graph.node import ControlNode, Node, PhiNode, PureNode
from graal_py.meta.kinds import VOID, JavaKind
from graal_py.meta.types import JavaMethod, SourcePosition

N = TypeVar("N", bound=Node)


class Block:
    """A basic block holds phis, other nodes in the order of their effects, and one ControlNode."""

    __slots__ = ("first", "is_cold", "last", "predecessors")

    def __init__(self, is_cold: bool = False) -> None:
        self.is_cold = is_cold  # It only leaves by failing, so its code goes last.
        self.first: Node | None = None
        self.last: Node | None = None
        self.predecessors: dict[Block, None] = {}

    def nodes(self) -> list[Node]:
        """Return a snapshot of the nodes, so the block may be edited while it is walked."""
        found = []
        current = self.first
        while current:
            found.append(current)
            current = current.next
        return found

    def phis(self) -> list[PhiNode]:
        found = []
        current = self.first
        while isinstance(current, PhiNode):
            found.append(current)
            current = current.next
        return found

    def body(self) -> list[Node]:
        """Return the nodes between the phis and the terminator."""
        return [node for node in self.nodes()[:-1] if not isinstance(node, PhiNode)]

    @property
    def terminator(self) -> ControlNode:
        assert isinstance(self.last, ControlNode)
        return self.last

    @property
    def successors(self) -> list[Block]:
        return self.last.successors if isinstance(self.last, ControlNode) else []

    def insert(self, node: N, before: Node | None = None) -> N:
        """Take in a loose node whose inputs are all in blocks; at the end by default."""
        self._link(node, before)
        for value in node.inputs():
            value.add_usage(node)
        if isinstance(node, ControlNode):
            for successor in node.successors:
                successor.predecessors[self] = None
        return node

    def add_phi(self, phi: PhiNode) -> PhiNode:
        return self.insert(phi, self.first)

    def move_here(self, node: Node, before: Node | None) -> None:
        node.home._unlink(node)
        self._link(node, before)

    def remove(self, node: Node) -> None:
        for value in node.inputs():
            value.remove_usage(node)
        self._unlink(node)

    def set_terminator(self, terminator: ControlNode) -> None:
        """Replace the terminator. The phis of new successors are the caller's to fill."""
        old = self.terminator
        terminator.position = terminator.position or old.position
        self.remove(old)
        self.insert(terminator)
        for successor in set(old.successors) - set(terminator.successors):
            successor.forget_predecessor(self)

    def forget_predecessor(self, source: Block) -> None:
        del self.predecessors[source]
        for phi in self.phis():
            phi.drop_value(source)

    def redirect(self, old: Block, new: Block) -> None:
        """Send the edges to `old` to `new`, whose phis are the caller's to fill."""
        self.terminator.map_successors(lambda block: new if block is old else block)
        old.forget_predecessor(self)
        new.predecessors[self] = None

    def take_tail(self, first: Node) -> None:
        """Append another block's nodes from `first` on, and with them its outgoing edges."""
        source = first.home
        current: Node | None = first
        while current:
            following = current.next
            self.move_here(current, None)
            current = following
        for successor in dict.fromkeys(self.successors):
            del successor.predecessors[source]
            successor.predecessors[self] = None
            for phi in successor.phis():
                phi.values[self] = phi.values.pop(source)

    def _link(self, node: Node, before: Node | None) -> None:
        after = before.previous if before else self.last
        node.block, node.previous, node.next = self, after, before
        if after:
            after.next = node
        else:
            self.first = node
        if before:
            before.previous = node
        else:
            self.last = node

    def _unlink(self, node: Node) -> None:
        if node.previous:
            node.previous.next = node.next
        else:
            self.first = node.next
        if node.next:
            node.next.previous = node.previous
        else:
            self.last = node.previous
        node.block = node.previous = node.next = None


class Parameter(NamedTuple):
    name: str
    kind: JavaKind


class InliningDecision(NamedTuple):
    position: SourcePosition
    callee: JavaMethod
    inlined: bool
    reason: str


class Graph:
    """A graph is a method's code in SSA form.

    Its entry block has no predecessors, and holds all constants.
    """

    def __init__(self, name: str = "graph", result: JavaKind = VOID) -> None:
        self.name = name
        self.result = result
        self.parameters: dict[int, Parameter] = {}  # In calling order, by ParameterNode's index.
        self.added: dict[Hashable, int] = {}  # The indices of those that phases have added.
        self.is_kernel = False
        self.grid_size: int | None = None  # Of a kernel that is compiled for one size of launch.
        self.group_size: tuple[int, ...] | None = None  # Likewise, in all three dimensions.
        self.row_lengths: tuple[int, ...] = ()  # By which a kernel divides its id, in code order.
        self.fast_loops: set[Block] = set()  # The headers of those that versioning has added.
        self.method: JavaMethod | None = None  # What it was parsed from.
        self.inlining_log: list[InliningDecision] = []
        self.entry = Block()
        self._constants: dict[tuple[object, ...], Node] = {}

    def blocks(self) -> list[Block]:
        """Return the reachable blocks, each after its dominators."""
        return reverse_postorder(self.entry)

    def cfg(self) -> ControlFlowGraph[Block]:
        return ControlFlowGraph(self.entry)

    def nodes(self, of_class: type[N]) -> Iterator[N]:
        """Yield the nodes of a class, each after its dominators, but none that has been removed."""
        found = [n for block in self.blocks() for n in block.nodes() if isinstance(n, of_class)]
        return (node for node in found if node.block)

    def has(self, classes: type[Node] | UnionType) -> bool:
        """Tell whether any node is of one of these classes."""
        return any(isinstance(node, classes) for block in self.blocks() for node in block.nodes())

    def add_parameter(self, meaning: Hashable, parameter: Parameter) -> int:
        """Append a parameter that Java does not declare, and return its index."""
        index = self.added[meaning] = len(self.parameters)
        self.parameters[index] = parameter
        return index

    def add_constant(self, constant: PureNode) -> Node:
        key = constant.value_key()
        if (known := self._constants.get(key)) is None or known.block is None:
            known = self._constants[key] = self.entry.insert(constant, self.entry.first)
        return known

    def replace(self, old: Node, new: Node) -> None:
        """Make the users of `old` use `new`, and remove `old`."""
        for user in list(old.usages):
            user.replace_input(old, new)
        old.home.remove(old)

    def remove_unreachable(self) -> None:
        """Cut loose the blocks that lost their last way in."""
        reachable = dict.fromkeys(self.blocks())
        dead = [p for block in reachable for p in block.predecessors if p not in reachable]
        dead += [
            user.block
            for block in reachable
            for node in block.nodes()
            for user in node.usages
            if user.block and user.block not in reachable
        ]
        for block in dead:
            for successor in dict.fromkeys(block.successors):
                if successor in reachable:
                    successor.forget_predecessor(block)
            for node in block.nodes():
                block.remove(node)
