"""Trip counts and counters' bounds agree with running the loop."""

import operator
from itertools import product

import pytest

from graal_py.graph.text import parse_graph
from graal_py.loops.counters import find_counters
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import INT, LONG
from graal_py.nodes.builder import Builder
from graal_py.nodes.values import ConstantNode, ParameterNode
from tests.support.graphs import assert_valid

MOST_RUN = 60
RELATIONS = {  # What keeps the loop going, and that as a branch.
    "<": (operator.lt, "i limit", "b2 b3"),
    "<=": (operator.le, "limit i", "b3 b2"),
    ">": (operator.gt, "limit i", "b2 b3"),
    ">=": (operator.ge, "i limit", "b3 b2"),
}


def loop_graph(kind, relation, step, start_and_limit):
    _, operands, targets = RELATIONS[relation]
    return parse_graph(f"""
        b0: {start_and_limit}
            step = IntegerConstant {kind.name.lower()} {step}
            Goto b1
        b1: i = Phi {kind.name.lower()} [b0 start b2 next]
            less = IntegerLessThan {operands}
            If less {targets}
        b2: next = IntegerAdd i step
            Goto b1
        b3: Return []
    """)


def counters(graph):
    cfg = graph.cfg()
    return list(find_counters(cfg, cfg.loops[0]))


def run(kind, relation, step, start, limit):
    """The values that the counter takes, up to one that has wrapped or to MOST_RUN passes."""
    values = [start]
    while RELATIONS[relation][0](values[-1], limit) and len(values) <= MOST_RUN:
        values.append(values[-1] + step)
        if kind.wrap(values[-1]) != values[-1]:
            break
    return values


def evaluate(node, *arguments):
    if isinstance(node, ParameterNode):
        return arguments[node.index]
    if isinstance(node, ConstantNode):
        return node.value
    return node.compute(*(evaluate(value, *arguments) for value in node.inputs()))


def edge_values(kind):
    return [base + n for base in (kind.min, -4, kind.max - 7) for n in (0, 1, 2, 3, 4, 7)]


def steps(kind, relation):
    sizes = [1, 2, 3, 7, kind.max // 9, kind.max]
    return sizes if "<" in relation else [-size for size in sizes] + [kind.min]


def assert_agrees(passes, values):
    assert passes == len(values) - 1 if len(values) <= MOST_RUN else passes >= MOST_RUN


@pytest.mark.parametrize("relation", RELATIONS)
def test_an_int_counter_between_any_two_values(relation):
    for step in steps(INT, relation):
        graph = loop_graph(INT, relation, step, "start = Parameter int 0\nlimit = Parameter int 1")
        count = trip_count(*counters(graph))
        for start, limit in product(edge_values(INT), repeat=2):
            values = run(INT, relation, step, start, limit)
            if evaluate(count.may_wrap, start, limit):
                # It is so cautious only if some start would wrap.
                last = next(
                    v for v in (limit, limit - 1, limit + 1) if RELATIONS[relation][0](v, limit)
                )
                assert INT.wrap(last + step) != last + step
            else:
                assert INT.wrap(values[-1]) == values[-1]
                assert_agrees(evaluate(count.passes, start, limit), values)


@pytest.mark.parametrize("kind, relation", list(product([INT, LONG], RELATIONS)))
def test_constant_bounds(kind, relation):
    name, known = kind.name.lower(), 0
    for step, start, limit in product(steps(kind, relation), *[edge_values(kind)[::2]] * 2):
        text = f"start = IntegerConstant {name} {start}\nlimit = IntegerConstant {name} {limit}"
        (counter,) = counters(loop_graph(kind, relation, step, text))
        values, count = run(kind, relation, step, start, limit), trip_count(counter)
        if bounds := counter.bounds():
            assert bounds.low <= min(values) and max(values) <= bounds.high
        if count and (passes := count.bounds()):
            known += 1
            assert bounds and passes.low == passes.high
            assert_agrees(passes.low, values)
    assert known > 200


WINDOW = """
    x = Parameter int 0
    mask = IntegerConstant int {mask}
    middle = And x mask
    before = IntegerConstant int {before}
    after = IntegerConstant int {after}
    start = IntegerAdd middle before
    limit = IntegerAdd middle after
"""


@pytest.mark.parametrize("relation", RELATIONS)
def test_a_term_of_both_start_and_limit_cancels(relation):
    for step, before, after in product(steps(INT, relation)[:4], (-5, 0, 2), (-3, 2, 9)):
        text = WINDOW.format(mask=1023, before=before, after=after)
        passes = trip_count(*counters(loop_graph(INT, relation, step, text))).bounds()
        assert passes.low == passes.high == len(run(INT, relation, step, before, after)) - 1


def test_a_term_does_not_cancel_if_the_limit_may_have_wrapped():
    text = WINDOW.format(mask=INT.max, before=0, after=3)
    count = trip_count(*counters(loop_graph(INT, "<", 1, text)))
    assert [evaluate(count.passes, x) for x in (5, INT.max - 1)] == [3, 0]
    assert count.bounds().low == 0


def test_a_long_counter_has_a_count_only_if_a_long_holds_it():
    def count(start):
        text = f"start = {start}\nlimit = Parameter long 0"
        return trip_count(*counters(loop_graph(LONG, "<", 1, text)))

    assert evaluate(count("IntegerConstant long 0").passes, LONG.max) == LONG.max
    assert count("IntegerConstant long -1") is None
    assert count("Parameter long 1") is None


@pytest.mark.parametrize("relation, step", [("<", -1), ("<=", -2), (">", 1), (">=", 3), ("<", 0)])
def test_a_variable_that_does_not_approach_its_limit_is_no_counter(relation, step):
    text = "start = Parameter int 0\nlimit = Parameter int 1"
    assert counters(loop_graph(INT, relation, step, text)) == []


def test_a_count_can_be_added_to_the_graph():
    graph = loop_graph(INT, "<", 3, "start = Parameter int 0\nlimit = Parameter int 1")
    passes = Builder.at(graph, graph.entry.terminator).add(trip_count(*counters(graph)).passes)
    assert_valid(graph, "with its trip count")
    assert passes.home is graph.entry
    assert evaluate(passes, -4, 6) == 4
