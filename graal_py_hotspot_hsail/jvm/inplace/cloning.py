"""Lets a kernel clone an object or copy an array by itself, if its class is the expected one.

An array's stamp often lacks its type, since a cast does not change a stamp and a loop's phis have
none until the loop is parsed. The type is then guessed, and the kernel tests the guess.
"""

from __future__ import annotations

from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import INT, OBJECT
from graal_py.meta.types import JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.logic import IntegerEqualsNode, as_int
from graal_py.nodes.objects import (
    ArrayLengthNode,
    CanCastNode,
    HubNode,
    LoadFieldNode,
    LoadHubNode,
    NewArrayNode,
    NewInstanceNode,
    StoreFieldNode,
    copy_element,
)
from graal_py.nodes.values import constant
from graal_py.replacements.registry import Plugin
from graal_py_hotspot_hsail.jvm.inplace.classes import NATIVES


def _likely_array_type(array: Node) -> JavaType | None:
    sources = [array]
    for value in sources:
        casts = (user.type for user in value.usages if isinstance(user, CanCastNode))
        for type in (value.stamp.type, *casts):
            if type and type.component:
                return type
        if isinstance(value, PhiNode):
            sources += [each for each in dict.fromkeys(value.inputs()) if each not in sources]
    return None


def _array_hub(b: Builder, array: Node) -> Node:
    type = _likely_array_type(array)
    return HubNode(type) if type else constant(INT, 0)


def _primitive_array_hub(b: Builder, *arrays: Node) -> Node:
    types = filter(None, map(_likely_array_type, arrays))
    return next((HubNode(t) for t in types if t.element_kind is not OBJECT), constant(INT, 0))


def _has_hub(b: Builder, value: Node, hub: Node) -> Node:
    """Test a value's class. It must not be null unless the class is a leaf, and may then pass."""
    if not isinstance(hub, HubNode):
        return constant(INT, 0)
    if hub.type.is_leaf:
        return as_int(CanCastNode(value, hub.type))
    return as_int(IntegerEqualsNode(LoadHubNode(value), hub))


def _new_array(b: Builder, hub: Node, length: Node) -> Node:
    assert isinstance(hub, HubNode)
    return NewArrayNode(hub.type, length)


def _copy_element(
    b: Builder, hub: Node, source: Node, start: Node, target: Node, index: Node
) -> Node:
    assert isinstance(hub, HubNode)
    return copy_element(hub.type, source, start, target, index)


def _is_plain_as_declared(b: Builder, value: Node) -> Node:
    type = value.stamp.type
    return _has_hub(b, value, HubNode(type)) if type and _is_plain(type) else constant(INT, 0)


def _is_plain(type: JavaType) -> bool:
    """Tell whether a class can be cloned, and the JVM need not hear of the clone."""
    classes = [each for each in type.supertypes if each.superclass and not each.is_interface]
    return (
        type.is_concrete
        and not type.component
        and type.is_subtype_of(type.meta.lookup("java/lang/Cloneable"))
        and not any(each.is_system or ("finalize", "()V") in each.methods for each in classes)
    )


def _copy_fields(b: Builder, original: Node) -> Node:
    assert original.stamp.type is not None
    copy = b.add(NewInstanceNode(original.stamp.type))
    for field in original.stamp.type.instance_fields:
        b.add(StoreFieldNode(copy, field, LoadFieldNode(original, field)))
    return copy


CLONING: dict[str, Plugin] = {
    f"{NATIVES}.length": lambda b, array: ArrayLengthNode(array),
    f"{NATIVES}.arrayHub": _array_hub,
    f"{NATIVES}.primitiveArrayHub": _primitive_array_hub,
    f"{NATIVES}.hasHub": _has_hub,
    f"{NATIVES}.newArray": _new_array,
    f"{NATIVES}.copyElement": _copy_element,
    f"{NATIVES}.isPlainAsDeclared": _is_plain_as_declared,
    f"{NATIVES}.copyFields": _copy_fields,
}
