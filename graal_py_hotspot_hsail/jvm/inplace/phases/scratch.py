"""Keeps new objects in the workspace's scratch area, and all references to them inside it too.

The collector knows nothing of that area. So a reference is stored directly only into an object that
lies there, and for any other the JVM makes the store, with its barriers and with real objects.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp, exact_stamp
from graal_py.meta.kinds import LONG, OBJECT, VOID
from graal_py.meta.types import JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.integer import IntegerAddNode, IntegerMulNode, IntegerSubNode
from graal_py.nodes.logic import IntegerBelowNode, IntegerLessThanNode, LogicNegationNode
from graal_py.nodes.memory import AtomicNode, HeapBaseNode, Update
from graal_py.nodes.objects import (
    LoadFieldNode,
    LoadIndexedNode,
    NewArrayNode,
    NewInstanceNode,
    StoreFieldNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import constant
from graal_py.program import Program
from graal_py_hotspot_hsail.compiler.phases.lowering import array_size
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.nodes import (
    Action,
    AddressOfNode,
    RequestNode,
    SpeculationNode,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import add_alternative
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

# An array of up to so many bytes is taken from the workspace's reserve, without a check for room.
# `sizes.Budget` then lets only as many work-items run together as that reserve can serve.
_LARGEST_UNCHECKED = 512


@node
class FittingArrayNode(NewArrayNode):
    """Makes an array where the work-item must not stop, or else hands the item back."""


@node
class PlacedArrayNode(Node):
    """Makes an array in room that has been claimed for it, at an offset in the workspace."""

    type: JavaType
    length: Node
    start: Node

    removable = True

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)


def request_reference_stores(
    program: Program, config: HotSpotVMConfig, heap: LiveConstants, workspace: Workspace
) -> None:
    """Have the JVM make each store of a reference, unless the holder lies in the scratch area."""
    for graph in (unit.graph for unit in program.units()):
        for store in _doubtful_stores(graph, config):
            holder, offset = store.inputs()[0], reference_offset(config, heap, store)
            is_volatile = isinstance(store, StoreFieldNode) and store.field.is_volatile
            action = Action.STORE_VOLATILE if is_volatile else Action.STORE
            distance = IntegerSubNode(AddressOfNode(holder), AddressOfNode(HeapBaseNode()))
            is_real = LogicNegationNode(IntegerBelowNode(distance, workspace.fixed("SIZE")))
            request = RequestNode(action, [holder, offset, store.value], UNRESTRICTED[VOID])
            add_alternative(graph, store, is_real, request)


def reference_offset(config: HotSpotVMConfig, heap: LiveConstants, access: Node) -> Node:
    """Return the place in its holder of the reference that a node loads or stores."""
    if isinstance(access, LoadFieldNode | StoreFieldNode):
        return constant(LONG, heap.field_offset(access.field))
    assert isinstance(access, LoadIndexedNode | StoreIndexedNode)
    scaled = IntegerMulNode(ZeroExtendNode(access.index), constant(LONG, config.size_of(OBJECT)))
    return IntegerAddNode(scaled, constant(LONG, config.elements_offset(OBJECT)))


def _doubtful_stores(
    graph: Graph, config: HotSpotVMConfig
) -> list[StoreFieldNode | StoreIndexedNode]:
    """Return the stores of references, but for those into an object made since the last stop."""
    found: list[StoreFieldNode | StoreIndexedNode] = []
    for block in graph.blocks():
        fresh: set[Node] = set()
        for each in block.nodes():
            match each:
                case NewArrayNode() if is_large(config, each):
                    fresh.clear()
                case NewInstanceNode() | NewArrayNode():
                    fresh.add(each)
                case RequestNode() | InvokeNode():
                    fresh.clear()
                case StoreFieldNode(holder) | StoreIndexedNode(_, holder):
                    if each.value.kind is OBJECT and holder not in fresh:
                        found.append(each)
                        fresh.clear()
    return found


def check_large_arrays(program: Program, config: HotSpotVMConfig, workspace: Workspace) -> None:
    """Give the arrays that may be large an area of their own, and ask the JVM when that is full."""
    for graph in (unit.graph for unit in program.units()):
        for new in graph.nodes(NewArrayNode):
            if is_large(config, new):
                assert new.type.component is not None
                b = Builder.at(graph, new)
                size = b.add(array_size(config, new.type.component.kind, new.length))
                top = workspace.layout["ARRAY_TOP"]
                start = b.add(AtomicNode(Update.ADD, LONG, HeapBaseNode(), top, [size]))
                graph.replace(new, placed := b.add(PlacedArrayNode(new.type, new.length, start)))
                is_full = IntegerLessThanNode(workspace.fixed("SIZE"), IntegerAddNode(start, size))
                if isinstance(new, FittingArrayNode):
                    Builder.at(graph, placed).add(SpeculationNode(LogicNegationNode(is_full)))
                else:
                    request = RequestNode(Action.NEW_ARRAY, [new.length], new.stamp, new.type)
                    add_alternative(graph, placed, is_full, request)


def most_bytes(config: HotSpotVMConfig, new: NewArrayNode) -> int:
    assert new.type.component is not None
    return config.array_size(new.type.component.kind, new.length.stamp.high)


def is_large(config: HotSpotVMConfig, new: NewArrayNode) -> bool:
    return most_bytes(config, new) > _LARGEST_UNCHECKED
