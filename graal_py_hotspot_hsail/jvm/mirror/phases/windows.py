"""Sends accesses to native buffers and segments through the windows that `Windows` opens.

Such memory is copied when a launch first misses it, and no other thread is held off meanwhile. So a
kernel that could learn of a later write gets no windows, and stops at those accesses.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, node
from graal_py.meta.kinds import INT, LONG, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.integer import AndNode, IntegerAddNode, UnsignedRightShiftNode
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerBelowNode,
    IsNullNode,
    LogicNegationNode,
    LogicOrNode,
)
from graal_py.nodes.memory import AccessNode, AddressNode, base_of
from graal_py.nodes.values import constant, logic_constant
from graal_py.program import Program
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror.phases import translation
from graal_py_hotspot_hsail.jvm.mirror.phases.synchronization import may_acquire
from graal_py_hotspot_hsail.jvm.shortcuts import ACCESS

_SECTION_SHIFT, _COUNT, _DIRECTORY_LENGTH, _BIAS = 25, 64, 4096, 1 << 62  # As in Windows.


@node
class HasWindowNode(SpeculationNode):
    """Stops unless an address needs no window or has one. That address is its argument."""


def look_through_windows(program: Program, workspace: Workspace) -> None:
    for graph in (unit.graph for unit in program.units()) if not may_acquire(program) else ():
        for access in graph.nodes(AccessNode):
            if access.position and access.position.method.holder.name == ACCESS:
                b = Builder.at(graph, access)
                alias = translation.AliasNode(_find_alias(b, workspace, access))
                graph.replace(access, b.add(access.moved(alias, 0)))


def _find_alias(b: Builder, workspace: Workspace, access: AccessNode) -> Node:
    """Return the address under which the table has what an access touches."""
    base = base_of(access.address)
    is_native = b.add(IsNullNode(base) if base.kind is OBJECT else logic_constant(True))
    address = b.add(translation.address_of(access.address, access.offset))
    section = UnsignedRightShiftNode(address, constant(INT, _SECTION_SHIFT))
    place = AndNode(section, constant(LONG, _DIRECTORY_LENGTH - 1))
    distance = translation.EntryNode(AddressNode(workspace.fixed("DIRECTORY"), place, LONG.size))
    offset = b.add(IntegerAddNode(IntegerAddNode(address, distance), constant(LONG, _BIAS)))
    has_window = IntegerBelowNode(offset, constant(LONG, _COUNT << _SECTION_SHIFT))
    b.add(HasWindowNode(LogicOrNode(LogicNegationNode(is_native), has_window), arguments=[address]))
    return ConditionalNode(is_native, IntegerAddNode(workspace.fixed("WINDOWS"), offset), address)


def lower_strays(workspace: Workspace, graph: Graph) -> None:
    """Make a work-item that lacks a window say for which address."""
    translation.lower_with_note(graph, HasWindowNode, lambda at: workspace.write("STRAY", at))
