"""Makes the checks of linking (JVMS 5.4.3-4), which a class changed since compiling can fail.

Where a JVM throws IncompatibleClassChangeError or IllegalAccessError, we refuse. Modules are not
checked: a JVM's options can open any of them.
"""

from __future__ import annotations

from graal_py.classfile.model import FINAL, PRIVATE, PROTECTED, PUBLIC, Dynamic, MethodHandle
from graal_py.meta.access import stale
from graal_py.meta.types import JavaField, JavaMethod, JavaType


def check_type(user: JavaType, type: JavaType) -> None:
    while type.component:
        type = type.component
    if not (type.flags & PUBLIC or type.package == user.package or _is_trusted(user)):
        raise stale(f"{user} may not use {type}, which is package-private")


def check_member(user: JavaType, named: JavaType, member: JavaField | JavaMethod) -> None:
    """Check that a class may use a member, which the `named` class may have inherited."""
    check_type(user, named)
    holder, flags = member.holder, member.flags
    if flags & PUBLIC or _is_trusted(user) or (named.component and member.name == "clone"):
        return
    if flags & PRIVATE:
        level, allowed = "private", user.nest_host == holder.nest_host
    elif flags & PROTECTED:
        level, allowed = "protected", user.package == holder.package or user.is_subtype_of(holder)
    else:
        level, allowed = "package-private", user.package == holder.package
    if not allowed:
        raise stale(f"{user} may not use {member}, which is {level}")


def check_store(user: JavaType, field: JavaField) -> None:
    if field.flags & FINAL and user is not field.holder and not _is_trusted(user):
        raise stale(f"{user} may not set {field}, which is final")


def check_call_site(user: JavaType, site: Dynamic) -> None:
    """Check that a class may use the target of its lambda or method reference."""
    for handle in () if _is_trusted(user) else site.arguments:
        if isinstance(handle, MethodHandle) and "(" in (target := handle.member).descriptor:
            check_member(user, user.meta.lookup(target.owner), user.meta.method(target))


def check_receiver(user: JavaType, named: JavaType, as_interface: bool) -> None:
    if named.is_interface != as_interface and not _is_trusted(user):
        raise stale(f"{named} has become {'a class' if as_interface else 'an interface'}")


def _is_trusted(user: JavaType) -> bool:
    """Tell whether a class does the JVM's work and has its rights, as ours and hidden ones do."""
    return user.is_system or user.hidden
