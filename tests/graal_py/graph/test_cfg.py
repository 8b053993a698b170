"""Dominators, loops and liveness on random graphs, against networkx."""

import random
from dataclasses import dataclass, field

import networkx as nx
import pytest

from graal_py.graph.cfg import ControlFlowGraph, members


@dataclass(eq=False)
class Vertex:
    successors: list = field(default_factory=list, repr=False)


@pytest.fixture(scope="module")
def samples():
    found = []
    for seed in range(150):
        rng = random.Random(seed)
        vertices = [Vertex() for _ in range(rng.randint(1, 18))]
        for index, vertex in enumerate(vertices):
            vertex.successors = vertices[index + 1 : index + 2] * (rng.random() < 0.8)
            vertex.successors += rng.choices(vertices, k=rng.choice([0, 0, 1, 1, 2]))
        whole = nx.DiGraph({vertex: vertex.successors for vertex in vertices})
        reached = whole.subgraph({vertices[0], *nx.descendants(whole, vertices[0])})
        found.append((ControlFlowGraph(vertices[0]), nx.DiGraph(reached)))
    return found


def test_dominators(samples):
    for cfg, graph in samples:
        parents = {cfg.entry: cfg.entry} | nx.immediate_dominators(graph, cfg.entry)
        assert cfg.immediate_dominator == parents
        tree = nx.DiGraph([(parent, child) for child, parent in parents.items()])
        above = {block: nx.ancestors(tree, block) | {block} for block in graph}
        for a in graph:
            for b in graph:
                assert cfg.dominates(a, b) == (a in above[b])
                assert above[cfg.common_dominator(a, b)] == above[a] & above[b]


def test_loops_are_the_cycles_that_remain_without_outer_headers(samples):
    def check(loops, graph):
        parts = nx.strongly_connected_components(graph)
        cycles = {frozenset(part) for part in parts if graph.subgraph(part).number_of_edges()}
        assert {frozenset(loop.blocks) for loop in loops} == cycles
        for loop in loops:
            check(loop.children, graph.subgraph(loop.blocks.keys() - {loop.header}))

    for cfg, graph in samples:
        check([loop for loop in cfg.loops if loop.depth == 1], graph)
        for loop in cfg.loops:
            assert loop.irreducible != all(cfg.dominates(loop.header, b) for b in loop.blocks)
    assert {loop.irreducible for cfg, _ in samples for loop in cfg.loops} == {True, False}


def test_loop_order_keeps_loops_together_and_goes_back_only_to_headers(samples):
    for cfg, graph in samples:
        place = {block: index for index, block in enumerate(cfg.loop_order)}
        for loop in cfg.loops:
            start = place[loop.header]
            assert set(cfg.loop_order[start : start + len(loop.blocks)]) == set(loop.blocks)
        for a, b in graph.edges:
            assert place[a] < place[b] or any(x.header is b and a in x.blocks for x in cfg.loops)


def test_a_variable_is_live_where_a_path_leads_to_a_read(samples):
    rng = random.Random(0)
    for cfg, graph in samples:
        reader, writer = rng.choices(cfg.blocks, k=2)
        effects = {block: (int(block is reader), int(block is writer)) for block in graph}
        passable = graph.subgraph(set(graph) - ({writer} - {reader}))
        live = {block for block, bits in cfg.live_in(effects.get).items() if bits}
        assert live == nx.ancestors(passable, reader) | {reader}


def test_a_long_chain_needs_no_deep_stack():
    chain = [Vertex() for _ in range(20_000)]
    for vertex, following in zip(chain, [*chain[1:], chain[1]], strict=True):
        vertex.successors = [following]
    cfg = ControlFlowGraph(chain[0])
    assert cfg.dominates(chain[1], chain[-1])
    assert cfg.loop_order == chain


def test_members():
    assert list(members(1 << 70 | 0b101)) == [70, 2, 0]
