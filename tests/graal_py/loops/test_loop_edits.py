"""Preheaders, copies of iterations, and invariance."""

import pytest

from graal_py.graph.node import Node
from graal_py.graph.text import number_nodes, parse_graph
from graal_py.loops.cloning import peel, size_of
from graal_py.loops.invariance import Invariants
from graal_py.loops.shape import always_run, ensure_preheader, latches
from tests.support.graphs import assert_valid

# Two ways in, two ways round, and a value that outlives the loop.
TANGLED = """
b0: v0 = Parameter int 0
    v1 = Parameter int 1
    v2 = IntegerLessThan v0 v1
    If v2 b1 b2
b1: Goto b2
b2: v3 = Phi int [b0 v0 b1 v1 b3 v5 b4 v3]
    v4 = Phi int [b0 v1 b1 v1 b3 v4 b4 v5]
    v5 = IntegerAdd v3 v4
    Goto b3
b3: v6 = IntegerLessThan v5 v0
    If v6 b2 b4
b4: If v2 b2 b5
b5: Return [v5]
"""


def tangled():
    graph = parse_graph(TANGLED)
    return graph, graph.cfg().loops[0], {name: x for x, name in number_nodes(graph).items()}


def test_latches_and_the_blocks_that_always_run():
    graph, loop, named = tangled()
    assert latches(loop) == [named["b3"], named["b4"]]
    assert list(always_run(graph.cfg(), loop)) == [named["b3"], named["b2"]]


def test_a_preheader_merges_only_the_values_that_differ():
    graph, loop, named = tangled()
    preheader = ensure_preheader(loop)
    assert_valid(graph, "with a preheader")
    (merged,) = preheader.phis()
    assert merged.values == {named["b0"]: named["v0"], named["b1"]: named["v1"]}
    assert [phi.values[preheader] for phi in loop.header.phis()] == [merged, named["v1"]]
    assert set(loop.header.predecessors) == {preheader, *latches(loop)}
    assert ensure_preheader(loop) is preheader


def test_a_block_that_also_goes_round_the_loop_is_no_preheader():
    graph = parse_graph("b0: v0 = Parameter boolean 0\nIf v0 b1 b2\nb1: Goto b1\nb2: Return []")
    (loop,) = graph.cfg().loops
    loop.header.is_cold = True
    preheader = ensure_preheader(loop)
    assert_valid(graph, "with a preheader")
    assert preheader.successors == [loop.header]
    assert preheader.is_cold


def test_each_peeled_iteration_reaches_the_uses_after_the_loop():
    graph, loop, named = tangled()
    peeled = peel(loop, 2)
    assert_valid(graph, "after peeling")
    assert [len(copies) for copies in peeled] == [size_of(loop)] * 2
    (result,) = named["b5"].terminator.values
    assert set(result.inputs()) == {named["v5"], *(copies[named["v5"]] for copies in peeled)}
    assert [each.header for each in graph.cfg().loops] == [loop.header]


@pytest.mark.parametrize(
    "effect, invariant",
    [
        ("Write int v0 0 v2 false 2", "v0 v1 v3 v4 v5"),
        ("Write int v0 0 v2 false 1", "v0 v1 v3"),
        ("Membar", "v0 v1 v3"),
    ],
)
def test_a_read_is_invariant_unless_the_loop_may_write_its_place(effect, invariant):
    graph = parse_graph(f"""
        b0: v0 = Parameter object 0
            v1 = Parameter int 1
            Goto b1
        b1: v2 = Phi int [b0 v1 b1 v6]
            v3 = IntegerMul v1 v1
            v4 = Read int v0 0 false 1
            v5 = IntegerAdd v4 v3
            v6 = IntegerAdd v2 v5
            {effect}
            Goto b1
    """)
    invariants, names = Invariants(graph.cfg().loops[0]), number_nodes(graph)
    values = [node for node in graph.nodes(Node) if node.usages]
    assert [names[value] for value in values if value in invariants] == invariant.split()
