"""Finds webs, which are allocations together with the phis in which they meet."""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.nodes.objects import NewArrayNode, NewInstanceNode
from graal_py.nodes.values import NullConstantNode

Allocation = NewInstanceNode | NewArrayNode


def find_webs(graph: Graph) -> Iterator[list[Node]]:
    """Yield the webs of instances, or of arrays of one type, whose phis add nothing but null."""
    seen: set[Node] = set()
    for first in graph.nodes(Node):
        if isinstance(first, Allocation) and first not in seen:
            web: list[Node] = [first]
            seen.add(first)
            for member in web:
                linked = [user for user in member.usages if isinstance(user, PhiNode)]
                for other in linked + member.inputs() if isinstance(member, PhiNode) else linked:
                    if other not in seen and not isinstance(other, NullConstantNode):
                        seen.add(other)
                        web.append(other)
            closed = all(isinstance(member, Allocation | PhiNode) for member in web)
            types = {member.type for member in web if isinstance(member, Allocation)}
            if closed and (len(types) == 1 or not any(type.component for type in types)):
                yield web
