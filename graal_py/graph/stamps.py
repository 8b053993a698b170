"""Stamps say what is known about a value."""

from __future__ import annotations

from typing import NamedTuple

from graal_py.meta.access import MetaAccess, MissingClassError
from graal_py.meta.kinds import OBJECT, JavaKind, kind_of
from graal_py.meta.types import JavaType


class Stamp(NamedTuple):
    """A stamp gives an integer's range, or an object's type and nullness."""

    kind: JavaKind
    low: int = 0
    high: int = 0
    type: JavaType | None = None
    exact: bool = False
    non_null: bool = False
    always_null: bool = False

    def meet(self, other: Stamp) -> Stamp:
        """Return what holds for a value that has either stamp."""
        if self.kind is not OBJECT:
            return Stamp(self.kind, min(self.low, other.low), max(self.high, other.high))
        if self.always_null or other.always_null:
            return (other if self.always_null else self)._replace(non_null=False)
        common = None
        if self.type and other.type:
            common = next(filter(other.type.is_subtype_of, self.type.superclasses()), None)
        exact = self.exact and other.exact and self.type is other.type
        return Stamp(OBJECT, type=common, exact=exact, non_null=self.non_null and other.non_null)

    def excludes(self, value: int) -> bool:
        return not self.low <= value <= self.high


UNRESTRICTED = {kind: Stamp(kind, kind.min, kind.max) for kind in JavaKind}
ALWAYS_NULL = Stamp(OBJECT, always_null=True)


def integer_stamp(kind: JavaKind, low: int, high: int) -> Stamp:
    """Return the stamp of a range, or an unrestricted one if the range overflows the kind."""
    return Stamp(kind, low, high) if kind.min <= low <= high <= kind.max else UNRESTRICTED[kind]


def widened_stamp(kind: JavaKind) -> Stamp:
    """Return the stamp of a value that is loaded from memory."""
    return Stamp(kind.stack_kind, kind.min, kind.max)


def exact_stamp(type: JavaType) -> Stamp:
    return Stamp(OBJECT, type=type, exact=True, non_null=True)


def declared_stamp(type: JavaType) -> Stamp:
    if type.kind is not OBJECT:
        return widened_stamp(type.kind)
    return Stamp(OBJECT, type=type, exact=type.is_leaf)


def descriptor_stamp(meta: MetaAccess, descriptor: str) -> Stamp:
    """Return the stamp of a value of a declared type, whose class may be missing.

    A JVM does not load a class merely because a signature names it.
    """
    try:
        return declared_stamp(meta.type_of(descriptor))
    except MissingClassError:
        return UNRESTRICTED[kind_of(descriptor)]
