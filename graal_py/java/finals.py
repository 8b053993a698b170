"""Remembers what the final fields of new objects hold, so that the parser can see through them.

Escape analysis finds the same, but too late to bind a call on such a value, and not at all for an
object that may be a constant instead, as an empty Optional or a cached box is.
"""

from __future__ import annotations

from collections.abc import Callable

from graal_py.graph.node import Node, PhiNode
from graal_py.java.streams import is_stream_part
from graal_py.meta.kinds import BOXES
from graal_py.meta.types import JavaField, JavaMethod, JavaType
from graal_py.nodes.objects import NewInstanceNode

_BOXING = {(name, "valueOf", f"({kind.letter})L{name};") for kind, name in BOXES.items()}


class KnownFinals:
    """Holds the values of the final fields of some objects in one graph."""

    def __init__(self) -> None:
        self._values: dict[tuple[Node, JavaField], Node] = {}

    def note_store(self, holder: Node, field: JavaField, value: Node) -> None:
        if field.is_final and isinstance(holder, NewInstanceNode) and _is_set_once(field.holder):
            self._values[holder, field] = value

    def note_result(self, method: JavaMethod, arguments: list[Node], result: Node) -> None:
        """Take note of what a call has returned, in case that is a box."""
        is_boxing = (method.holder.name, method.name, method.descriptor) in _BOXING
        if (
            is_boxing and method.parameters[0] in "IJFD"
        ):  # A narrower argument need not be in range.
            field = method.holder.find_field("value")
            assert field is not None
            self._values[result, field] = arguments[0]

    def value_of(
        self, holder: Node, field: JavaField, fold: Callable[[Node], Node | None]
    ) -> Node | None:
        """Return a field's value if it is known. `fold` gives it for a constant object."""
        if known := self._values.get((holder, field)):
            return known
        # While a loop is parsed its phis lack inputs, and so are not yet known not to be null.
        if not (
            isinstance(holder, PhiNode) and holder.stamp.non_null and _is_optional(field.holder)
        ):
            return fold(holder)
        values = {b: self.value_of(each, field, fold) for b, each in holder.values.items()}
        if not all(values.values()):
            return None
        phi = self._values[holder, field] = holder.home.add_phi(PhiNode(field.kind.stack_kind))
        for source, value in values.items():
            assert value is not None
            phi.set_value(source, value)
        phi.stamp = phi.infer_stamp()
        return phi


def _is_optional(type: JavaType) -> bool:
    return type.name.startswith("java/util/Optional")


def _is_set_once(type: JavaType) -> bool:
    """Tell whether a class sets its final fields on every path, before anything can load them."""
    return is_stream_part(type) or _is_optional(type) or (type.hidden and "$$Lambda" in type.name)
