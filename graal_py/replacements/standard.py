"""The substitutions that hold on any target: raw bits, and the primitives of `graalpy.api.Raw`."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from graal_py.graph.node import Node
from graal_py.meta.kinds import DOUBLE, FLOAT, INT, LONG, OBJECT, VOID, JavaKind
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ReinterpretNode
from graal_py.nodes.memory import (
    AddressNode,
    AtomicNode,
    HeapBaseNode,
    MembarNode,
    ReadNode,
    Update,
    WriteNode,
)
from graal_py.nodes.objects import AllocateNode, LoadHubNode, MirrorNode
from graal_py.replacements.registry import Substitutions

LIBRARY = Path(__file__).parent
_RAW = "graalpy/api/Raw"


def standard_substitutions() -> Substitutions:
    substitutions = Substitutions()
    plugins = substitutions.plugins
    for method, kind in {
        "Float.floatToRawIntBits": INT,
        "Float.intBitsToFloat": FLOAT,
        "Double.doubleToRawLongBits": LONG,
        "Double.longBitsToDouble": DOUBLE,
    }.items():
        plugins[f"java/lang/{method}"] = partial(_reinterpret, kind)
    for kind in JavaKind:
        if kind is not VOID:
            name = "Reference" if kind is OBJECT else str(kind).title()
            for suffix in ("", "Volatile"):
                plugins[f"{_RAW}.get{name}{suffix}"] = partial(_read, kind, bool(suffix))
                plugins[f"{_RAW}.put{name}{suffix}"] = partial(_write, kind, bool(suffix))
    for name, update in {
        "getAndAdd": Update.ADD,
        "getAndMaxUnsigned": Update.UNSIGNED_MAX,
        "getAndSet": Update.EXCHANGE,
        "compareAndExchange": Update.COMPARE_AND_EXCHANGE,
    }.items():
        plugins[f"{_RAW}.{name}"] = partial(_update, update)
    plugins[f"{_RAW}.fence"] = lambda b: MembarNode()
    plugins[f"{_RAW}.heap"] = lambda b: HeapBaseNode()
    plugins[f"{_RAW}.classOfHub"] = lambda b, hub: MirrorNode(hub)
    plugins[f"{_RAW}.allocate"] = lambda b, hub, size: AllocateNode(hub, size)
    plugins[f"{_RAW}.hubOf"] = lambda b, value: LoadHubNode(value)
    plugins["java/lang/Object.getClass"] = lambda b, this: MirrorNode(LoadHubNode(this))
    return substitutions


def _reinterpret(kind: JavaKind, b: Builder, value: Node) -> Node:
    return ReinterpretNode(value, kind)


def _read(kind: JavaKind, volatile: bool, b: Builder, base: Node, offset: Node) -> Node:
    return ReadNode(kind, AddressNode(base, offset, 1), 0, volatile)


def _write(
    kind: JavaKind, volatile: bool, b: Builder, base: Node, offset: Node, value: Node
) -> Node:
    return WriteNode(kind, AddressNode(base, offset, 1), 0, value, volatile)


def _update(update: Update, b: Builder, base: Node, offset: Node, *values: Node) -> Node:
    return AtomicNode(update, values[0].kind, AddressNode(base, offset, 1), 0, list(values))
