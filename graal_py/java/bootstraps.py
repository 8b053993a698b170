"""Writes a plain static method that does what one of javac's invokedynamic call sites does."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from graal_py.classfile.model import (
    FINAL,
    ClassFile,
    ClassRef,
    Dynamic,
    FieldInfo,
    MemberRef,
    MethodHandle,
    MethodInfo,
    Number,
)
from graal_py.errors import CompileError
from graal_py.java.synthetic import OBJECT_TYPE, STRING_TYPE, MethodWriter, widens
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import (
    BOXES,
    OBJECT,
    UNBOXED,
    VOID,
    class_name,
    descriptor_of,
    kind_of,
    source_name,
    split_signature,
)

_SERIALIZABLE, _MARKERS, _BRIDGES = 1, 2, 4  # The flags of altMetafactory.


def _lambda(meta: MetaAccess, site: Dynamic, file: ClassFile) -> MethodInfo:
    """Make `file` the lambda's class, and return its factory."""
    arguments: list[Any] = list(site.arguments)
    erased, handle, instantiated, *extra = arguments
    factory = MethodWriter(site.descriptor)
    captured = [MemberRef(file.name, f"arg${i}", d) for i, d in enumerate(factory.parameters, 1)]
    file.fields = [FieldInfo(field.name, field.descriptor, FINAL) for field in captured]
    interfaces, signatures = [class_name(factory.result)], [erased]
    flags = extra.pop(0).value if extra else 0
    if flags & _MARKERS:
        interfaces += [extra.pop(0).name for _ in range(extra.pop(0).value)]
    if flags & _BRIDGES:
        signatures += [extra.pop(0) for _ in range(extra.pop(0).value)]
    if flags & _SERIALIZABLE:
        interfaces.append("java/io/Serializable")
    file.interfaces = list(dict.fromkeys(interfaces))
    for signature in signatures:
        w = MethodWriter(signature.descriptor, site.name, f"L{file.name};")
        file.methods.append(_forward(w, captured, instantiated.descriptor, handle))

    factory.emit("new", ClassRef(file.name))
    for index, field in enumerate(captured):
        factory.emit("dup").load(index).emit("putfield", field)
    return factory.leave().finish()


def _forward(
    w: MethodWriter, captured: list[MemberRef], instantiated: str, handle: MethodHandle
) -> MethodInfo:
    """Write a method of a lambda's class, which calls the handle's target.

    Each argument is cast to its instantiated type, and then converted for the target. The result
    goes straight to the method's own erased type: a JVM leaves any further cast to the caller.
    """
    target, owner = handle.member, descriptor_of(handle.member.owner)
    wanted, result = split_signature(target.descriptor)
    if handle.bytecode == "new":
        w.new(target.owner)
        result = owner
    elif handle.bytecode != "invokestatic":
        wanted = (owner, *wanted)
    for field in captured:
        w.load(0).emit("getfield", field)
    given, _ = split_signature(instantiated)
    passed = zip(w.parameters[1:], given, wanted[len(captured) :], strict=True)
    for index, (erased, actual, needed) in enumerate(passed, 1):
        _check_conversion(erased, actual)
        _check_conversion(actual, needed)
        w.load(index).adapt(erased, actual).adapt(actual, needed)
    w.emit("invokespecial" if handle.bytecode == "new" else handle.bytecode, target)
    _check_conversion(result, w.result)
    return w.adapt(result, w.result).leave().finish()


def _check_conversion(source: str, target: str) -> None:
    """Refuse a conversion of a primitive or a box for which a JVM would not link the call site."""
    have, want = kind_of(source), kind_of(target)
    if want is VOID or (have is OBJECT and (want is OBJECT or source not in UNBOXED)):
        return
    if want is OBJECT:
        is_allowed = have is not VOID and UNBOXED.get(target, have) is have
    else:
        is_allowed = widens(UNBOXED.get(source, have).letter, target)
    if not is_allowed:
        raise CompileError(
            f"a lambda cannot convert {source_name(source)} to {source_name(target)}",
            hint="recompile the class",
        )


def _concatenation(meta: MetaAccess, site: Dynamic, file: ClassFile) -> MethodInfo:
    w = MethodWriter(site.descriptor).begin_text()
    recipe, *constants = site.arguments or ("\1" * len(w.parameters),)
    operands = iter(enumerate(w.parameters))
    for part in re.split("([\1\2])", str(recipe)):
        if part == "\1":
            index, descriptor = next(operands)
            w.load(index).append(descriptor)
        elif part == "\2":
            value = constants.pop(0)
            w.emit("ldc", value).append(
                value.descriptor if isinstance(value, Number) else OBJECT_TYPE
            )
        else:
            w.append_text(part)
    return w.end_text().leave().finish("OutOfLine")


def _record_method(meta: MetaAccess, site: Dynamic, file: ClassFile) -> MethodInfo:
    arguments: list[Any] = list(site.arguments)
    record, _, *getters = arguments
    fields: list[MemberRef] = [getter.member for getter in getters]
    w = MethodWriter(site.descriptor)
    if site.name == "toString":
        w.begin_text().append_text(f"{meta.lookup(record.name).simple_name}[")
        for index, field in enumerate(fields):
            w.append_text(f"{', ' * (index > 0)}{field.name}=")
            w.load(0).emit("getfield", field).append(field.descriptor)
        return w.append_text("]").end_text().leave().finish("OutOfLine")
    if site.name == "hashCode":
        w.integer(0)
        for field in fields:
            owner, descriptor = _comparer(field)
            w.integer(31).emit("imul").load(0).emit("getfield", field)
            w.invoke("static", owner, "hashCode", f"({descriptor})I").emit("iadd")
        return w.leave().finish()
    w.load(1).emit("instanceof", record).jump("ifeq", "differs")
    for field in fields:
        owner, descriptor = _comparer(field)
        w.load(0).emit("getfield", field).load(1).emit("getfield", field)
        if descriptor == OBJECT_TYPE:
            w.invoke("static", owner, "equals", f"({descriptor * 2})Z").jump("ifeq", "differs")
        else:
            w.invoke("static", owner, "compare", f"({descriptor * 2})I").jump("ifne", "differs")
    return w.integer(1).leave().label("differs").integer(0).leave().finish()


def _comparer(field: MemberRef) -> tuple[str, str]:
    """Return the class whose static methods compare and hash a field, and the type they take."""
    kind = kind_of(field.descriptor)
    return ("java/util/Objects", OBJECT_TYPE) if kind is OBJECT else (BOXES[kind], kind.letter)


def _pattern_switch(meta: MetaAccess, site: Dynamic, file: ClassFile) -> MethodInfo:
    """Write a method that returns the index of the first label that a switch's selector matches.

    Its second argument is the index at which to start, since a case's guard may have failed.
    """
    w = MethodWriter(site.descriptor)
    if kind_of(selector := w.parameters[0]) is not OBJECT:
        raise _primitive_pattern()
    w.load(0).jump("ifnonnull", 0).integer(-1).leave()
    for index, label in enumerate(site.arguments):
        w.label(index).load(1).integer(index).jump("if_icmpgt", index + 1)
        match label:
            case ClassRef():
                w.load(0).emit("instanceof", label).jump("ifeq", index + 1)
            case str() if site.bootstrap.name == "enumSwitch":
                field = MemberRef(class_name(selector), label, selector)
                w.load(0).emit("getstatic", field).jump("if_acmpne", index + 1)
            case Dynamic(arguments=(_, Dynamic(arguments=(_, str(enum))), str(name))):
                owner = enum.replace(".", "/")
                field = MemberRef(owner, name, f"L{owner};")
                w.load(0).emit("getstatic", field).jump("if_acmpne", index + 1)
            case str():
                w.emit("ldc", label).load(0)
                w.invoke("virtual", class_name(STRING_TYPE), "equals", f"({OBJECT_TYPE})Z")
                w.jump("ifeq", index + 1)
            case Number("I", value):
                w.load(0).integer(value)
                w.invoke("static", "graalpy/lang/Switches", "matches", f"({OBJECT_TYPE}I)Z")
                w.jump("ifeq", index + 1)
            case _:
                raise _primitive_pattern()
        w.integer(index).leave()
    return w.label(len(site.arguments)).integer(len(site.arguments)).leave().finish()


def _primitive_pattern() -> CompileError:
    return CompileError("cannot compile a switch with primitive patterns", hint="use if and else")


BOOTSTRAPS: dict[str, Callable[[MetaAccess, Dynamic, ClassFile], MethodInfo]] = {
    "java/lang/invoke/LambdaMetafactory": _lambda,
    "java/lang/invoke/StringConcatFactory": _concatenation,
    "java/lang/runtime/ObjectMethods": _record_method,
    "java/lang/runtime/SwitchBootstraps": _pattern_switch,
}
