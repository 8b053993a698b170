"""Defines the nodes for objects and arrays, before a layout is chosen.

Guards before these nodes do Java's checks.
"""

from __future__ import annotations

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import (
    UNRESTRICTED,
    Stamp,
    declared_stamp,
    descriptor_stamp,
    exact_stamp,
    widened_stamp,
)
from graal_py.meta.kinds import BOOLEAN, INT, OBJECT, JavaKind
from graal_py.meta.types import JavaField, JavaType
from graal_py.nodes.groups import GroupArrayNode
from graal_py.nodes.logic import IsNullNode, LogicNegationNode
from graal_py.nodes.memory import Update
from graal_py.nodes.values import ArrayParameterNode, ObjectConstantNode, constant, logic_constant


class HeaderNode(PureNode):
    """Reads what never changes in an object, which must not be null."""

    __slots__ = ()

    @property
    def speculatable(self) -> bool:
        return False


@node
class ArrayLengthNode(HeaderNode):
    array: Node

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 0, INT.max)

    def canonical(self) -> Node:
        if isinstance(self.array, ArrayParameterNode | ObjectConstantNode):
            return constant(INT, self.array.length)
        return self.array.length if isinstance(self.array, NewArrayNode | GroupArrayNode) else self


@node
class LoadHubNode(HeaderNode):
    """Reads the handle of an object's class, as an int."""

    object: Node

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 0, INT.max)

    def canonical(self) -> Node:
        stamp = self.object.stamp
        return HubNode(stamp.type) if stamp.exact and stamp.type else self


@node
class HubNode(PureNode):
    """Stands for a type's hub until lowering, so that an unused one costs no heap."""

    type: JavaType

    def infer_stamp(self) -> Stamp:
        return Stamp(INT, 0, INT.max)


@node
class MirrorNode(PureNode):
    """Gives the `java.lang.Class` that a hub stands for."""

    hub: Node

    def infer_stamp(self) -> Stamp:
        return Stamp(OBJECT, non_null=True)


@node
class InstanceOfNode(PureNode):
    object: Node
    type: JavaType

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[BOOLEAN]

    def canonical(self) -> Node:
        stamp, type = self.object.stamp, self.type
        known = stamp.type or type.meta.lookup("java/lang/Object")
        if known.is_subtype_of(type):
            return LogicNegationNode(IsNullNode(self.object))
        classes = not (known.is_interface or type.is_interface or known.component)
        if stamp.always_null or stamp.exact or (classes and not type.is_subtype_of(known)):
            return logic_constant(False)
        return self


@node
class CanStoreNode(PureNode):
    """Holds if a value may be stored in an array: it is null, or of the component type."""

    array: Node
    value: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[BOOLEAN]

    @property
    def speculatable(self) -> bool:
        return False

    def canonical(self) -> Node:
        array = self.array.stamp
        if array.exact and array.type and array.type.component:
            return CanCastNode(self.value, array.type.component)
        from_same_array = isinstance(self.value, LoadIndexedNode) and self.value.array is self.array
        return logic_constant(True) if self.value.stamp.always_null or from_same_array else self


@node
class CanCastNode(InstanceOfNode):
    """Tests as `instanceof` does, except that null passes."""

    def canonical(self) -> Node:
        match InstanceOfNode(self.object, self.type).canonical():
            case InstanceOfNode():
                return self
            case LogicNegationNode():
                return logic_constant(True)
        return IsNullNode(self.object)


@node
class NewInstanceNode(Node):
    type: JavaType

    removable = True

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)


@node
class NewArrayNode(Node):
    type: JavaType
    length: Node

    removable = True

    def infer_stamp(self) -> Stamp:
        return exact_stamp(self.type)


@node
class NewStackNode(NewArrayNode):
    """Makes an array of the compiler's own, of which no element is read before it is written."""


@node
class AllocateNode(Node):
    """Allocates `size` zeroed bytes with a hub, for an object whose class only run time knows."""

    hub: Node
    size: Node

    def infer_stamp(self) -> Stamp:
        return Stamp(OBJECT, non_null=True)


Allocating = NewInstanceNode | NewArrayNode | AllocateNode


@node
class LoadFieldNode(Node):
    """Reads a field. The object that holds a static field is its class."""

    object: Node
    field: JavaField

    def infer_stamp(self) -> Stamp:
        return descriptor_stamp(self.field.holder.meta, self.field.descriptor)

    @property
    def removable(self) -> bool:  # type: ignore[override]
        return not self.field.is_volatile


@node
class StoreFieldNode(Node):
    object: Node
    field: JavaField
    value: Node


@node
class LoadIndexedNode(Node):
    """Reads an array's element. As in bytecode, `element` is BYTE for booleans too."""

    element: JavaKind
    array: Node
    index: Node

    removable = True

    def infer_stamp(self) -> Stamp:
        type = self.array.stamp.type
        if self.element is OBJECT and type and type.component:
            return declared_stamp(type.component)
        return widened_stamp(self.element)


@node
class StoreIndexedNode(Node):
    element: JavaKind
    array: Node
    index: Node
    value: Node


def copy_element(type: JavaType, source: Node, start: Node, target: Node, index: Node) -> Node:
    """Return a loose copy of one element between two arrays of a type, which has no checks."""
    kind = type.element_kind
    return StoreIndexedNode(kind, target, index, LoadIndexedNode(kind, source, start))


@node
class UpdateIndexedNode(Node):
    """Updates an array's element as an AtomicNode does. A float is updated by its bits."""

    update: Update
    element: JavaKind
    array: Node
    index: Node
    values: list[Node]

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.element]


@node
class MonitorEnterNode(Node):
    """Takes an object's lock. A kernel that keeps one runs serially, so there is no exit."""

    object: Node
