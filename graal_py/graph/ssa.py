"""Builds SSA form for variables that a phase introduces into a finished graph."""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import JavaKind


class SSAVariable:
    """Finds a variable's value by walking back from its uses, after Braun and others (2013).

    Record what each assigning block leaves in `at_end` first. Every path to a use must pass an
    assignment. The phis are not minimal; canonicalisation removes those that merge one value.
    """

    def __init__(self, kind: JavaKind) -> None:
        self.kind = kind
        self.at_end: dict[Block, Node] = {}
        self._at_start: dict[Block, Node] = {}
        self._unfilled: list[PhiNode] = []

    def value_at_start(self, block: Block) -> Node:
        value = self._find(block)
        while self._unfilled:
            phi = self._unfilled.pop()
            for source in phi.home.predecessors:
                phi.set_value(source, self.at_end.get(source) or self._find(source))
        return value

    def value_at_end(self, block: Block) -> Node:
        return self.at_end.get(block) or self.value_at_start(block)

    def _find(self, block: Block) -> Node:
        chain = []
        while not (value := self._at_start.get(block)):
            chain.append(block)
            assert block.predecessors, "a use that no assignment reaches"
            if len(block.predecessors) > 1:
                value = block.add_phi(PhiNode(self.kind))
                self._unfilled.append(value)
                break
            (block,) = block.predecessors
            if value := self.at_end.get(block):
                break
        self._at_start.update(dict.fromkeys(chain, value))
        return value


def add_definitions(value: Node, definitions: dict[Block, Node]) -> None:
    """Let each use of a value take whichever definition came last, its own or a new one."""
    variable, home = SSAVariable(value.kind), value.home
    variable.at_end = {home: value, **definitions}
    uses = [(user, site) for user in value.usages for used, site in user.uses() if used is value]
    for user, site in uses:
        if isinstance(user, PhiNode):
            user.set_value(site.home, variable.value_at_end(site.home))
        elif site.home is not home and user in value.usages:
            user.replace_input(value, variable.value_at_start(site.home))


def remove_redundant_phis(graph: Graph) -> None:
    """Remove the cycles of phis that only pass one value round, as irreducible loops have them.

    Each phi is taken to be redundant until its inputs are seen to differ.
    """
    phis, meanings, has_changed = list(graph.nodes(PhiNode)), dict[Node, Node](), True
    while has_changed:
        has_changed = False
        for phi in (phi for phi in phis if meanings.get(phi) is not phi):
            known = (v for v in phi.inputs() if v in meanings or not isinstance(v, PhiNode))
            if values := {meanings.get(value, value) for value in known}:
                meaning = values.pop() if len(values) == 1 else phi
                has_changed |= meanings.get(phi) is not meaning
                meanings[phi] = meaning
    for redundant, meaning in meanings.items():
        if meaning is not redundant:
            graph.replace(redundant, meaning)
