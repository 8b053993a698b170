"""The runner does what the list says, and nothing runs that the list does not name."""

import sys
from functools import cache
from types import SimpleNamespace

import pytest

from graal_py.graph.text import parse_graph
from graal_py.launch_facts import LaunchFacts
from graal_py.phases import pipeline
from graal_py.phases.pipeline import Pipeline, Rounds, Tier
from graal_py.tiles import TileLimits
from graal_py_hotspot_hsail.compiler.methods import entry_point, select_method
from graal_py_hotspot_hsail.compiler.pipeline import PHASES_BY_NAME, PIPELINE
from graal_py_hotspot_hsail.options import OPTIONAL_PHASES
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.backend import HSAILBackend
from tests.support.graphs import backend_for, verifying, virtual_machine

SOURCE = """
class Everything {
    record Pair(int left, int right) {}

    static void run(int[] a, int[] out, int n, int gid) {
        int[] window = new int[4];
        Pair pair = new Pair(a[gid] * gid, a[gid] * gid);
        for (int i = 0; i < 4; i++) window[i] = a[i];
        int sum = window[gid & 3], late = pair.left * 7;
        for (int i = 0; i < n; i++) sum += a[n] + a[i & 63];
        if (sum < 0) sum = -sum;
        if (sum > 99) out[0] = late;
        out[gid] = sum + pair.right;
    }

    static void stream(int[] a, int[] out, int n, int gid) {
        out[gid] = a[gid] + 1;
    }

    static void along(int[] a, int[] out, int n, int gid) {
        int sum = 0;
        for (int i = 0; i < 64; i++) sum += a[i];
        for (int i = 0; i < n; i++) sum += a[a[i]];
        out[gid] = sum;
    }

    static int[][] table = new int[8][8];

    static void nests(int[] a, int[] out, int n, int gid) {
        int[][] rows = table;
        for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) rows[gid][j] += rows[k][j];
        for (int j = 0; j < n; j++) rows[gid][j] *= 3;
    }

    static Pair kept;

    static void idioms(int[] a, int[] out, int n, int gid) {
        Pair pair = new Pair(a[gid], n);
        if (pair.left < 0) kept = pair;
        int[] three = {a[0], n, gid};
        java.util.Arrays.sort(three);
        out[gid] = three[1];
    }

    static int collatz(int n) {
        int steps = 0;
        for (; n > 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }
}
"""
FACTS = LaunchFacts(
    64, {}, {0: 64, 1: 64}, TileLimits(columns=4, strip=16, overlap=2), distinct=True
)


def phases_in(steps):
    for step in steps:
        yield from phases_in([step.phase, *step.then]) if isinstance(step, Rounds) else [step]


PHASES = list(dict.fromkeys(phase for tier in PIPELINE for phase in phases_in(tier.steps)))


@cache
def compiled(method, *disable):
    """The HSAIL for FACTS, and the phases that ran."""
    vm, seen = virtual_machine(SOURCE, disable=disable), set()
    entry = entry_point(select_method(vm.main_class, method))
    with verifying(lambda phase, graph: seen.add(phase)):
        return vm.engine.compile([entry], facts=FACTS).hsail, seen


@pytest.mark.parametrize("name", PHASES_BY_NAME)
def test_a_disabled_phase_does_not_run_and_is_missed(name):
    method = "stream" if name in ("tiling", "vector-merging") else "run"
    method = "idioms" if name in ("partial-escape-analysis", "sorting-networks") else method
    method = "nests" if name in ("loop-versioning", "jamming") else method
    method = "along" if name in ("partial-unrolling", "overlapping") else method
    (usual, all_phases), (without, phases) = compiled(method), compiled(method, name)
    assert all_phases - phases == {PHASES_BY_NAME[name]}
    assert without != usual


def test_every_listed_phase_is_observed():
    assert compiled("run")[1] >= set(PHASES)


def test_no_phase_can_call_another():
    for module in {sys.modules[phase.__module__] for phase in PHASES}:
        imported = {name for name, value in vars(module).items() if value in PHASES}
        assert imported == {p.__name__ for p in PHASES if p.__module__ == module.__name__}


def test_the_hsail_back_end_works_without_the_phases_of_hotspot():
    vm = virtual_machine(SOURCE)
    entry = entry_point(select_method(vm.main_class, "collatz"))
    hotspot = backend_for(vm, entry)
    skipped = [phase for phase in PHASES if phase.__module__.startswith("graal_py_hotspot")]
    alone = HSAILBackend(hotspot.context, hotspot.target, PIPELINE, skipped)
    assert (
        HSAILAssembler(alone.compile("Everything", [entry])).text()
        == vm.engine.compile([entry]).hsail
    )


def run(tier, skipped=(), **attributes):
    """The names of the phases that the runner showed."""
    shown, backend = [], SimpleNamespace(**attributes)
    runner = Pipeline([tier], backend, skipped, lambda phase, _: shown.append(phase.__name__))
    runner.run(tier, parse_graph("b0: Return []"))
    return shown


def change(rounds, graph):
    yield from [None] * rounds


def clean(graph):
    pass


@pytest.mark.parametrize(
    "rounds, skipped, shown",
    [
        (0, [], "change"),
        (2, [], "change clean change clean change"),
        (2, [clean], "change change change"),
        (2, [change], ""),
    ],
)
def test_a_clean_up_follows_each_round(rounds, skipped, shown):
    tier = Tier("test", Rounds(change, then=[clean]))
    assert run(tier, skipped, rounds=rounds) == shown.split()


@pytest.mark.parametrize("hot, shown", [(True, ["clean"]), (False, [])])
def test_a_tier_may_be_for_some_graphs_only(hot, shown):
    assert run(Tier("test", clean, only=lambda hot: hot), hot=hot) == shown


def test_a_phase_is_timed_without_its_clean_up(monkeypatch):
    now = [0]
    monkeypatch.setattr(pipeline, "perf_counter", lambda: now[0])

    def quick(graph):
        for _ in range(3):
            now[0] += 1
            yield

    def slow(graph):
        now[0] += 10

    run(Tier("test", Rounds(quick, then=[slow])))
    assert (Pipeline.seconds[quick], Pipeline.seconds[slow]) == (3, 30)


def test_the_verifier_names_a_clean_up_that_breaks_the_graph():
    def ruin(graph):
        graph.entry.remove(graph.entry.terminator)

    with verifying(), pytest.raises(AssertionError, match="broken after ruin"):
        run(Tier("test", Rounds(change, then=[ruin])), rounds=1)


def test_the_options_name_exactly_the_optional_phases():
    assert tuple(PHASES_BY_NAME) == OPTIONAL_PHASES
