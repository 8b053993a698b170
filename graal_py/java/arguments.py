"""Finds what all the calls of a library method have in common, so that it is compiled for those.

A library is written for any caller, and a program makes few of the possible calls. If every key
that reaches `HashMap.merge` is an Integer, then no other class's `equals` is needed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from graal_py.graph.node import Node
from graal_py.graph.stamps import Stamp, descriptor_stamp
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaMethod, Provenance
from graal_py.nodes.values import ConstantNode


class KnownArgument(NamedTuple):
    """Holds the facts that hold for one argument at every call. A number has its value or none."""

    stamp: Stamp
    constant: ConstantNode | None = None  # A loose node, which is to be copied.


KnownArguments = tuple[KnownArgument, ...]


class MethodCopy(JavaMethod):
    """Gives a method another identity, so that it becomes a function of its own."""

    def __init__(self, original: JavaMethod) -> None:
        vars(self).update(vars(original))


class CallSummaries:
    """Sums up the arguments of the calls that have been seen so far.

    More calls can only weaken them.
    """

    def __init__(self) -> None:
        self._known: dict[JavaMethod, KnownArguments] = {}
        self._copies: dict[tuple[object, ...], JavaMethod] = {}

    def of(self, method: JavaMethod) -> KnownArguments:
        return self._known.get(method) or declared_arguments(method)

    def note_any_call(self, method: JavaMethod) -> None:
        """Assume nothing about a method that is called from outside the program."""
        self._known[method] = declared_arguments(method)

    def note_call(self, method: JavaMethod, arguments: Sequence[Node]) -> None:
        # Lowering adds calls to our own routines when it is too late to parse those again.
        if method.holder.provenance in (Provenance.USER, Provenance.RUNTIME):
            return
        declared = declared_arguments(method)
        passed = tuple(map(_passed, arguments, declared))
        self._known[method] = tuple(map(_meet, self._known.get(method, passed), passed, declared))

    def copy_for(self, method: JavaMethod, arguments: Sequence[Node]) -> JavaMethod:
        """Return a copy of a method that only the calls with these constant arguments share."""
        key = method, *(a.value if isinstance(a, ConstantNode) else None for a in arguments)
        if key not in self._copies:
            self._copies[key] = MethodCopy(method)
        return self._copies[key]


def declared_arguments(method: JavaMethod) -> KnownArguments:
    """Return what a method's signature alone says about its arguments."""
    stamps = [descriptor_stamp(method.holder.meta, descriptor) for descriptor in method.parameters]
    if not method.is_static:
        stamps[0] = stamps[0]._replace(non_null=True)
    return tuple(map(KnownArgument, stamps))


def _passed(argument: Node, declared: KnownArgument) -> KnownArgument:
    if isinstance(argument, ConstantNode):
        return KnownArgument(argument.stamp, replace(argument))  # type: ignore[type-var]
    return KnownArgument(argument.stamp) if argument.kind is OBJECT else declared


def _meet(old: KnownArgument, new: KnownArgument, declared: KnownArgument) -> KnownArgument:
    if old.constant and new.constant and old.constant.value == new.constant.value:
        return old
    if (wanted := declared.stamp.type) is None:
        return declared
    stamp = old.stamp.meet(new.stamp)
    if not (stamp.type and stamp.type.is_subtype_of(wanted)):  # Casts do not narrow stamps.
        stamp = declared.stamp._replace(non_null=stamp.non_null)
    return KnownArgument(stamp._replace(non_null=stamp.non_null or declared.stamp.non_null))
