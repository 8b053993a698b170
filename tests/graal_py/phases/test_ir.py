"""Each file in ir/ pins the shape of one rewrite. `pytest --rewrite` updates what it expects.

# phases: canonicalize remove_dead_code
...a graph in its text form, which may name the JDK's classes and those of CLASSES...
# expect:
...the graph afterwards, or the word "unchanged"...

A phase that goes in rounds gets the clean-up that it has in the pipeline. These lines may follow
the first:

# kernel: ints          The graph is that of this method of Pair, as a kernel,
# function: recurse     or as a function. Any other method that it calls is parsed.
# classes: Pair Triple  These classes have instances.
# facts: work_items=8   The arguments of LaunchFacts.
# grid: 8               The kernel has been specialised for so many work-items.

What else the phases change, such as the graph's parameters or the kernel's Signature, is expected
in comments after the graph.
"""

import re
from pathlib import Path

import pytest

from graal_py import program
from graal_py.graph.text import format_graph, parse_graph
from graal_py.launch_facts import LaunchFacts
from graal_py.meta.types import EntryPoint
from graal_py.phases.pipeline import ProgramTier, Rounds, Tier
from graal_py.tiles import TileLimits
from graal_py_hotspot_hsail.compiler import backend as hotspot
from graal_py_hotspot_hsail.compiler.methods import select_method
from graal_py_hotspot_hsail.compiler.pipeline import PIPELINE
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.jvm.inplace.backend import IN_PLACE
from graal_py_hotspot_hsail.jvm.mirror.backend import ON_MIRROR
from tests.support.graphs import assert_valid, backend_for, verifying, virtual_machine

CLASSES = """
class Pair {
    int x;
    byte small;
    volatile int shared;
    Pair next;
    static Pair last;
    static void consume(Pair pair) {}
    static void keep(int[] array) {}
    static void remember(Pair pair) { last = pair; }
    static int divide(int x, int y) { return x / y; }

    static void plain() {}
    static int recurse(int n) { return 0; }
    static void ints(int[] a, int[] b, int n, int gid) {}
    static void mixed(int[] a, float[] b, int gid) {}
    static void objects(Pair pair, int gid) {}
}
class Triple extends Pair {}
class Quadruple extends Triple {}
"""

_FOLDER = Path(__file__).with_name("ir")


def _tiers_by_phase():
    """For each phase's name, a tier that has only that phase."""
    for tier in ON_MIRROR + IN_PLACE + PIPELINE:
        for step in tier.steps:
            name = (step.phase if isinstance(step, Rounds) else step).__name__
            yield name, (ProgramTier if isinstance(tier, ProgramTier) else Tier)(name, step)


_TIERS = dict(_tiers_by_phase())


@pytest.fixture(scope="module")
def vm():
    return virtual_machine(CLASSES)


def _properties(graph, signature):
    return {
        "graph.parameters": " ".join(parameter.name for parameter in graph.parameters.values()),
        "graph.grid_size": graph.grid_size,
        "graph.row_lengths": graph.row_lengths,
        **vars(signature),
    }


def _name_hubs(vm, text):
    """Their numbers depend on what else is in the heap."""

    def name(match):
        type = vm.heap.mirrors.get(int(match[1]))
        return f"IntegerConstant int <hub of {type}>" if type else match[0]

    return re.sub(r"IntegerConstant int (\d+)", name, text)


def _rewritten(vm, given, monkeypatch):
    header = dict(re.findall(r"(?m)^# (phases|kernel|function|classes|facts|grid): (.*)", given))
    graph, phases = parse_graph(given, vm.meta), header["phases"].split()
    assert_valid(graph, "as it is given")
    graph.grid_size = int(header["grid"]) if "grid" in header else None
    method = select_method(vm.main_class, header.get("kernel") or header.get("function", "plain"))
    before, properties, parse = format_graph(graph), {}, program.parse_bytecode

    def parse_or_take_given(context, unit):
        parse(context, unit)
        if unit.method is method:
            for name in ("name", "result", "parameters", "is_kernel", "method"):
                setattr(graph, name, getattr(unit.graph, name))
            unit.graph = graph
            properties.update(_properties(graph, Signature()))

    tiers = [Tier("start"), *(_TIERS[phase] for phase in phases), ProgramTier("end")]
    monkeypatch.setattr(program, "parse_bytecode", parse_or_take_given)
    monkeypatch.setattr(hotspot, "PIPELINE", tiers)
    facts = eval(f"Facts({header.get('facts', '')})", {"Facts": LaunchFacts, "Tiles": TileLimits})
    entry = EntryPoint(method, "kernel" in header)
    backend = backend_for(vm, entry, facts if "facts" in header else None)
    backend.sites = SiteTable()
    for name in header.get("classes", "").split():
        backend.world.add(vm.meta.lookup(name))
    backend.program.add_entry_point(*vars(entry).values())
    with verifying():
        backend.program.compile()
    after = re.sub(r"(?m) +# \S+$", "", format_graph(graph))  # Without source positions.
    text = "unchanged\n" if after == before else after
    signature = next(iter(backend.signatures.values()), Signature())
    for name, value in _properties(graph, signature).items():
        text += f"# {name}: {value}\n" if value != properties[name] else ""
    return _name_hubs(vm, text) if "lower_objects" in phases else text


@pytest.mark.parametrize(
    "name", sorted(str(file.relative_to(_FOLDER)) for file in _FOLDER.rglob("*.ir"))
)
def test_rewrite(name, vm, pytestconfig, monkeypatch):
    given, _, expected = (_FOLDER / name).read_text().partition("# expect:\n")
    after = _rewritten(vm, given, monkeypatch)
    if pytestconfig.getoption("rewrite"):
        (_FOLDER / name).write_text(f"{given}# expect:\n{after}")
    else:
        assert after == expected
