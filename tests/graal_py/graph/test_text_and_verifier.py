"""The text form parses back, and the verifier notices each broken invariant."""

import re
from types import new_class

import pytest

from graal_py.graph.node import Node, node
from graal_py.graph.text import format_graph, parse_graph
from graal_py.graph.verifier import verify
from graal_py.nodes.integer import IntegerAddNode
from graal_py_hotspot_hsail.compiler.methods import entry_point, select_method
from tests.support.graphs import assert_valid, verifying, virtual_machine

VARIED = """
class Varied {
    static volatile long counter;
    float größe;
    Varied next;

    static int depth(Varied v) { return v == null ? 0 : 1 + depth(v.next); }

    static void run(float[] a, Object[] objects, int gid) {
        Varied v = new Varied();
        for (int i = 0; i < a.length; i++) {
            switch (i % 5) {
                case 0 -> v.größe += Math.max(a[i], -0.0f);
                case 1 -> objects[i] = objects[gid] instanceof Varied ? v : "# [text]";
                case 4 -> counter = depth(v);
                default -> a[i] = a[i + 1] = (float) Math.sqrt(counter / i);
            }
        }
    }
}
"""

LOOP = """
b0: v0 = Parameter int 0
    Goto b1
b1: v1 = Phi int [b0 v0 b2 v3]
    v2 = IntegerLessThan v1 v0
    If v2 b2 b3
b2: v3 = IntegerAdd v1 v0
    Goto b1
b3: Return [v1]
"""


def test_every_stage_of_a_compilation_parses_back():
    vm, names = virtual_machine(VARIED), set()

    def round_trip(phase, graph):
        text = re.sub(r"(?m) +# \S+\.java:\d+$", "", format_graph(graph))
        parsed = parse_graph(format_graph(graph), vm.meta)
        assert_valid(parsed, "as parsed")
        assert format_graph(parsed) == text
        names.update(re.findall(r"\b[A-Z]\w+", text))

    with verifying(round_trip):
        vm.engine.compile([entry_point(select_method(vm.main_class, "run"))])
    assert names >= {"Phi", "IntegerSwitch", "Invoke", "StoreField", "Guard", "Atomic", "Write"}


@pytest.mark.parametrize(
    "text",
    [
        "b0: Retrun []",
        "b0: Return [v7]",
        "b0: v0 = Parameter integer 0",
        "b0: v0 = Parameter int",
        'b0: v0 = NewInstance "LNeedsAClassPath;"',
    ],
)
def test_bad_text_is_a_value_error(text):
    with pytest.raises(ValueError, match=r"lacks or misspells|without a class path"):
        parse_graph(text)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("Return [v1]", "Return [v3]", "does not dominate its use"),
        ("[b0 v0 b2 v3]", "[b0 v3 b2 v3]", "does not dominate its use"),
        ("[b0 v0 b2 v3]", "[b0 v0]", "a phi without one value for each predecessor"),
        ("[b0 v0 b2 v3]", "[b0 v0 b2 v2]", "whose kind is boolean"),
        ("If v2 b2 b3", "If v1 b2 b3", "whose kind is int"),
        ("v3 = IntegerAdd v1 v0", "v3 = IntegerAdd v1 v2", "whose kind is boolean"),
        ("b3: Return [v1]", "b3: v4 = IntegerAdd v1 v1", "does not end in its only control node"),
        ("b3: Return [v1]", "b3: Return []\nReturn []", "does not end in its only control node"),
        ("b3: Return [v1]", "b3: Goto b0", "the entry block has predecessors"),
        ("b3: Return [v1]", "b3: Return []\nb4: Goto b3", "not the blocks that lead to it"),
        ("If v2", "v4 = Phi int [b0 v0 b2 v0]\nIf v2", "has a phi after another node"),
    ],
)
def test_broken_text(old, new, problem):
    assert list(verify(parse_graph(LOOP))) == []
    assert problem in "\n".join(verify(parse_graph(LOOP.replace(old, new))))


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda add: setattr(add, "y", add.x), "the usages of"),
        (lambda add: add.home.remove(add), "which is not in the graph"),
        (lambda add: setattr(add, "block", add.x.home), "holds a node of another block"),
        (lambda add: add.home.move_here(add, None), "only control node"),
        (lambda add: add.y.home.move_here(add, add.y), "does not dominate its use"),
    ],
)
def test_broken_edits(damage, problem):
    graph = parse_graph(LOOP)
    damage(next(graph.nodes(IntegerAddNode)))
    assert problem in "\n".join(verify(graph))


@pytest.mark.parametrize("type", ["Node | None", "PhiNode", "tuple[Node, ...]", "Block | None"])
def test_a_field_that_would_not_be_an_edge_is_refused(type):
    with pytest.raises(TypeError, match=re.escape(f"OddNode.x is typed {type}")):
        node(new_class("OddNode", (Node,), {}, lambda d: d.update(__annotations__={"x": type})))
