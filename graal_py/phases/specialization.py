"""Builds what is known about a launch into its kernel."""

from __future__ import annotations

from math import prod

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.launch_facts import LaunchFacts
from graal_py.meta.kinds import INT, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.groups import KernelOnly, Query, RangeNode
from graal_py.nodes.values import (
    ArrayParameterNode,
    ObjectParameterNode,
    ParameterNode,
    WorkItemIdNode,
    constant,
)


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
    graph.group_size = facts.group_size
    if facts.work_items:
        # Tiles would change the grid, which a kernel that works with its range must not see.
        graph.grid_size = None if graph.has(KernelOnly) else facts.work_items
        for id in graph.nodes(WorkItemIdNode):
            graph.replace(id, Builder.at(graph, id).add(WorkItemIdNode(facts.work_items)))
    for query in graph.nodes(RangeNode):
        if (answer := known_range_value(query, facts)) is not query:
            graph.replace(query, Builder.at(graph, query).add(answer))


def known_range_value(node: RangeNode, facts: LaunchFacts | None) -> Node:
    """Return a size as a constant or an id with its bound, or else the node if that is unknown."""
    size, group = (facts.range_size, facts.group_size) if facts else (None, None)
    match node.query:
        case Query.GLOBAL_ID | Query.GLOBAL_SIZE if size:
            count = size[node.dimension]
        case Query.LOCAL_ID | Query.LOCAL_SIZE if group:
            count = group[node.dimension]
        case Query.GROUP_ID | Query.GROUP_COUNT if size and group:
            count = size[node.dimension] // group[node.dimension]
        case Query.FLAT_LOCAL_ID if group:
            count = prod(group)
        case _:
            return node
    if node.query.is_size:
        return constant(INT, count)
    return RangeNode(node.query, node.dimension, count)
