"""What a reference store leaves in the simulator's memory: the encoded oop, and a dirty card."""

import numpy as np
import pytest

from graal_py import CompileError
from graal_py_hotspot_hsail import kernel as kernels
from graal_py_hsail.devices.simulator.device import Simulator
from tests.support.java import compile_java

SOURCE = """class Stores {
    static Object global;

    Object field;
    int number;
    Object[] slots;

    Stores(Object first) {
        slots = new Object[2000];
        slots[0] = slots[1500] = first;
    }

    static void run(Stores holder, Stores other, Object value, int gid) {
        switch (gid) {
            case 0 -> holder.field = value;
            case 1 -> holder.slots[700] = value;
            case 2 -> global = value;
            case 3 -> holder.slots[1500] = other.field;
            default -> other.number = other.slots[0] == null && holder.slots[0] == value ? 5 : -1;
        }
    }
}
"""

GIB, CARD = 1 << 30, 512
# For each mode: the heap's range that a wrong width or sign would get wrong, and the encoding.
MODES = {
    "off": (range(4 * GIB, 1 << 64), lambda address, base: address),
    "unscaled": (range(2 * GIB, 4 * GIB), lambda address, base: address),
    "zero-based": (range(16 * GIB, 32 * GIB), lambda address, base: address >> 3),
    "based-unscaled": (range(32 * GIB, 1 << 64), lambda address, base: address - base),
    "based": (range(32 * GIB, 1 << 64), lambda address, base: address - base >> 3),
}
# With a base, it is the offset in the heap that must be large.
SKIPPED = {"based-unscaled": 2 * GIB, "based": 4 * GIB}


class Spy(Simulator):
    """Keeps the memory that it was given, by name."""

    def __init__(self):
        super().__init__()
        self.buffers = {}

    def map(self, name, host):
        return self.buffers.setdefault(name, super().map(name, host))

    def map_at(self, name, host, address):
        return self.buffers.setdefault(name, super().map_at(name, host, address))


@pytest.mark.parametrize("mode", MODES)
def test_stores_encode_the_oop_and_dirty_the_slot_s_card(mode, monkeypatch):
    kernel, spy = compile_java(SOURCE, compressed_oops=mode), Spy()
    monkeypatch.setattr(kernels, "open_device", lambda name: spy)
    heap, (addresses, encode) = kernel._vm.heap, MODES[mode]
    heap.hub(heap.meta.lookup("[Ljava/lang/Object;"))  # Classes must lie low.
    heap.limit += SKIPPED.get(mode, 0)
    heap.reserve(heap.limit)
    heap.top += SKIPPED.get(mode, 0)  # Pages that are never touched take no memory.
    value = kernel.new("Stores", None)
    holder, other = kernel.new("Stores", value), kernel.new("Stores", None)

    kernel.launch(5, holder, other, value)

    memory, cards = spy.buffers["the heap"], spy.buffers["the card table"]
    base, width = memory.address, 8 if mode == "off" else 4
    type, slots = kernel._vm.main_class, heap.get(holder._handle, "slots")
    oop = encode(base + value._handle, base)
    expected = {
        holder._handle + heap.field_offset(type.find_field("field")): oop,
        slots + 16 + 700 * width: oop,
        heap.hub(type) + heap.field_offset(type.find_field("global")): oop,
        slots + 16 + 1500 * width: 0,  # Null gains and loses no base.
    }
    assert base + value._handle in addresses
    assert {
        at: int.from_bytes(memory.host[at : at + width], "little") for at in expected
    } == expected
    dirty = np.flatnonzero(cards.host[: heap.top // CARD + 1] != 0xFF)
    assert dirty.tolist() == sorted({(base + at) // CARD - base // CARD for at in expected})
    assert not cards.host[dirty].any()
    assert other.number == 5 and holder.field is value


def test_a_class_cannot_start_life_beyond_what_a_header_can_name():
    kernel = compile_java(SOURCE)
    kernel._vm.heap.reserve(3 * GIB)
    kernel._vm.heap.top += 2 * GIB
    with pytest.raises(CompileError, match="first used with 2 GiB in the heap"):
        kernel.new("java.util.ArrayList")
