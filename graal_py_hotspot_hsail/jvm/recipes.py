"""Turns the plain form of a graal_py.bridge.Recipe into the method that is compiled as a kernel."""

from __future__ import annotations

from graal_py.classfile.model import FINAL, ClassFile
from graal_py.java.streams import PACKAGE
from graal_py.java.synthetic import MethodWriter
from graal_py.meta.types import JavaMethod, JavaType, Provenance
from graal_py_hotspot_hsail.jvm.classes import LiveTypes
from graal_py_hotspot_hsail.jvm.wire import Plain


def home_name(recipe: Plain) -> str:
    """Return the JVM's name for the class that the kernel is named after, for `live_target`."""
    return str(recipe[1])


def kernel_method(types: LiveTypes, main_class: JavaType, recipe: Plain) -> JavaMethod:
    """Find a recipe's method, or link one that passes its arguments to the parts of a stream."""
    if recipe[0] == "method":
        _, holder, name, descriptor = recipe
        return types.type_of(holder).methods[name, descriptor]
    meta, calls = main_class.meta, recipe[2]
    operands = [operand for _, *given in calls for operand in given]
    declared = [descriptor for operand in operands for descriptor in _parameters(types, operand)]
    w, indices = MethodWriter(f"({''.join(declared)}I)V", "run"), iter(range(len(declared)))
    for name, *given in calls:
        for operand in given:
            for _ in _parameters(types, operand):
                w.load(next(indices))
            match operand:
                case ["lambda", function]:
                    _call(w, types.lambda_factory(function))
                case ["workItem"]:
                    w.load(len(declared))
                case int():
                    w.integer(operand)
                case None:
                    w.emit("aconst_null")
        _call(w, meta.routine(f"{PACKAGE}/Kernels.{name}"))
    file = ClassFile(meta.unused_name(f"{main_class.name}$$Stream"), FINAL, "java/lang/Object")
    file.methods.append(w.leave().finish())
    (method,) = meta.define_hidden(file, Provenance.USER).methods.values()
    return method


def _parameters(types: LiveTypes, operand: Plain) -> tuple[str, ...]:
    """Return the descriptors of the kernel's parameters that go into an operand."""
    match operand:
        case ["lambda", function]:
            return types.lambda_factory(function).parameters
        case ["argument", name]:
            return (types.type_of(name).descriptor,)
    return ()


def _call(w: MethodWriter, method: JavaMethod) -> None:
    w.invoke("static", method.holder.name, method.name, method.descriptor)
