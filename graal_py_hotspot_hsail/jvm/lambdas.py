"""Finds the invokedynamic instruction that made one of a live JVM's lambdas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graal_py.classfile.model import Dynamic, MemberRef
from graal_py.errors import CompileError
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import BOXES, OBJECT, class_name, kind_of, split_signature

_METAFACTORY = "java/lang/invoke/LambdaMetafactory"
_SERIALIZABLE = "java/io/Serializable"
# Besides its target, a lambda's class uses these to convert and to serialise values.
_PLUMBING = {
    *BOXES.values(),
    *("java/lang/Number", "java/lang/Object", "java/lang/invoke/SerializedLambda"),
    *("java/io/NotSerializableException", _SERIALIZABLE),
}


class LambdaClass:
    """Holds what a lambda's hidden class shows of itself, as graal_py.bridge.Lambdas describes it.

    The constant pool lists the classes in the order in which the lambda's code casts to them.
    """

    def __init__(
        self,
        meta: MetaAccess,
        caller: str,
        interfaces: list[str],
        captured: str,
        methods: list[str],
        called: list[list[str]],
        named: list[str],
    ) -> None:
        self._meta = meta
        self.caller = meta.lookup(_internal(caller))
        self._interfaces = list(map(_internal, interfaces))
        self._descriptor = f"({captured})L{self._interfaces[0]};"
        self._methods = methods
        self._called = [MemberRef(*method) for method in called]
        self._named = list(map(_internal, named))

    def find_site(self) -> Dynamic:
        """Return the call site, or one of several that do the same, or raise CompileError."""
        sites = list({_behaviour(s): s for s in self._sites() if self._may_be(s)}.values())
        for is_closer in (self._explains_pool, self._casts_in_order, self._calls_same_owner):
            sites = list(filter(is_closer, sites)) or sites
        if len(sites) != 1:
            reason = f"cannot tell which method a method reference in {self.caller} stands for"
            raise CompileError(reason, hint="write it as a lambda")
        return sites[0]

    def _sites(self) -> Iterator[Dynamic]:
        for method in self.caller.methods.values():
            for instruction in method.code.instructions if method.code else ():
                site = instruction.operand
                if isinstance(site, Dynamic) and site.bootstrap.owner == _METAFACTORY:
                    yield site

    def _may_be(self, site: Dynamic) -> bool:
        erased: Any = site.arguments[0]
        return (
            site.descriptor == self._descriptor
            and site.name + erased.descriptor in self._methods
            and _markers(site) == set(self._interfaces[1:]) - {_SERIALIZABLE}
            and set(_casts(site)) <= set(self._named)
            and any(self._is_target(site, method) for method in self._called)
            and all(self._is_target(site, m) or _is_plumbing(m) for m in self._called)
        )

    def _is_target(self, site: Dynamic, method: MemberRef) -> bool:
        """Compare by what the names resolve to, since the JVM may name an inherited method anew."""
        target = _target(site)
        if (method.name, method.descriptor) != (target.name, target.descriptor):
            return False
        return method == target or self._meta.method(method) is self._meta.method(target)

    def _explains_pool(self, site: Dynamic) -> bool:
        """Tell whether a site needs every class in the pool. A box is unboxed only after a cast."""
        erased: Any = site.arguments[0]
        parameters, result = split_signature(erased.descriptor)
        types = [*split_signature(_target(site).descriptor)[0], *parameters, result]
        known = {*_casts(site), *self._interfaces, "java/lang/Number", _target(site).owner}
        known.update(method.owner for method in self._called if not method.name.endswith("Value"))
        known.update(class_name(type) for type in types if kind_of(type) is OBJECT)
        return known >= set(self._named)

    def _casts_in_order(self, site: Dynamic) -> bool:
        casts = list(dict.fromkeys(_casts(site)))
        return casts == [name for name in dict.fromkeys(self._named) if name in casts]

    def _calls_same_owner(self, site: Dynamic) -> bool:
        return _target(site) in self._called


def _internal(name: str) -> str:
    return name.replace(".", "/")


def _is_plumbing(method: MemberRef) -> bool:
    converts = method.name == "valueOf" or method.name.endswith("Value")
    return method.owner in _PLUMBING and (converts or method.name == "<init>")


def _target(site: Dynamic) -> MemberRef:
    handle: Any = site.arguments[1]
    member: MemberRef = handle.member
    return member


def _parameters(method_type: Any) -> tuple[str, ...]:
    return split_signature(method_type.descriptor)[0]


def _casts(site: Dynamic) -> list[str]:
    """Return the classes to which a site's lambda casts its parameters."""
    pairs = zip(_parameters(site.arguments[0]), _parameters(site.arguments[2]), strict=True)
    return [class_name(actual) for erased, actual in pairs if actual != erased]


def _markers(site: Dynamic) -> set[str]:
    names = (getattr(argument, "name", None) for argument in site.arguments[3:])
    return {name for name in names if name and name != _SERIALIZABLE}


def _behaviour(site: Dynamic) -> object:
    return site.arguments[1], _parameters(site.arguments[2])
