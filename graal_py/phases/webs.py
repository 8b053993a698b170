"""Finds webs, which are allocations together with the phis in which they meet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.nodes.objects import NewArrayNode, NewInstanceNode
from graal_py.nodes.values import NullConstantNode

Allocation = NewInstanceNode | NewArrayNode


def find_webs(graph: Graph) -> Iterator[list[Node]]:
    """Yield the webs of instances, or of arrays of one type, whose phis add nothing but null."""
    for web in find_open_webs(graph):
        types = {member.type for member in web if isinstance(member, Allocation)}
        is_alike = len(types) == 1 or not any(type.component for type in types)
        if is_alike and not strangers(web):
            yield web


def find_open_webs(graph: Graph) -> Iterator[list[Node]]:
    """Yield all webs, including those whose phis also take objects from elsewhere."""
    allocations = [node for node in graph.nodes(Node) if isinstance(node, Allocation)]
    unclaimed, found = set[Node](allocations), list[Node](allocations)
    for member in found:
        found += (phis := [phi for phi in _phis_of(member) if phi not in unclaimed])
        unclaimed.update(phis)
    for first in allocations:
        if first in unclaimed:
            web: list[Node] = [first]
            unclaimed.remove(first)
            for member in web:
                for other in _phis_of(member) + member.inputs():  # An array's length is in no web.
                    if other in unclaimed:
                        unclaimed.remove(other)
                        web.append(other)
            yield web


def _phis_of(value: Node) -> list[Node]:
    return [user for user in value.usages if isinstance(user, PhiNode)]


def strangers(web: list[Node]) -> list[tuple[PhiNode, Block]]:
    """Return each phi, with the predecessor, that takes an object from outside its web."""
    members = set(web)
    return [
        (phi, source)
        for phi in web
        if isinstance(phi, PhiNode)
        for source, value in phi.values.items()
        if value not in members and not isinstance(value, NullConstantNode)
    ]


def reachable(starts: Iterable[Block], definition: Block | None) -> set[Block]:
    """Return the blocks that can follow before the definition runs again."""
    found, pending = set(), list(starts)
    while pending:
        if (block := pending.pop()) is not definition and block not in found:
            found.add(block)
            pending += block.successors
    return found


def follows(first: Node, second: Node) -> bool:
    """Tell whether the second node comes after the first in one block."""
    current = first.next if first.home is second.home else None
    while current and current is not second:
        current = current.next
    return current is second


def uses_after(site: Node, value: Node) -> list[Node]:
    """Return the users that may still see the value which a node had at a site."""
    if follows(site, value):
        return []
    later = reachable(site.home.successors, value.home)
    return [
        user
        for user in value.usages
        if any(
            used is value and (place.home in later or follows(site, place))
            for used, place in user.uses()
        )
    ]


def nodes_between(first: Node, lasts: Iterable[Node]) -> list[Node]:
    """Return the nodes that may run after one node, and before any of some that it dominates."""
    found: dict[Node, None] = {}
    pending = list(lasts)
    while pending:
        node = pending.pop()
        before = (
            [node.previous] if node.previous else [b.terminator for b in node.home.predecessors]
        )
        pending += (new := [each for each in before if each is not first and each not in found])
        found |= dict.fromkeys(new)
    return list(found)
