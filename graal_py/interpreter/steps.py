"""Turns the nodes that neither call nor branch into closures over a list of values."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from graal_py.graph.node import Node
from graal_py.meta.arithmetic import unsigned
from graal_py.meta.heap import Heap
from graal_py.meta.kinds import JavaKind
from graal_py.meta.types import JavaType
from graal_py.nodes import memory, objects
from graal_py.nodes.logic import ConditionalNode
from graal_py.nodes.values import ArithmeticNode, BinaryNode, UnaryNode

Step = Callable[[list[int]], None]


def make_step(node: Node, slots: dict[Node, int], heap: Heap) -> Step:
    run, out, inputs = _meaning(node, heap), slots[node], [slots[i] for i in node.inputs()]
    if len(inputs) == 2:
        x, y = inputs

        def step(values: list[int]) -> None:
            values[out] = run(values[x], values[y])

    else:

        def step(values: list[int]) -> None:
            values[out] = run(*[values[index] for index in inputs])

    return step


def _meaning(node: Node, heap: Heap) -> Callable[..., int]:
    """A function of the node's inputs. Those without a value return 0."""

    def write(kind: JavaKind, offset: int, value: int) -> int:
        heap.write(kind, offset, value)
        return 0

    def is_a(type: JavaType, handle: int) -> bool:
        return heap.type_of(handle).is_subtype_of(type)

    def can_store(array: int, value: int) -> int:
        component = heap.type_of(array).component
        return int(not value or (component is not None and is_a(component, value)))

    element = heap.element_offset
    match node:
        case UnaryNode() | BinaryNode():
            return node.compute
        case ArithmeticNode():
            return node.evaluate
        case ConditionalNode():
            return lambda condition, if_true, if_false: if_true if condition else if_false
        case objects.ArrayLengthNode():
            return heap.length_of
        case objects.LoadIndexedNode(kind):
            return lambda array, index: heap.read(kind, array + element(kind, index))
        case objects.StoreIndexedNode(kind):
            return lambda array, index, value: write(kind, array + element(kind, index), value)
        case objects.LoadFieldNode(field=field):
            offset = heap.field_offset(field)
            return lambda holder: heap.read(field.kind, holder + offset)
        case objects.StoreFieldNode(field=field):
            offset = heap.field_offset(field)
            return lambda holder, value: write(field.kind, holder + offset, value)
        case objects.NewInstanceNode(type):
            return partial(heap.new_instance, type)
        case objects.NewArrayNode(type):
            return partial(heap.new_array, type)
        case objects.AllocateNode():
            return heap.allocate
        case objects.LoadHubNode():
            return heap.hub_of
        case objects.HubNode(type):
            return partial(heap.hub, type)
        case objects.MirrorNode():
            return lambda hub: hub
        case objects.CanCastNode(type=type):
            return lambda value: int(not value or is_a(type, value))
        case objects.InstanceOfNode(type=type):
            return lambda value: int(bool(value) and is_a(type, value))
        case objects.CanStoreNode():
            return can_store
        case memory.AddressNode(scale=scale):
            return lambda base, index: base + index * scale
        case memory.ReadNode(kind, offset=offset):
            return lambda address: heap.read(kind, address + offset)
        case memory.WriteNode(kind, offset=offset):
            return lambda address, value: write(kind, address + offset, value)
        case memory.AtomicNode():
            return partial(_update, heap, node)
    assert isinstance(node, memory.HeapBaseNode | memory.MembarNode | objects.MonitorEnterNode), (
        node
    )
    return lambda *inputs: 0


def _update(heap: Heap, node: memory.AtomicNode, address: int, *values: int) -> int:
    kind = node.element
    old, new = heap.read(kind, address + node.offset), values[-1]
    match node.update:
        case memory.Update.ADD:
            new = kind.wrap(old + new)
        case memory.Update.UNSIGNED_MAX:
            new = max(old, new, key=partial(unsigned, kind))
        case memory.Update.COMPARE_AND_EXCHANGE if old != values[0]:
            new = old
    heap.write(kind, address + node.offset, new)
    return old
