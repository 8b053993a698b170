"""Defines the terms in which a list of phases is written, and the one runner of such a list.

The list itself is in `graal_py_hotspot_hsail/compiler/pipeline.py`, since it names the phases of
all three packages.

A phase is a function, and its parameters say what it needs. The runner passes the graph as `graph`,
and for any other parameter the back end's attribute of that name, such as `heap` or `facts`. A
phase never calls another. If it needs a clean-up before it can go on, it yields; see `Rounds`.
"""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from time import perf_counter
from typing import Any, ClassVar, NamedTuple

from graal_py.graph.graph import Graph
from graal_py.graph.verifier import verify

Phase = Callable[..., Iterator[None] | None]
Observer = Callable[[Phase, Graph], None]


class Rounds(NamedTuple):
    """Pairs a phase, which yields after each change, with the steps that then clean up.

    A phase that finds nothing to do never yields, and so costs no clean-up.
    """

    phase: Callable[..., Iterator[None]]
    then: Sequence[Step]


Step = Phase | Rounds


class Tier:
    """Lists steps that each graph goes through in order, or only each graph that passes a test.

    The test gets its arguments as a phase does.
    """

    def __init__(self, name: str, *steps: Step, only: Callable[..., bool] | None = None) -> None:
        self.name = name
        self.steps = steps
        self.only = only


class ProgramTier:
    """Lists phases that run once, on the whole program, when each graph has passed all before."""

    def __init__(self, name: str, *steps: Phase) -> None:
        self.name = name
        self.steps = steps


class Pipeline:
    """Runs the tiers of one compilation. It skips, times, verifies and shows each phase."""

    verifies: ClassVar[bool] = False  # The tests set it, since verifying is slow.
    # Each phase's time in this process, without that of its clean-ups.
    seconds: ClassVar[dict[Phase, float]] = defaultdict(float)

    def __init__(
        self,
        tiers: Sequence[Tier | ProgramTier],
        backend: object,
        skipped: Iterable[Phase] = (),
        observer: Observer | None = None,
    ) -> None:
        self.tiers = tiers
        self._backend = backend
        self._skipped = set(skipped)
        self._observer = observer

    def run(self, tier: Tier, graph: Graph) -> None:
        """Take a graph through a tier."""
        if tier.only is None or self._call(tier.only, graph):
            self._run_steps(tier.steps, graph)

    def run_on_program(self, tier: ProgramTier, graphs: Sequence[Graph]) -> None:
        """Take the program that consists of these graphs through a tier."""
        for phase in tier.steps:
            if phase not in self._skipped:
                with self.timing(phase):
                    self._call(phase)
                for graph in graphs:
                    self.observe(phase, graph)

    @contextmanager
    def timing(self, phase: Phase) -> Iterator[None]:
        """Count the time of a `with` block as the phase's."""
        start = perf_counter()
        yield
        self.seconds[phase] += perf_counter() - start

    def observe(self, phase: Phase, graph: Graph) -> None:
        """Verify a graph as a phase has left it, and show it to the observer."""
        if self.verifies:
            problems = "\n".join(verify(graph))
            assert not problems, f"{graph.name} is broken after {phase.__name__}:\n{problems}"
        if self._observer:
            self._observer(phase, graph)

    def _run_steps(self, steps: Sequence[Step], graph: Graph) -> None:
        for step in steps:
            phase, clean_up = step if isinstance(step, Rounds) else (step, ())
            if phase in self._skipped:
                continue
            start = perf_counter()
            for _ in self._call(phase, graph) or ():
                self.seconds[phase] += perf_counter() - start
                self.observe(phase, graph)
                self._run_steps(clean_up, graph)
                start = perf_counter()
            self.seconds[phase] += perf_counter() - start
            self.observe(phase, graph)

    def _call(self, function: Callable[..., Any], graph: Graph | None = None) -> Any:
        names = _parameters(function)
        return function(*[graph if n == "graph" else getattr(self._backend, n) for n in names])


@cache
def _parameters(function: Callable[..., object]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)
