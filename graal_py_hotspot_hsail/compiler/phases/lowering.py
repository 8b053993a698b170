"""Objects and arrays are lowered here to reads and writes of memory in HotSpot's layout."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.meta.exceptions import Reason
from graal_py.meta.heap import ConstantHeap
from graal_py.meta.kinds import INT, LONG, OBJECT, JavaKind
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GuardNode
from graal_py.nodes.convert import ReinterpretNode, ZeroExtendNode
from graal_py.nodes.integer import AndNode, IntegerAddNode, IntegerMulNode
from graal_py.nodes.logic import IntegerLessThanNode, LogicNegationNode
from graal_py.nodes.memory import AddressNode, AtomicNode, HeapBaseNode, ReadNode, Update, WriteNode
from graal_py.nodes.values import constant
from graal_py_hotspot_hsail.compiler.nodes import ReadHeaderNode
from graal_py_hotspot_hsail.memory.config import HeapHeader, HotSpotVMConfig
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap

_LARGE_OBJECT = 4096


def lower_objects(heap: HotSpotHeap, graph: Graph) -> None:
    for node in graph.nodes(Node):
        b = Builder.at(graph, node)
        if isinstance(node, objects.MonitorEnterNode):
            node.home.remove(node)
        elif lowered := lower_access(heap.config, heap, node) or _lower(heap, node, b):
            graph.replace(node, b.add(lowered))


def lower_access(config: HotSpotVMConfig, heap: ConstantHeap, node: Node) -> Node | None:
    """Return the read or write for an access to a field, an element or a length, or else None."""
    match node:
        case objects.LoadIndexedNode(element, array) | objects.StoreIndexedNode(element, array):
            scale = config.size_of(element)
            return lower_element_access(node, array, scale, config.elements_offset(element))
        case objects.LoadFieldNode(holder, field):
            return ReadNode(field.kind, holder, heap.field_offset(field), field.is_volatile)
        case objects.StoreFieldNode(holder, field, value):
            return WriteNode(field.kind, holder, heap.field_offset(field), value, field.is_volatile)
        case objects.ArrayLengthNode(array):
            return ReadHeaderNode(array, config.array_length_offset)
    return None


def array_size(config: HotSpotVMConfig, element: JavaKind, length: Node) -> Node:
    """Return the number of bytes in an array, as a long."""
    data = IntegerMulNode(ZeroExtendNode(length), constant(LONG, config.size_of(element)))
    padding = config.elements_offset(element) + config.object_alignment - 1
    padded = IntegerAddNode(data, constant(LONG, padding))
    return AndNode(padded, constant(LONG, -config.object_alignment))


def _lower(heap: HotSpotHeap, node: Node, b: Builder) -> Node | None:
    config = heap.config
    match node:
        case objects.LoadHubNode(value):
            return ReadHeaderNode(value, config.hub_offset)
        case objects.HubNode(type):
            return constant(INT, heap.hub(type))
        case objects.MirrorNode(hub):
            return object_at(HeapBaseNode(), ZeroExtendNode(hub))
        case objects.NewInstanceNode(type):
            size = b.constant(LONG, heap.layout.instance(type).size)
            return _allocate(config, b, constant(INT, heap.hub(type)), size)
        case objects.NewArrayNode(type, length):
            assert type.component is not None
            size = b.add(array_size(config, type.component.kind, length))
            array = _allocate(config, b, constant(INT, heap.hub(type)), size)
            b.add(WriteNode(INT, array, config.array_length_offset, length))
            return array
        case objects.AllocateNode(hub, size):
            return _allocate(config, b, hub, size)
    return None


def lower_element_access(
    access: objects.LoadIndexedNode | objects.StoreIndexedNode,
    array: Node,
    scale: int,
    base_offset: int,
) -> ReadNode | WriteNode:
    address = AddressNode(array, ZeroExtendNode(access.index), scale)  # It is in bounds.
    if isinstance(access, objects.LoadIndexedNode):
        return ReadNode(access.element, address, base_offset)
    return WriteNode(access.element, address, base_offset, access.value)


def object_at(base: Node, index: Node, scale: int = 1) -> Node:
    return ReinterpretNode(AddressNode(base, index, scale), OBJECT)


def read_top(heap: Node) -> Node:
    """Read how full the heap is. That needs no fences, since it tells nothing of any object."""
    return ReadNode(LONG, heap, HeapHeader.TOP, volatile=True, relaxed=True)


def _allocate(config: HotSpotVMConfig, b: Builder, hub: Node, size: Node) -> Node:
    """Bump the heap's top. Free memory is kept zero, so only the header is written."""
    heap = b.add(HeapBaseNode())
    limit = b.add(ReadNode(LONG, heap, HeapHeader.LIMIT))

    def check_room(start: Node) -> None:
        overflows = IntegerLessThanNode(limit, IntegerAddNode(start, size))
        b.add(GuardNode(LogicNegationNode(overflows), Reason.OUT_OF_MEMORY, []))

    if size.stamp.high > _LARGE_OBJECT or size.stamp.low < 0:
        # A request that cannot be met must not use up what the other work-items need.
        check_room(read_top(heap))
    # A claim needs no fences, since no other work-item has seen the new memory.
    start = b.add(AtomicNode(Update.ADD, LONG, heap, HeapHeader.TOP, [size], relaxed=True))
    check_room(start)
    result = b.add(object_at(heap, start))
    b.add(WriteNode(LONG, result, config.mark_offset, constant(LONG, config.unlocked_mark)))
    b.add(WriteNode(INT, result, config.hub_offset, hub))
    return result
