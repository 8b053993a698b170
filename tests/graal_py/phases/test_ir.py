"""Each file in ir/ pins the shape of one rewrite. `pytest --rewrite` updates what it expects.

# phases: canonicalize remove_dead_code
...a graph in its text form, which may name the JDK's classes and those of CLASSES...
# expect:
...the graph afterwards, or the word "unchanged"...
"""

from pathlib import Path

import pytest

from graal_py.graph.text import format_graph, parse_graph
from graal_py.phases.pipeline import Pipeline, TargetPhases
from graal_py_hsail.backend import PHASES_BY_NAME
from tests.support.graphs import assert_valid, phase_name, virtual_machine

CLASSES = """
class Pair {
    int x;
    byte small;
    volatile int shared;
    Pair next;
    static Pair last;
    static void consume(Pair pair) {}
}
"""

_FOLDER = Path(__file__).with_name("ir")
_PIPELINE = Pipeline(TargetPhases(optimize=list(PHASES_BY_NAME.values())))
_PHASES = {phase_name(p): p for p in (*_PIPELINE.high, *_PIPELINE.mid, *_PIPELINE.low)}


@pytest.fixture(scope="module")
def meta():
    return virtual_machine(CLASSES).meta


@pytest.mark.parametrize(
    "name", sorted(str(file.relative_to(_FOLDER)) for file in _FOLDER.rglob("*.ir"))
)
def test_rewrite(name, meta, pytestconfig):
    given, _, expected = (_FOLDER / name).read_text().partition("# expect:\n")
    graph = parse_graph(given, meta)
    assert_valid(graph, "as it is given")
    before = format_graph(graph)
    for phase in given.splitlines()[0].removeprefix("# phases:").split():
        _PHASES[phase](graph)
        assert_valid(graph, f"after {phase}")
    after = "unchanged\n" if format_graph(graph) == before else format_graph(graph)
    if pytestconfig.getoption("rewrite"):
        (_FOLDER / name).write_text(f"{given}# expect:\n{after}")
    else:
        assert after == expected
