"""Sends each access to the card's copy of its chunk, through the table that the pager keeps.

References keep the JVM's own addresses. A work-item that lacks a chunk, or the right to write it,
notes that miss and stops, and the host supplies the chunk for the next round.
"""

from __future__ import annotations

from collections.abc import Callable

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.loops.hoisting import is_not_null
from graal_py.meta.kinds import BYTE, INT, LONG, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import IntegerConvertNode, ReinterpretNode
from graal_py.nodes.groups import GroupAddressNode
from graal_py.nodes.integer import (
    AndNode,
    IntegerAddNode,
    IntegerSubNode,
    UnsignedRightShiftNode,
)
from graal_py.nodes.logic import IntegerBelowNode, IntegerLessThanNode, LogicNegationNode, equals
from graal_py.nodes.memory import (
    AccessNode,
    AddressNode,
    AtomicNode,
    HeapBaseNode,
    PrivateAddressNode,
    ReadNode,
    WriteNode,
    base_of,
)
from graal_py.nodes.objects import HeaderNode
from graal_py.nodes.values import constant, logic_constant
from graal_py_hotspot_hsail.compiler.nodes import ReadHeaderNode
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.stops import branch_to_one_exit
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_CHUNK_SHIFT, _READABLE = 16, 1  # As in Pager.


@node
class EntryNode(HeaderNode):
    """Reads an entry of the table, which stays as it is while a kernel runs."""

    address: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[LONG]


@node
class HitNode(SpeculationNode):
    """Stops unless a chunk may be used. Its argument is the address of the byte to set if so."""


@node
class AliasNode(PureNode):
    """Marks an address that the table is known to cover."""

    address: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[LONG]


def is_on_card(address: Node) -> bool:
    return isinstance(base_of(address), HeapBaseNode | PrivateAddressNode | GroupAddressNode)


def address_of(address: Node, offset: int) -> Node:
    address = address.address if isinstance(address, AliasNode) else address
    start = ReinterpretNode(address, LONG) if address.kind is OBJECT else address
    return IntegerAddNode(start, constant(LONG, offset))


def _lies_in(workspace: Workspace, address: Node, start: str, size: str) -> Node:
    return IntegerBelowNode(IntegerSubNode(address, workspace.fixed(start)), workspace.fixed(size))


def is_in_scratch(workspace: Workspace, address: Node) -> Node:
    return _lies_in(workspace, address, "SCRATCH", "SCRATCH_SIZE")


def check_raw_accesses(config: HotSpotVMConfig, workspace: Workspace, graph: Graph) -> None:
    """Stop before an access by Unsafe that is outside the heap, or that a card could not align."""
    for access in graph.nodes(AccessNode):
        if not is_on_card(access.address):
            b, base = Builder.at(graph, access), base_of(access.address)
            address = b.add(address_of(access.address, access.offset))
            if not isinstance(base, AliasNode):
                has_holder = is_not_null(base) if base.kind is OBJECT else logic_constant(False)
                b.add(SpeculationNode(has_holder))
                b.add(SpeculationNode(_lies_in(workspace, address, "ORIGIN", "SPAN")))
            low_bits = AndNode(address, constant(LONG, config.size_of(access.element) - 1))
            b.add(SpeculationNode(equals(low_bits, 0)))


def check_room(workspace: Workspace, graph: Graph) -> None:
    """Stop after each claim that runs over the end of the scratch area."""
    for claim in graph.nodes(AtomicNode):
        if isinstance(claim.address, HeapBaseNode) and claim.offset == workspace.layout["TOP"]:
            assert claim.next is not None
            is_over = IntegerLessThanNode(
                workspace.fixed("LIMIT"), IntegerAddNode(claim, *claim.values)
            )
            Builder.at(graph, claim.next).add(SpeculationNode(LogicNegationNode(is_over)))


def translate_addresses(workspace: Workspace, graph: Graph) -> None:
    """Look each address up. A reference is stored only in scratch, where no barrier is needed."""
    for access in graph.nodes(Node):
        if isinstance(access, ReadHeaderNode):
            b = Builder.at(graph, access)
            address = _translate(b, workspace, address_of(access.object, access.offset), False)
            graph.replace(access, b.add(type(access)(address, 0)))
        elif isinstance(access, AccessNode) and not is_on_card(access.address):
            b, writes = Builder.at(graph, access), not isinstance(access, ReadNode)
            address = b.add(address_of(access.address, access.offset))
            if writes and access.element is OBJECT:
                b.add(SpeculationNode(is_in_scratch(workspace, address)))
            moved = access.moved(_translate(b, workspace, address, writes), 0)
            graph.replace(access, b.add(moved))


def _translate(b: Builder, workspace: Workspace, address: Node, writes: bool) -> Node:
    address = b.add(address)
    chunk = b.add(UnsignedRightShiftNode(address, constant(INT, _CHUNK_SHIFT)))
    entry = b.add(EntryNode(AddressNode(workspace.fixed("TABLE"), chunk, LONG.size)))
    right = workspace.fixed("WRITER", INT) if writes else constant(INT, _READABLE)
    lacks_right = equals(AndNode(IntegerConvertNode(entry, INT), right), 0)
    miss = IntegerAddNode(IntegerAddNode(chunk, chunk), constant(LONG, int(writes)))
    b.add(HitNode(LogicNegationNode(lacks_right), arguments=[miss]))
    return b.add(IntegerAddNode(address, AndNode(entry, constant(LONG, -1 << _CHUNK_SHIFT))))


def lower_misses(workspace: Workspace, graph: Graph) -> None:
    """Make a work-item that lacks a chunk note that miss."""

    def note(miss: Node) -> Node:
        return WriteNode(BYTE, AddressNode(workspace.fixed("MISSES"), miss, 1), 0, constant(INT, 1))

    lower_with_note(graph, HitNode, note)


def lower_with_note(
    graph: Graph, type: type[SpeculationNode], note: Callable[[Node], Node]
) -> None:
    """Lower the speculations of a type, so that one which fails notes its argument."""
    if tests := list(graph.nodes(type)):
        exit = branch_to_one_exit(graph, tests)
        Builder.at(graph, exit.terminator).add(note(*exit.phis()))
