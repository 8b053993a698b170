"""Resolves the user's own substitutions, such as `substitutions={"A.slow": "B.fast"}`."""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.errors import CompileError
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import source_name
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.compiler.methods import matching_methods


def resolve_substitutions(
    meta: MetaAccess, pairs: Iterable[tuple[str, str]]
) -> dict[JavaMethod, JavaMethod]:
    """Map each overload of an original to the overload of its substitute that fits, if any."""
    found: dict[JavaMethod, JavaMethod] = {}
    for original, substitute in pairs:
        originals, substitutes = _named(meta, original), _named(meta, substitute)
        matches = {
            old: new
            for old in originals
            for new in substitutes
            if new.is_static and (new.parameters, new.result) == (old.parameters, old.result)
        }
        if not matches:
            wanted = " or ".join(_declaration(old, substitutes[0].name) for old in originals)
            raise CompileError(
                f"{substitute} cannot stand for {original}", hint=f"declare {wanted}"
            )
        found |= matches
    return found


def _named(meta: MetaAccess, path: str) -> list[JavaMethod]:
    class_name, _, selector = path.rpartition(".")
    type = meta.lookup(class_name.replace(".", "/"))
    if not (methods := [m for m in matching_methods(type, selector) if m.holder is type]):
        raise CompileError(f"{type} declares no method named {selector}")
    if any(method.is_abstract for method in methods):
        hint = "name the method of each class that implements it"
        raise CompileError(f"the abstract method {path} cannot be in a substitution", hint=hint)
    return methods


def _declaration(method: JavaMethod, name: str) -> str:
    parameters = ", ".join(map(source_name, method.parameters))
    return f"static {source_name(method.result)} {name}({parameters})"
