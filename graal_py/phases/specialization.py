"""Builds what is known about a launch into its kernel."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from graal_py.graph.graph import Graph
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.values import (
    ArrayParameterNode,
    ObjectParameterNode,
    ParameterNode,
    WorkItemIdNode,
    constant,
)
from graal_py.tiles import TileLimits

ALIGNMENT = 16  # Of the widest access that a device makes in one piece.


@dataclass(frozen=True)
class LaunchFacts:
    """What is known about a launch, for a compilation that serves only such launches.

    Parameters go by their indices. The last two facts are about arrays that travel by address.
    """

    work_items: int | None = None
    values: Mapping[int, int] = field(default_factory=dict)
    arrays: Mapping[int, int | None] = field(default_factory=dict)  # Not null; maybe the length.
    tiles: TileLimits = field(default_factory=TileLimits)
    distinct: bool = False  # No array is passed twice.
    aligned: bool = False


def specialize(facts: LaunchFacts, graph: Graph) -> None:
    for parameter in graph.nodes(ParameterNode):
        b, index = Builder.at(graph, parameter), parameter.index
        if index in facts.values:
            graph.replace(parameter, b.add(constant(parameter.kind, facts.values[index])))
        elif index in facts.arrays and isinstance(parameter, ObjectParameterNode):
            known, length = (OBJECT, index, parameter.type, True), facts.arrays[index]
            node = (
                ObjectParameterNode(*known)
                if length is None
                else ArrayParameterNode(*known, length)
            )
            graph.replace(parameter, b.add(node))
    if facts.work_items:
        graph.grid_size = facts.work_items
        for id in graph.nodes(WorkItemIdNode):
            graph.replace(id, Builder.at(graph, id).add(WorkItemIdNode(facts.work_items)))
