"""Leads the paths that bring null to a merge past the test for null that follows it.

A method that returns an object or null is inlined as such a merge. Once the object is replaced by
its fields, every path through it would have to set them all, and lanes would blend each one.
"""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import PhiNode
from graal_py.graph.ssa import add_definitions
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.logic import IsNullNode


def thread_null_tests(graph: Graph) -> Iterator[None]:
    headers, changed = {loop.header for loop in graph.cfg().loops}, False
    for block in graph.blocks():
        match block.body(), block.terminator:
            case [IsNullNode(PhiNode() as phi) as test], IfNode(condition, if_null):
                is_own = phi.home is block and condition is test and len(test.usages) == 1
                if not is_own or block in headers:
                    continue
                _absorb_merges(block, headers)
                nulls = [source for source, value in phi.values.items() if value.stamp.always_null]
                if 0 < len(nulls) < len(phi.values):
                    _bypass(block, nulls, if_null)
                    changed = True
    if changed:
        yield


def _absorb_merges(merge: Block, headers: set[Block]) -> None:
    """Make one merge of those that only pass values on to it, as nested calls leave them."""
    pending = list(merge.predecessors)
    for inner in pending:
        sources, own = list(inner.predecessors), inner.phis()
        is_empty = own and not inner.body() and isinstance(inner.terminator, GotoNode)
        users = {user for phi in own for user in phi.usages}
        is_apart = inner not in headers and merge.predecessors.keys().isdisjoint(sources)
        if is_empty and is_apart and users.issubset(merge.phis()):
            for phi in merge.phis():
                value = phi.values[inner]
                passed = next((each.values for each in own if each is value), {})
                for source in sources:
                    phi.set_value(source, passed.get(source, value))
            for source in sources:
                source.redirect(inner, merge)
            merge.forget_predecessor(inner)
            for node in inner.nodes():
                inner.remove(node)
            pending += sources


def _bypass(merge: Block, sources: list[Block], target: Block) -> None:
    """Give some of a merge's predecessors a merge of their own, which goes on to the target."""
    twin = Block()
    copies = {
        phi: twin.insert(PhiNode(phi.kind, {source: phi.values[source] for source in sources}))
        for phi in merge.phis()
    }
    twin.insert(GotoNode(target))
    for phi in target.phis():
        phi.set_value(twin, phi.values[merge])
    for source in sources:
        source.redirect(merge, twin)
    for phi, copy in copies.items():
        add_definitions(phi, {twin: copy})
