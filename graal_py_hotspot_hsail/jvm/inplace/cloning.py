"""Lets a kernel clone an object by itself, if its class is the one that it was declared with."""

from __future__ import annotations

from graal_py.graph.node import Node
from graal_py.meta.kinds import INT
from graal_py.meta.types import JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.logic import IntegerEqualsNode, as_int
from graal_py.nodes.objects import (
    HubNode,
    LoadFieldNode,
    LoadHubNode,
    NewInstanceNode,
    StoreFieldNode,
)
from graal_py.nodes.values import constant
from graal_py.replacements.registry import Plugin
from graal_py_hotspot_hsail.jvm.inplace.classes import NATIVES


def _is_as_declared(value: Node, may_be: bool) -> Node:
    if not (may_be and (type := value.stamp.type)) or type.is_leaf:
        return constant(INT, may_be)
    return as_int(IntegerEqualsNode(LoadHubNode(value), HubNode(type)))


def _is_array_as_declared(b: Builder, value: Node) -> Node:
    return _is_as_declared(value, bool(value.stamp.type and value.stamp.type.component))


def _is_plain_as_declared(b: Builder, value: Node) -> Node:
    return _is_as_declared(value, bool(value.stamp.type and _is_plain(value.stamp.type)))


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
    f"{NATIVES}.isArrayAsDeclared": _is_array_as_declared,
    f"{NATIVES}.isPlainAsDeclared": _is_plain_as_declared,
    f"{NATIVES}.copyFields": _copy_fields,
}
