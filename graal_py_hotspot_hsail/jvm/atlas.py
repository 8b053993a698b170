"""Tells the bridge where things lie in a kernel's heap, and which of them the kernel uses."""

from __future__ import annotations

import ctypes

from graal_py.errors import DeviceError
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaType, Provenance
from graal_py.nodes.memory import AtomicNode, Update
from graal_py.nodes.objects import LoadFieldNode, MonitorEnterNode, StoreFieldNode
from graal_py.replacements.unsupported import needs_host
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class, java_chars
from graal_py_hotspot_hsail.jvm.mobility import check_mobility
from graal_py_hotspot_hsail.jvm.vm import LiveVirtualMachine
from graal_py_hotspot_hsail.memory.heap import ALIGNED_FROM, DATA_ALIGNMENT

# HotSpot gives these a meaning of its own, and would crash on ours.
_NEVER_COPIED = {("java/lang/Throwable", "backtrace"), ("java/lang/Throwable", "depth")}


class Atlas:
    """The host's side of a graal_py.bridge.Atlas, which is `java`. It only grows."""

    def __init__(self, vm: LiveVirtualMachine) -> None:
        self._vm, self._heap, config = vm, vm.heap, vm.config
        format = bridge_class("HeapFormat")(
            *(config.mark_offset, config.unlocked_mark, config.hash_shift, config.hub_offset),
            *(config.array_length_offset, config.array_base_offset, config.object_alignment),
            *(DATA_ALIGNMENT, ALIGNED_FROM),
            *(config.size_of(OBJECT), config.oops.shift, config.oops.origin),
        )
        self.java = bridge_class("Atlas")(format)
        self.synchronizes = False  # Whether the kernel uses atomics or locks.
        self.may_spin = False
        self._used: dict[JavaField, None] = {}
        self._described: list[tuple[Java, JavaType]] = []
        self._paired: set[JavaType | str | int] = set()
        self._listed_enums: set[JavaType] = set()

    @property
    def heap_address(self) -> int:
        """It changes when the heap grows."""
        return ctypes.addressof(ctypes.c_char.from_buffer(self._heap.memory))

    def study(self, graphs: list[Graph]) -> None:
        """Note the fields that the code uses."""
        nodes = [node for graph in graphs for node in graph.nodes(Node)]
        accessed = (n.field for n in nodes if isinstance(n, LoadFieldNode | StoreFieldNode))
        new = dict.fromkeys(field for field in accessed if field not in self._used)
        self._used |= new
        self.synchronizes |= any(isinstance(n, AtomicNode | MonitorEnterNode) for n in nodes)
        self.may_spin |= any(map(_may_take_a_spin_lock, nodes))
        holders = {field.holder for field in new if not field.is_static}
        for java_class, type in self._described:
            if not holders.isdisjoint(type.superclasses()):
                self._define(java_class, type)
        for holder in dict.fromkeys(field.holder for field in new if field.is_static):
            if self._vm.initializer.is_live(holder):
                shape = self.java.defineStatics(self._class_of(holder), self._heap.hub(holder))
                for field in holder.fields:
                    if field.is_static and field in self._used:
                        self._add_field(shape, field, True)

    def admit(self, java_class: Java) -> None:
        """Let objects of a class come from the JVM."""
        type = self._vm.types.type_of(java_class)
        if type.is_concrete:
            self._heap.instantiated[type] = None
        self._describe(java_class, type)

    def admit_hub(self, hub: int) -> None:
        """Let objects of a class come from the device."""
        type = self._heap.type_of_hub(hub)
        self._describe(self._class_of(type), type)

    def _describe(self, java_class: Java, type: JavaType) -> None:
        check_mobility(type, self._vm.config)
        self._define(java_class, type)
        self._described.append((java_class, type))
        self._pair_mirrors()

    def _define(self, java_class: Java, type: JavaType) -> None:
        heap = self._heap
        shape = self.java.define(java_class, heap.hub(type), heap.layout.instance(type).size)
        # Object.clone and Unsafe reach fields without naming them.
        is_cloneable = any(parent.name == "java/lang/Cloneable" for parent in type.supertypes)
        for field in type.instance_fields:
            holder = field.holder
            if (holder.name, field.name) in _NEVER_COPIED or holder.name == "java/lang/Class":
                continue
            is_hidden = holder.is_system and (field.kind is not OBJECT or field.is_volatile)
            is_opaque = holder.is_system and needs_host(holder.name, "<init>", False)
            is_used = field in self._used or ((is_cloneable or is_hidden) and not is_opaque)
            self._add_field(shape, field, is_used, java_class if holder is type else None)

    def _add_field(self, shape: Java, field: JavaField, is_used: bool, holder: Java = None) -> None:
        holder = self._class_of(field.holder) if holder is None else holder
        shape.addField(
            holder, field.name, field.descriptor, self._heap.field_offset(field), is_used
        )

    def _class_of(self, type: JavaType) -> Java:
        return self._vm.types.class_of(type)

    def pair_constants(self) -> None:
        """Catch up with the objects that the compiler and the interpreter have made."""
        heap, initializer = self._heap, self._vm.initializer
        for type in initializer.initialized:
            if type not in self._paired and not type.hidden and not initializer.is_live(type):
                self._paired.add(type)
                if type.is_system or type.is_enum:
                    self._pair_statics(type)
        self._pair_mirrors()
        for text, handle in heap.interned.items():
            if text not in self._paired:
                self._paired.add(text)
                self.java.pairLiteral(java_chars(text), self.heap_address, handle)

    def _pair_mirrors(self) -> None:
        for hub, type in self._heap.mirrors.items():
            if hub not in self._paired:
                self._paired.add(hub)
                self.java.pair(self._vm.types.find_class(type), self.heap_address, hub)

    def _pair_statics(self, type: JavaType) -> None:
        heap = self._heap
        for field in type.fields:
            is_constant = field.is_static and field.is_final and field.kind is OBJECT
            if is_constant and (handle := heap.read(OBJECT, heap.static_offset(field))):
                holder, name = self._class_of(type), heap.type_of(handle).binary_name
                self.java.pairConstant(holder, field.name, name, self.heap_address, handle)

    def list_enum_constants(self) -> None:
        """For EnumMap, EnumSet and `valueOf`. The classes must be initialised by now."""
        field = self._vm.meta.lookup("java/lang/Class").find_field("enumConstants")
        initializer = self._vm.initializer
        if field is not None and field in self._used:
            for type in dict.fromkeys((*initializer.initialized, *self._heap.instantiated)):
                if type.is_enum and initializer.is_live(type) and type not in self._listed_enums:
                    if not initializer.is_ready(type):  # To ask would be to wait for our caller.
                        raise DeviceError(f"the enum {type} is still being initialised")
                    self._listed_enums.add(type)
                    hub, offset = self._heap.hub(type), self._heap.field_offset(field)
                    self.java.defineConstants(self._class_of(type), hub, offset)


def _may_take_a_spin_lock(node: Node) -> bool:
    if not isinstance(node, AtomicNode) or node.update is Update.ADD or not node.position:
        return False
    return any(
        at.method.holder.provenance is not Provenance.RUNTIME for at in node.position.chain()
    )
