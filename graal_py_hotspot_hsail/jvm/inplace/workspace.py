"""The workspace is one `long[]`, through which a kernel and the JVM talk.

graal_py.inplace.WorkspaceLayout declares its fixed words, and tells their offsets. The slots follow
them. A kernel's only argument is the workspace's address, so it holds no address of one run.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.meta.kinds import LONG, JavaKind
from graal_py.nodes.memory import HeapBaseNode, ReadNode, WriteNode
from graal_py_hotspot_hsail.jvm.inplace.nodes import SlotNode
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig, OopEncoding

_MAX_SLOTS = 1 << 11  # A new object's mark word has room for the number of one.


def live_config(layout: dict[str, int], jdk_version: int) -> HotSpotVMConfig:
    """Return the object layout that a running JVM has reported."""
    oops = OopEncoding(
        compressed=layout["referenceSize"] < LONG.size,
        shift=layout["oopShift"],
        origin=0,
        has_base=bool(layout["oopsHaveBase"]),
        max_heap_size=0,
    )
    return HotSpotVMConfig(
        oops,
        jdk_version,
        hash_shift=layout["hashShift"],
        hub_offset=layout["hubOffset"],
        hub_shift=layout["hubShift"],
        header_size=layout["headerSize"],
        array_length_offset=layout["arrayLengthOffset"],
        array_base_offset=layout["arrayBaseOffset"],
        object_alignment=layout["objectAlignment"],
        card_shift=layout["cardShift"],
    )


@dataclass
class Workspace:
    """Gives the nodes that read and write a kernel's workspace, and numbers its slots."""

    layout: dict[str, int]
    slots: list[Plain] = field(default_factory=list)  # What the JVM is to put in each.
    _numbers: dict[Hashable, int] = field(default_factory=dict)

    def read(self, word: str) -> Node:
        """Read a word that the code itself may change."""
        return ReadNode(LONG, HeapBaseNode(), self.layout[word])

    def write(self, word: str, value: Node) -> Node:
        return WriteNode(LONG, HeapBaseNode(), self.layout[word], value)

    def fixed(self, word: str, kind: JavaKind = LONG) -> Node:
        """Read a word that stays as it is while the kernel runs."""
        return SlotNode(HeapBaseNode(), kind, self.layout[word])

    def number(self, role: str, key: int | str, *details: Plain) -> int:
        """Return the number of the slot that has a role, such as an argument or a class's hub."""
        if (role, key) not in self._numbers:
            if len(self.slots) >= _MAX_SLOTS:
                raise CompileError(f"the kernel has more than {_MAX_SLOTS} constants and classes")
            self._numbers[role, key] = len(self.slots)
            self.slots.append([role, key, *details])
        return self._numbers[role, key]

    def has_slot(self, role: str, key: int | str) -> bool:
        return (role, key) in self._numbers

    def offset(self, role: str, key: int | str) -> int:
        return self.layout["SLOTS"] + LONG.size * self.number(role, key)

    def slot(self, kind: JavaKind, role: str, key: int | str) -> Node:
        return SlotNode(HeapBaseNode(), kind, self.offset(role, key))
