"""Holds the one registry of method substitutions."""

from __future__ import annotations

from collections.abc import Callable

from graal_py.classfile.model import MemberRef
from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.meta.types import JavaField, JavaMethod, JavaType
from graal_py.replacements.unsupported import PASS_IT_IN, needs_host

Plugin = Callable[..., Node]  # Takes a Builder and the arguments, and returns a loose node.


class Substitutions:
    """Says which methods become nodes, other Java methods, or refusals.

    A key is `java/lang/Math.abs` for all overloads, or has the descriptor appended for one.
    Whole classes of the JDK are changed by patches (see `graal_py.classfile.patches`).
    """

    def __init__(self) -> None:
        self.plugins: dict[str, Plugin] = {}
        self.redirects: dict[str, str] = {}  # To the class that has a method of that signature.
        self.by_user: dict[JavaMethod, JavaMethod] = {}  # These come before the others.

    def plugin(self, method: JavaMethod) -> Plugin | None:
        key = f"{method.holder.name}.{method.name}"
        return self.plugins.get(key + method.descriptor) or self.plugins.get(key)

    def redirect(self, method: JavaMethod, caller: JavaMethod | None = None) -> JavaMethod:
        """Return the method that takes the place of another, in a call from `caller`."""
        if method in self.by_user:
            return self.by_user[method]
        if owner := self.redirects.get(f"{method.holder.name}.{method.name}"):
            return method.holder.meta.method(MemberRef(owner, method.name, method.descriptor))
        return method

    def check_method(self, method: JavaMethod) -> None:
        """Raise CompileError unless the method, which has no plugin, can be parsed."""
        self.check_class(method.holder, method.name, method.holder)
        if method.is_abstract:
            raise CompileError(f"cannot compile the abstract method {method}")
        if method.code is None:
            raise CompileError(f"cannot compile the native method {method}", hint=PASS_IT_IN)

    def check_field(self, field: JavaField) -> None:
        if field.is_static and field.constant is None:
            self.check_class(field.holder, field.name, field.holder)
            if field.is_unset:
                raise CompileError(f"cannot compile {field}, which a JVM sets up", hint=PASS_IT_IN)

    def check_call(self, owner: JavaType, name: str, user: JavaType) -> None:
        """Refuse a call that needs the host, before it is resolved.

        If the user replaces an overload, `check_method` later refuses the others.
        """
        if not any(method.holder is owner and method.name == name for method in self.by_user):
            self.check_class(owner, name, user)

    def check_class(self, type: JavaType, member: str, user: JavaType) -> None:
        is_jdk = type.is_system and not type.hidden  # A dispatcher is named after its receiver.
        is_listed = is_jdk or type.name.startswith("graal_py/api/")
        if is_listed and (need := needs_host(type.name, member, user.is_system)):
            what = f"new {type}" if member == "<init>" else f"{type}.{member}"
            raise CompileError(f"cannot compile {what}: a device has no {need[0]}", hint=need[1])
