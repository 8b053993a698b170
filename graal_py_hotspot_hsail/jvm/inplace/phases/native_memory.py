"""Makes accesses to buffers and segments safe across stops, and cheap in loops."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.nodes.builder import Builder
from graal_py.nodes.memory import ELEMENTS_LOCATION, ReadNode, WriteNode
from graal_py.nodes.objects import LoadFieldNode
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.shortcuts import ACCESS

_LIFELINES = {("java/nio/Buffer", "address"), ("jdk/internal/foreign/MemorySessionImpl", "state")}


def reread_lifelines(heap: LiveConstants, graph: Graph) -> None:
    """Make each access read its buffer's address and its session's state anew.

    Polls are added to loops only after their loads have been hoisted, but raw reads stay. So a
    work-item sees a session that was closed during a stop, and its frame refers to the buffer or
    the session for as long as it uses the memory, which keeps their cleaners away.
    """
    for load in graph.nodes(LoadFieldNode):
        if (load.field.holder.name, load.field.name) in _LIFELINES:
            read = ReadNode(load.field.kind, load.inputs()[0], heap.field_offset(load.field))
            graph.replace(load, Builder.at(graph, load).add(read))


def locate_data_writes(graph: Graph) -> None:
    """Note that a write to a buffer or a segment changes no field, so that its limit can stay."""
    for write in graph.nodes(WriteNode):
        if write.position and write.position.method.holder.name == ACCESS:
            write.location = ELEMENTS_LOCATION
