"""From a graal_py.bridge.Recipe to the method that is compiled as the kernel."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py.classfile.model import FINAL, ClassFile, Number
from graal_py.java.synthetic import MethodWriter, prefix_of
from graal_py.meta.kinds import LONG
from graal_py.meta.types import JavaMethod, JavaType, Provenance
from graal_py_hotspot_hsail.jvm.classes import descriptor_of
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class
from graal_py_hotspot_hsail.jvm.vm import LiveVirtualMachine

_IDENTITIES = {"SUM": 0, "COUNT": 0, "MIN": LONG.max, "MAX": LONG.min}


def home_class(recipe: Java) -> Java:
    if isinstance(recipe, bridge_class("Recipe$OfMethod")):
        return recipe.method().getDeclaringClass()
    steps = list(recipe.steps())
    return steps[-1].function() if steps else bridge_class("Recipe").class_


def kernel_method(vm: LiveVirtualMachine, recipe: Java) -> JavaMethod:
    if isinstance(recipe, bridge_class("Recipe$OfMethod")):
        method = recipe.method()
        holder = vm.types.type_of(method.getDeclaringClass())
        return holder.methods[str(method.getName()), descriptor_of(method)]
    array = recipe.sinkArray()
    writer = _StreamKernel(
        str(recipe.source().descriptorString()),
        [_step(vm, step) for step in recipe.steps()],
        str(recipe.sink().name()),
        "" if array is None else str(array.descriptorString()),
    )
    file = ClassFile(
        vm.meta.unused_name(f"{vm.main_class.name}$$Stream"), FINAL, "java/lang/Object"
    )
    file.methods.append(writer.w.finish())
    (method,) = vm.meta.define_hidden(file, Provenance.USER).methods.values()
    return method


@dataclass(frozen=True)
class _Step:
    parameters: tuple[str, ...]
    factory: JavaMethod | None  # Makes the function from them. Escape analysis removes that again.
    call: JavaMethod
    is_filter: bool


def _step(vm: LiveVirtualMachine, step: Java) -> _Step:
    call = _abstract_method(vm.types.type_of(step.functionalInterface()))
    if step.isUnpacked():
        factory = vm.types.lambda_factory(step.function())
        return _Step(factory.parameters, factory, call, bool(step.isFilter()))
    return _Step((vm.types.type_of(step.function()).descriptor,), None, call, bool(step.isFilter()))


def _abstract_method(interface: JavaType) -> JavaMethod:
    return next(m for type in interface.supertypes for m in type.methods.values() if m.is_abstract)


class _StreamKernel:
    """Writes, for a reduction:

        for (index = id; index < size; index += workItems) {
            value = source(index); value = map(value); if (!filter(value)) continue; ...
            total = combine(total, value); seen++;
        }
        partials[id] = total; partials[workItems + id] = seen;

    The other kernels are that loop's body, with the work-item's id for the index.
    """

    def __init__(self, source: str, steps: list[_Step], sink: str, array: str) -> None:
        self._source, self._steps, self._sink = source, steps, sink
        tail = ["I", "I", array] if sink in _IDENTITIES else [array]
        parameters = [source, *(p for step in steps for p in step.parameters), *tail, "I"]
        self.w = w = MethodWriter(f"({''.join(parameters)})V", "run")
        self._id = len(w.parameters) - 1
        free = w.slot(len(w.parameters))
        self._index, self._seen, self._total, self._value = free, free + 1, free + 2, free + 4
        w.load(self._id).emit("istore", self._index)
        if sink in _IDENTITIES:
            self._reduce()
        else:
            self._flow()
            w.label("next")
        w.leave()

    def _reduce(self) -> None:
        w, (size, work_items, partials) = self.w, range(self._id - 3, self._id)
        w.emit("ldc", Number("J", _IDENTITIES[self._sink])).emit("lstore", self._total)
        w.integer(0).emit("istore", self._seen)
        w.label("loop").emit("iload", self._index).load(size).jump("if_icmpge", "done")
        self._flow()
        w.emit("iinc", (self._seen, 1)).label("next")
        w.emit("iload", self._index).load(work_items).emit("iadd").emit("istore", self._index)
        w.jump("goto", "loop").label("done")
        w.load(partials).load(self._id).emit("lload", self._total).emit("lastore")
        w.load(partials).load(work_items).load(self._id).emit("iadd")
        w.emit("iload", self._seen).emit("i2l").emit("lastore")

    def _flow(self) -> None:
        """Takes one value from the source to the sink, or jumps to `next` if a filter drops it."""
        w, type, first = self.w, self._produce(), 1
        for step in self._steps:
            w.emit(f"{prefix_of(type)}store", self._value)
            for index in range(first, first + len(step.parameters)):
                w.load(index)
            first += len(step.parameters)
            if factory := step.factory:
                w.invoke("static", factory.holder.name, factory.name, factory.descriptor)
            w.emit(f"{prefix_of(type)}load", self._value).adapt(type, step.call.parameters[1])
            w.invoke("interface", step.call.holder.name, step.call.name, step.call.descriptor)
            if step.is_filter:
                w.jump("ifeq", "next").emit(f"{prefix_of(type)}load", self._value)
            else:
                type = step.call.result
        self._consume(type)

    def _produce(self) -> str:
        """Push the source's value, and return its descriptor."""
        w = self.w.load(0).emit("iload", self._index)
        if self._source[0] == "[":
            w.emit(f"{prefix_of(self._source[1:])}aload")
            return self._source[1:]
        w.adapt("I", self._source).emit(f"{prefix_of(self._source)}add")
        return self._source

    def _consume(self, type: str) -> None:
        w = self.w
        match self._sink:
            case "STORE":
                w.emit(f"{prefix_of(type)}store", self._value).load(self._id - 1)
                self._produce()
                w.emit(f"{prefix_of(type)}load", self._value).emit(f"{prefix_of(type)}astore")
            case "SUM":
                w.adapt(type, "J").emit("lload", self._total).emit("ladd")
                w.emit("lstore", self._total)
            case "MIN" | "MAX":
                w.adapt(type, "J").emit("lload", self._total)
                w.invoke("static", "java/lang/Math", self._sink.lower(), "(JJ)J")
                w.emit("lstore", self._total)
            case _:
                w.adapt(type, "V")
