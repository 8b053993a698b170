"""Versioning and jamming change neither results nor exceptions, whatever the rows are like."""

import copy
from pathlib import Path

import numpy as np
import pytest

from graal_py import JavaException
from tests.support.graphs import verifying
from tests.support.java import compile_java

SOURCE = (Path(__file__).parents[2] / "graal_py_hotspot_hsail/jvm/inplace/Nests.java").read_text()
ROWS, COLUMNS = 5, 70
PHASES = {
    "stencil": "version_loops",
    "backwards": "version_loops",
    "running": "version_loops",
    "borders": "version_loops",
    "paths": "version_loops",
    "residuals": "version_loops",
    "ring": "version_loops",
    "neighbours": "version_loops",
    "offsets": "version_loops",
    "modular": "version_loops",
    "filter": "jam_loops",
    "product": "jam_loops",
    "window": "jam_loops",
}


def arguments(random):
    matrices = [list(random.random((ROWS, COLUMNS))) for _ in range(3)]
    matrices = [[row.copy() for row in matrix] for matrix in matrices]
    for _ in range(random.integers(4)):
        other = matrices[random.integers(3)][0]
        faults = None, random.random(random.integers(COLUMNS)), other, other
        matrices[random.integers(3)][random.integers(2)] = faults[random.integers(4)]
    bounds = random.integers(3), COLUMNS + 1 - random.integers(8), random.integers(ROWS + 1)
    return *matrices, [*map(int, bounds)]


def outcome(kernel, given, device):
    *matrices, bounds = copy.deepcopy(given)
    thrown = None
    try:
        kernel.launch(1, *matrices, kernel.new("Nests$Bounds", *bounds), device=device)
    except JavaException as error:
        thrown = error.class_name, error.message, error.stack_trace
    return thrown, [row is not None and row.tolist() for matrix in matrices for row in matrix]


def first_to_add_fast_loops(name, monkeypatch, **options):
    """Returns a specialised kernel, and the phase after which it first had a fast loop."""
    monkeypatch.setenv("GRAAL_PY_SPECIALIZE", "always")
    monkeypatch.setenv("GRAAL_PY_NO_CACHE", "1")
    kernel, phases = compile_java(SOURCE, name, **options), []
    with verifying(lambda phase, graph: graph.fast_loops and phases.append(phase.__name__)):
        outcome(kernel, arguments(np.random.default_rng(0)), "sim")
    return kernel, next(iter(phases), None)


@pytest.mark.parametrize("name", PHASES)
def test_rows_may_be_shared_ragged_or_null(name, monkeypatch, request):
    plain, phase = first_to_add_fast_loops(
        name, monkeypatch, disable=["loop-versioning", "jamming"]
    )
    assert phase is None
    fast, phase = first_to_add_fast_loops(name, monkeypatch)
    assert phase == PHASES[name]
    random, failures = np.random.default_rng(1), set()
    for _ in range(500 if request.config.getoption("sweep") else 16):
        expected = outcome(plain, given := arguments(random), "sim")
        assert outcome(fast, given, "sim") == outcome(fast, given, "cpu") == expected
        failures.add(expected[0] is None)
    assert failures == {False, True}
