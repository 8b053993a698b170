"""Makes calls into the JDK at compile time, where all their arguments are constants."""

from __future__ import annotations

from graal_py.graph.node import Node
from graal_py.java.frame import Frame
from graal_py.java.objects import heap_value
from graal_py.meta.kinds import OBJECT, VOID, kind_of
from graal_py.meta.types import JavaMethod
from graal_py.nodes.objects import NewInstanceNode, StoreFieldNode
from graal_py.nodes.values import ConstantNode, ObjectConstantNode

_STRING = "java/lang/String"
_PATTERN = "java/util/regex/Pattern"

# The objects that these constructors hang from their fields never change and are never handed out,
# so all instances can share them.
_SHARING_PARTS = (_PATTERN, "java/math/BigInteger")

# The methods whose first String parameter is a regular expression.
_TAKING_PATTERNS = {
    _STRING: ("matches", "replaceAll", "replaceFirst", "split", "splitWithDelimiters"),
    _PATTERN: ("compile", "matches"),
}


def evaluate(frame: Frame, method: JavaMethod, arguments: list[Node]) -> Node | None:
    """Return the call's result, or the object that it constructs. None if it must be compiled.

    A call that would throw is compiled, so that it throws when and where a JVM would.
    """
    holder, result = method.holder, kind_of(method.result)
    if holder.name == _STRING and result not in (OBJECT, VOID):
        value = _interpret(frame, method, arguments)
        return None if value is None else frame.b.add(heap_value(frame.context.heap, result, value))
    if holder.name in _SHARING_PARTS and method.name == "<init>":
        new, *rest = arguments
        is_fresh = isinstance(new, NewInstanceNode) and new.type is holder
        if is_fresh and (model := _interpret(frame, method, rest)):
            _copy_fields(frame, model, new)
            return new
    return None


def has_constant_pattern(method: JavaMethod, arguments: list[Node]) -> bool:
    """Tell whether a call passes a constant regular expression, which decides all that it does."""
    if method.name not in _TAKING_PATTERNS.get(method.holder.name, ()):
        return False
    first = int(not method.is_static)
    return len(arguments) > first and isinstance(arguments[first], ObjectConstantNode)


def _interpret(frame: Frame, method: JavaMethod, arguments: list[Node]) -> int | None:
    """Run a method if each argument is a constant that cannot change, and one is a String."""
    values, has_text = [], False
    for argument in arguments:
        if not isinstance(argument, ConstantNode):
            return None
        if isinstance(argument, ObjectConstantNode):
            if argument.type.name != _STRING:
                return None
            has_text = True
        values.append(argument.value)
    if has_text and (compilation := frame.context.compilation):
        return compilation.initializer.evaluate(method, tuple(values), compilation.may_evaluate)
    return None


def _copy_fields(frame: Frame, model: int, new: Node) -> None:
    heap = frame.context.heap
    for field in heap.type_of(model).instance_fields:
        if value := heap.read(field.kind, model + heap.field_offset(field)):
            frame.b.add(
                StoreFieldNode(new, field, heap_value(frame.context.heap, field.kind, value))
            )
