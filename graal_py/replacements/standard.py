"""Registers the substitutions for any target: raw bits, `graalpy.api` and Unsafe's accesses."""

from __future__ import annotations

from functools import partial

from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.meta.heap import ConstantHeap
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
from graal_py.nodes.values import ConstantNode, constant
from graal_py.replacements.registry import Plugin, Substitutions

_RAW, _UNSAFE = "graalpy/api/Raw", "jdk/internal/misc/Unsafe"
_OBJECT = "Ljava/lang/Object;"


def standard_substitutions(heap: ConstantHeap) -> Substitutions:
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
            _register_accesses(plugins, kind)
    for name, update in {
        "getAndAdd": Update.ADD,
        "getAndMaxUnsigned": Update.UNSIGNED_MAX,
        "getAndSet": Update.EXCHANGE,
        "compareAndExchange": Update.COMPARE_AND_EXCHANGE,
    }.items():
        plugins[f"{_RAW}.{name}"] = plugin = partial(_update, update)
        for type in ("Int", "Long", "Reference"):  # Each is as strong as the strongest.
            for order in ("", "Acquire", "Release"):
                plugins[f"{_UNSAFE}.{name}{type}{order}"] = _with_receiver(plugin)
    plugins[f"{_RAW}.fence"] = fence = lambda b: MembarNode()
    plugins |= {f"{_UNSAFE}.{k}Fence": _with_receiver(fence) for k in ("load", "store", "full")}
    plugins["graalpy/api/Unsupported.trap"] = partial(_refuse, heap)
    plugins[f"{_RAW}.heap"] = lambda b: HeapBaseNode()
    plugins[f"{_RAW}.classOfHub"] = lambda b, hub: MirrorNode(hub)
    plugins[f"{_RAW}.allocate"] = lambda b, hub, size: AllocateNode(hub, size)
    plugins[f"{_RAW}.hubOf"] = lambda b, value: LoadHubNode(value)
    plugins["java/lang/Object.getClass"] = lambda b, this: MirrorNode(LoadHubNode(this))
    # A work-item is one thread, so it evaluates every stream in sequence.
    plugins["java/util/stream/AbstractPipeline.isParallel"] = lambda b, this: constant(INT, 0)
    return substitutions


def _register_accesses(plugins: dict[str, Plugin], kind: JavaKind) -> None:
    name, type = ("Reference", _OBJECT) if kind is OBJECT else (str(kind).title(), kind.letter)
    for order in ("", "Volatile"):
        for verb, access, rest in (("get", _read, f"){type}"), ("put", _write, f"{type})V")):
            plugin = plugins[f"{_RAW}.{verb}{name}{order}"] = partial(access, kind, bool(order))
            plugins[f"{_UNSAFE}.{verb}{name}{order}({_OBJECT}J{rest}"] = _with_receiver(plugin)


def _with_receiver(plugin: Plugin) -> Plugin:
    return lambda b, receiver, *arguments: plugin(b, *arguments)


def _refuse(heap: ConstantHeap, b: Builder, reason: ConstantNode, hint: ConstantNode) -> Node:
    raise CompileError(heap.text_of(reason.value), hint=heap.text_of(hint.value))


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
