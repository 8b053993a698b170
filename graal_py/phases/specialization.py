"""Builds what is known about a launch into its kernel."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.launch_facts import LaunchFacts
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.builder import Builder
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
    if facts.work_items:
        graph.grid_size = facts.work_items
        for id in graph.nodes(WorkItemIdNode):
            graph.replace(id, Builder.at(graph, id).add(WorkItemIdNode(facts.work_items)))
