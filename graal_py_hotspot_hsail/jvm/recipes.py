"""Turns the plain form of a graal_py.bridge.Recipe into the method that is compiled as a kernel."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py.classfile.model import FINAL, ClassFile, Number
from graal_py.java.synthetic import MethodWriter, prefix_of
from graal_py.meta.kinds import LONG
from graal_py.meta.types import JavaMethod, JavaType, Provenance
from graal_py_hotspot_hsail.jvm.classes import LiveTypes
from graal_py_hotspot_hsail.jvm.wire import Plain

_IDENTITIES = {"SUM": 0, "COUNT": 0, "MIN": LONG.max, "MAX": LONG.min}


def home_name(recipe: Plain) -> str:
    """Return the JVM's name for the class that the kernel is named after, for `live_target`."""
    return str(recipe[1])


def kernel_method(types: LiveTypes, main_class: JavaType, recipe: Plain) -> JavaMethod:
    if recipe[0] == "method":
        _, holder, name, descriptor = recipe
        return types.type_of(holder).methods[name, descriptor]
    _, _, source, steps, sink, array = recipe
    writer = _StreamKernel(source, [_step(types, *step) for step in steps], sink, array)
    meta = main_class.meta
    file = ClassFile(meta.unused_name(f"{main_class.name}$$Stream"), FINAL, "java/lang/Object")
    file.methods.append(writer.w.finish())
    (method,) = meta.define_hidden(file, Provenance.USER).methods.values()
    return method


@dataclass(frozen=True)
class _Step:
    parameters: tuple[str, ...]
    factory: JavaMethod | None  # Makes the function from them. Escape analysis removes that again.
    call: JavaMethod
    is_filter: bool


def _step(
    types: LiveTypes, function: str, interface: str, is_unpacked: bool, is_filter: bool
) -> _Step:
    call = _abstract_method(types.type_of(interface))
    if is_unpacked:
        factory = types.lambda_factory(function)
        return _Step(factory.parameters, factory, call, is_filter)
    return _Step((types.type_of(function).descriptor,), None, call, is_filter)


def _abstract_method(interface: JavaType) -> JavaMethod:
    return next(m for type in interface.supertypes for m in type.methods.values() if m.is_abstract)


class _StreamKernel:
    """Writes the bytecode of a stream's kernel, which for a reduction is:

        for (index = id; index < size; index += workItems) {
            value = source(index); value = map(value); if (!filter(value)) continue; ...
            total = combine(total, value); seen++;
        }
        partials[id] = total; partials[workItems + id] = seen;

    The other kernels are that loop's body, with the work-item's id for the index.
    """

    def __init__(self, source: str, steps: list[_Step], sink: str, array: str) -> None:
        self._source, self._steps, self._sink = source, steps, sink
        self._head = [source, "I"] if source[0] == "[" else [source]
        self._marks_kept = sink == "BUFFER" and any(step.is_filter for step in steps)
        tail = ["I", "I", array] if sink in _IDENTITIES else [array, *["[Z"] * self._marks_kept]
        parameters = [*self._head, *(p for step in steps for p in step.parameters), *tail, "I"]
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
        """Take one value from the source to the sink, or jump to `next` if a filter drops it."""
        w, type, first = self.w, self._produce(), len(self._head)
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
            w.load(1).emit("iadd").emit(f"{prefix_of(self._source[1:])}aload")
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
            case "BUFFER":
                values = self._id - 1 - self._marks_kept
                prefix = prefix_of(element := w.parameters[values][1:])
                w.adapt(type, element).emit(f"{prefix}store", self._value)
                if self._marks_kept:  # In place, a reference is cheapest to store last.
                    w.load(self._id - 1).load(self._id).integer(1).emit("bastore")
                w.load(values).load(self._id).emit(f"{prefix}load", self._value)
                w.emit(f"{prefix}astore")
            case "SUM":
                w.adapt(type, "J").emit("lload", self._total).emit("ladd")
                w.emit("lstore", self._total)
            case "MIN" | "MAX":
                w.adapt(type, "J").emit("lload", self._total)
                w.invoke("static", "java/lang/Math", self._sink.lower(), "(JJ)J")
                w.emit("lstore", self._total)
            case _:
                w.adapt(type, "V")
