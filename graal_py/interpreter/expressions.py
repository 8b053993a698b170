"""Writes the nodes that neither call nor branch as Python expressions.

A value is an int, as in the graph and the heap, except that a double is a Python float.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from graal_py.graph.node import Node
from graal_py.meta.arithmetic import fused_multiply_add, to_bits, to_float, unsigned
from graal_py.meta.heap import Heap
from graal_py.meta.kinds import DOUBLE, FLOAT, JavaKind
from graal_py.meta.types import JavaType
from graal_py.nodes import logic, memory, objects
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.values import FORMULA_NAMES, ArithmeticNode, ConstantNode


class Expressions:
    """Writes the expressions of one function, with no text from a class file in them.

    Their text has only numbers and names of ours, and all else is in `globals`.
    """

    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._names: dict[Node, str] = {}
        self._global_names: dict[int, str] = {}
        self.globals: dict[str, object] = {
            **FORMULA_NAMES,
            "read": heap.read,
            "write": heap.write,
            "bits": partial(to_bits, DOUBLE),
            "real": partial(to_float, DOUBLE),
        }

    def refer_to(self, thing: object) -> str:
        if id(thing) not in self._global_names:  # `globals` keeps it alive, and so its id.
            name = self._global_names[id(thing)] = f"g{len(self.globals)}"
            self.globals[name] = thing
        return self._global_names[id(thing)]

    def name(self, node: Node) -> str:
        """Return the Python variable or constant that holds a node's value."""
        if node not in self._names:
            if not isinstance(node, ConstantNode):
                self._names[node] = f"v{len(self._names)}"
            elif node.kind is DOUBLE:
                self._names[node] = self.refer_to(to_float(DOUBLE, node.value))
            else:
                self._names[node] = f"({node.value:d})"
        return self._names[node]

    def of(self, node: Node) -> str:
        inputs, heap = [self.name(value) for value in node.inputs()], self._heap
        match node:
            case IntrinsicNode(Intrinsic.FMA) if node.kind is DOUBLE:
                return f"{self.refer_to(fused_multiply_add(DOUBLE))}({', '.join(inputs)})"
            case ArithmeticNode() if node.formula and node.inputs()[0].kind is not FLOAT:
                return node.expression(*inputs)
            case ArithmeticNode():
                return self._call(node.compute, node)
            case logic.ConditionalNode():
                return "{1} if {0} else {2}".format(*inputs)
            case memory.AddressNode(scale=scale):
                return f"{inputs[0]} + {inputs[1]} * {scale:d}"
            case objects.LoadIndexedNode(kind) | objects.StoreIndexedNode(kind):
                first = heap.element_offset(kind, 0)
                scale = heap.element_offset(kind, 1) - first
                place = f"{inputs[0]} + {first} + {inputs[1]} * {scale}"
                return self._access(kind, place, *inputs[2:])
            case objects.LoadFieldNode(_, field) | objects.StoreFieldNode(_, field):
                place = f"{inputs[0]} + {heap.field_offset(field)}"
                return self._access(field.kind, place, *inputs[1:])
            case memory.ReadNode(kind, _, offset) | memory.WriteNode(kind, _, offset):
                return self._access(kind, f"{inputs[0]} + {offset:d}", *inputs[1:])
        return self._call(_meaning(node, heap), node)

    def _call(self, function: Callable[..., int], node: Node) -> str:
        """Write the call of a function that takes and gives a double as its bits."""
        inputs = (_convert("bits", value.kind, self.name(value)) for value in node.inputs())
        return _convert("real", node.kind, f"{self.refer_to(function)}({', '.join(inputs)})")

    def _access(self, kind: JavaKind, place: str, value: str | None = None) -> str:
        if value is None:
            return _convert("real", kind, f"read({self.refer_to(kind)}, {place})")
        return f"write({self.refer_to(kind)}, {place}, {_convert('bits', kind, value)})"


def _convert(function: str, kind: JavaKind, value: str) -> str:
    return f"{function}({value})" if kind is DOUBLE else value


def _meaning(node: Node, heap: Heap) -> Callable[..., int]:
    """Return what a node does, as a function of its inputs. It gives 0 if the node has no value."""

    def is_a(type: JavaType, handle: int) -> bool:
        return heap.type_of(handle).is_subtype_of(type)

    def can_store(array: int, value: int) -> int:
        component = heap.type_of(array).component
        return not value or (component is not None and is_a(component, value))

    match node:
        case objects.ArrayLengthNode():
            return heap.length_of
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
            return lambda value: not value or is_a(type, value)
        case objects.InstanceOfNode(type=type):
            return lambda value: value and is_a(type, value)
        case objects.CanStoreNode():
            return can_store
        case memory.AtomicNode():
            return partial(_update, heap, node)
    assert isinstance(node, memory.HeapBaseNode | memory.MembarNode | objects.MonitorEnterNode)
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
