"""Judges from the bytecode alone what a class's initialiser may touch beyond its own class."""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.classfile.model import Dynamic, MemberRef, MethodHandle
from graal_py.errors import CompileError
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaMethod, JavaType
from graal_py.replacements.unsupported import needs_host

_MAX_METHODS = 500


class Footprint:
    def __init__(self, type: JavaType) -> None:
        self.variables: set[JavaField] = set()  # Static fields of others that may hold state.
        self._is_open = False  # Whether it needs the host, or could not be followed to its end.
        self._methods: list[tuple[JavaMethod, JavaType]] = []  # Each with the class it initialises.
        self._meta = type.meta
        self._add_class(type)
        try:
            for method, owner in self._methods:  # It grows meanwhile.
                for reference in _references(method):
                    self._follow(reference, owner)
        except CompileError:
            self._is_open = True

    @property
    def is_private(self) -> bool:
        """Tell whether no other code could notice when the initialiser runs."""
        return not (self._is_open or self.variables)

    def _follow(self, reference: MemberRef, owner: JavaType) -> None:
        is_method = reference.descriptor.startswith("(")
        member = self._meta.method(reference) if is_method else self._meta.field(reference)
        holder = member.holder
        if holder.is_system:
            self._is_open |= bool(needs_host(holder.name, member.name, False))
        elif isinstance(member, JavaMethod):
            self._add_class(holder)
            self._add(member, owner)
            for parent in holder.supertypes if member.name == "<init>" else ():
                for method in parent.methods.values():  # The targets of virtual calls.
                    if not (method.is_static or parent.is_system):
                        self._add(method, owner)
        elif member.is_static:
            self._add_class(holder)
            is_constant = member.is_final and (member.kind is not OBJECT or holder.is_enum)
            if holder is not owner and not is_constant:
                self.variables.add(member)

    def _add_class(self, type: JavaType) -> None:
        for parent in type.supertypes:
            if parent.initializer and not parent.is_system:
                self._add(parent.initializer, parent)

    def _add(self, method: JavaMethod, owner: JavaType) -> None:
        if len(self._methods) >= _MAX_METHODS or not (method.code or method.is_abstract):
            self._is_open = True
        elif (method, owner) not in self._methods:
            self._methods.append((method, owner))


def _references(method: JavaMethod) -> Iterator[MemberRef]:
    for instruction in method.code.instructions if method.code else ():
        match instruction.operand:
            case MemberRef() as reference:
                yield reference
            case Dynamic(arguments=arguments):
                yield from (a.member for a in arguments if isinstance(a, MethodHandle))
