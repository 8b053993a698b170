"""Tells the JVM where things lie in a kernel's heap, and which of them the kernel uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graal_py.errors import DeviceError
from graal_py.graph.node import Node
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaType
from graal_py.nodes.objects import LoadFieldNode, StoreFieldNode
from graal_py.replacements.unsupported import needs_host
from graal_py_hotspot_hsail.jvm.copying.mobility import check_mobility
from graal_py_hotspot_hsail.jvm.copying.vm import LiveVirtualMachine
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hotspot_hsail.memory.heap import ALIGNED_FROM, DATA_ALIGNMENT

# HotSpot gives these a meaning of its own, and would crash on ours.
_NEVER_COPIED = {("java/lang/Throwable", "backtrace"), ("java/lang/Throwable", "depth")}


class AtlasWriter:
    """Fills in a kernel's graal_py.copying.Atlas, which only grows."""

    def __init__(self, vm: LiveVirtualMachine) -> None:
        self._vm, self._heap, self._ask, config = vm, vm.heap, vm.ask, vm.config
        elements_in_jvm = self._ask(
            "format",
            *(config.mark_offset, config.unlocked_mark, config.hash_shift, config.hub_offset),
            *(config.array_length_offset, config.array_base_offset, config.object_alignment),
            *(DATA_ALIGNMENT, ALIGNED_FROM),
            *(config.size_of(OBJECT), config.oops.shift, config.oops.origin),
        )
        self._has_same_headers = elements_in_jvm == config.array_base_offset
        self._used: dict[JavaField, None] = {}
        self._described: dict[JavaType, None] = {}
        self._paired: set[JavaType | str | int] = set()
        self._listed_enums: set[JavaType] = set()

    def study(self, nodes: Iterable[Node]) -> None:
        """Note the fields that some code uses."""
        accessed = (n.field for n in nodes if isinstance(n, LoadFieldNode | StoreFieldNode))
        new = dict.fromkeys(field for field in accessed if field not in self._used)
        self._used |= new
        holders = {field.holder for field in new if not field.is_static}
        for type in self._described:
            if not holders.isdisjoint(type.superclasses()):
                self._define(type)
        for holder in dict.fromkeys(field.holder for field in new if field.is_static):
            if self._vm.initializer.is_live(holder):
                used = (f for f in holder.fields if f.is_static and f in self._used)
                fields = [self._field(field, True) for field in used]
                self._ask("define", self._name_of(holder), True, self._heap.hub(holder), 0, fields)

    def admit(self, name: str) -> None:
        """Let objects of a class come from the JVM."""
        type = self._vm.types.type_of(name)
        if type.is_concrete:
            self._heap.instantiated[type] = None
        self._describe(type)

    def admit_hub(self, hub: int) -> None:
        """Let objects of a class come from the device."""
        self._describe(self._heap.type_of_hub(hub))

    def _describe(self, type: JavaType) -> None:
        check_mobility(type, self._has_same_headers)
        self._define(type)
        self._described[type] = None
        self._pair([], [])

    def _define(self, type: JavaType) -> None:
        heap, name, fields = self._heap, self._name_of(type), []
        # Object.clone and Unsafe reach fields without naming them.
        is_cloneable = any(parent.name == "java/lang/Cloneable" for parent in type.supertypes)
        for field in type.instance_fields:
            holder = field.holder
            if (holder.name, field.name) in _NEVER_COPIED or holder.name == "java/lang/Class":
                continue
            is_hidden = holder.is_system and (field.kind is not OBJECT or field.is_volatile)
            is_opaque = holder.is_system and needs_host(holder.name, "<init>", False)
            is_used = field in self._used or ((is_cloneable or is_hidden) and not is_opaque)
            fields.append(self._field(field, is_used))
        self._ask("define", name, False, heap.hub(type), heap.layout.instance(type).size, fields)

    def _field(self, field: JavaField, is_used: bool) -> Plain:
        holder, offset = self._name_of(field.holder), self._heap.field_offset(field)
        return holder, field.name, field.descriptor, offset, is_used

    def _name_of(self, type: JavaType) -> str:
        return self._vm.types.name_of(type)

    def pair_constants(self) -> None:
        """Catch up with the objects that the compiler and the interpreter have made."""
        initializer, constants = self._vm.initializer, list[Plain]()
        for type in initializer.initialized:
            if type not in self._paired and not type.hidden and not initializer.is_live(type):
                self._paired.add(type)
                if type.is_system or type.is_enum:
                    constants += self._constants_of(type)
        literals = [pair for pair in self._heap.interned.items() if pair[0] not in self._paired]
        self._paired.update(text for text, _ in literals)
        self._pair(constants, literals)

    def _pair(self, constants: list[Plain], literals: list[Plain]) -> None:
        """Pair some objects with the JVM's, and with them the classes that are new."""
        new = {hub: type for hub, type in self._heap.mirrors.items() if hub not in self._paired}
        self._paired.update(new)
        find = self._vm.types.find_name
        mirrors = [(name, hub) for hub, type in new.items() if (name := find(type))]
        if constants or mirrors or literals:
            self._ask("pair", self._heap.block.location, constants, mirrors, literals)

    def _constants_of(self, type: JavaType) -> Iterator[Plain]:
        heap = self._heap
        for field in type.fields:
            is_constant = field.is_static and field.is_final and field.kind is OBJECT
            if is_constant and (handle := heap.read(OBJECT, heap.static_offset(field))):
                yield self._name_of(type), field.name, heap.type_of(handle).binary_name, handle

    def list_enum_constants(self) -> bool:
        """Have enums list their constants, for EnumMap and `valueOf`. Tell whether any is new."""
        field = self._vm.meta.lookup("java/lang/Class").find_field("enumConstants")
        initializer, known = self._vm.initializer, len(self._listed_enums)
        if field is not None and field in self._used:
            for type in dict.fromkeys((*initializer.initialized, *self._heap.instantiated)):
                if type.is_enum and initializer.is_live(type) and type not in self._listed_enums:
                    if not self._vm.types.is_initialized(type):  # Our caller may be doing that.
                        raise DeviceError(f"the enum {type} is still being initialised")
                    self._listed_enums.add(type)
                    hub, offset = self._heap.hub(type), self._heap.field_offset(field)
                    self._ask("defineConstants", self._name_of(type), hub, offset)
        return len(self._listed_enums) > known
