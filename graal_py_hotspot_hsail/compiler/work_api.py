"""Compiles the calls of `graal_py.api`: to the Java of `graalpy.groups`, and then to nodes."""

from __future__ import annotations

from functools import partial

from graal_py.graph.node import Node
from graal_py.java.world import World
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import BYTE, DOUBLE, FLOAT, INT, LONG, SHORT, JavaKind
from graal_py.meta.types import Provenance, SourcePosition
from graal_py.nodes.builder import Builder
from graal_py.nodes.groups import (
    BallotNode,
    BarrierNode,
    GroupArrayNode,
    Query,
    RangeNode,
    ShuffleNode,
)
from graal_py.nodes.logic import LogicNegationNode, equals
from graal_py.nodes.memory import Update
from graal_py.nodes.objects import UpdateIndexedNode
from graal_py.nodes.values import ConstantNode
from graal_py.replacements.registry import Plugin, Substitutions
from graal_py_hsail.asm.instructions import WAVESIZE

_WORK, _ATOMIC = "graalpy/groups/Work", "graalpy/groups/Atomic"
_QUERIES = {
    "globalId": Query.GLOBAL_ID,
    "globalSize": Query.GLOBAL_SIZE,
    "localId": Query.LOCAL_ID,
    "localSize": Query.LOCAL_SIZE,
    "groupId": Query.GROUP_ID,
    "groupCount": Query.GROUP_COUNT,
}
_ELEMENTS = {f"{kind}s": kind for kind in (BYTE, SHORT, INT, LONG, FLOAT, DOUBLE)}
_UPDATES = {
    "add": Update.ADD,
    "min": Update.MIN,
    "max": Update.MAX,
    "exchange": Update.EXCHANGE,
    "compareAndExchange": Update.COMPARE_AND_EXCHANGE,
}


def register_work_api(substitutions: Substitutions, meta: MetaAccess, world: World) -> None:
    """Add the substitutions for `Work` and `Atomic` to those of one compilation."""
    arrays = [f"group{name.title()}" for name in _ELEMENTS]
    for name in (*_QUERIES, *arrays, "barrier", "laneId", "laneCount", "shuffle", "ballot"):
        substitutions.redirects[f"graal_py/api/Work.{name}"] = _WORK
    for name in ("getAndAdd", "getAndMin", "getAndMax", "getAndSet", "compareAndSet"):
        substitutions.redirects[f"graal_py/api/Atomic.{name}"] = _ATOMIC
    natives: dict[str, Plugin] = {
        **{f"{name}In": partial(_ask, query) for name, query in _QUERIES.items()},
        **{name: partial(_group_array, meta, kind) for name, kind in _ELEMENTS.items()},
        "barrier": lambda b: BarrierNode(),
        "laneId": lambda b: RangeNode(Query.LANE_ID, 0, WAVESIZE),
        "ballot": lambda b, vote: BallotNode(_is_set(vote)),
        "permute": lambda b, value, lane, absent: ShuffleNode(value, lane, _is_set(absent)),
    }
    for name, plugin in natives.items():
        substitutions.plugins[f"{_WORK}.{name}"] = partial(_in_kernel, world, plugin)
    for name, update in _UPDATES.items():
        substitutions.plugins[f"{_ATOMIC}.{name}"] = partial(_update, update)


def _in_kernel(world: World, plugin: Plugin, b: Builder, *arguments: Node) -> Node:
    """Make a node at the user's line, and ask for its function to be inlined if it is in one."""
    if b.graph.method and not b.graph.is_kernel:
        world.kernel_only.add(b.graph.method)
    made = plugin(b, *arguments)
    made.position = _call_site(b)
    return made


def _call_site(b: Builder) -> SourcePosition | None:
    """Return the place that has called into our runtime, if the graph is not of the runtime."""
    places = b.position.chain() if b.position else ()
    return next(
        (at for at in places if at.method.holder.provenance is not Provenance.RUNTIME), None
    )


def _ask(query: Query, b: Builder, dimension: ConstantNode) -> Node:
    return RangeNode(query, dimension.value)


def _group_array(meta: MetaAccess, element: JavaKind, b: Builder, length: Node) -> Node:
    at = _call_site(b)
    site = f"{at.method.holder.name}.{at.method.name}{at.method.descriptor}@{at.bci}" if at else ""
    return GroupArrayNode(site, meta.type_of(f"[{element.letter}"), length)


def _is_set(flag: Node) -> Node:
    return LogicNegationNode(equals(flag, 0))


def _update(update: Update, b: Builder, array: Node, index: Node, *values: Node) -> Node:
    made = UpdateIndexedNode(update, values[0].kind, array, index, list(values))
    made.position = _call_site(b)
    return made
