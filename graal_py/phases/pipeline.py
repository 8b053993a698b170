"""The order of the phases, and the one runner that skips, verifies and shows them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from graal_py.graph.graph import Graph
from graal_py.phases.canonicalizer import canonicalize
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.division import lower_division
from graal_py.phases.escape import replace_scalars
from graal_py.phases.guard_elimination import eliminate_guards
from graal_py.phases.guard_lowering import lower_guards
from graal_py.phases.predication import predicate
from graal_py.phases.scheduling import schedule
from graal_py.phases.value_numbering import number_values

Phase = Callable[[Graph], None]
Observer = Callable[[Phase, Graph], None]

OPTIONAL_PHASES: dict[Phase, str] = {
    number_values: "value-numbering",
    eliminate_guards: "guard-elimination",
    replace_scalars: "escape-analysis",
    predicate: "predication",
    schedule: "scheduling",
}


@dataclass(frozen=True)
class TargetPhases:
    """What a back end adds to each tier."""

    link: Sequence[Phase] = ()  # May call more Java code, which the closed world then takes in.
    lower: Sequence[Phase] = ()  # From Java's objects to memory.
    optimize: Sequence[Phase] = ()  # On memory accesses, while guards are still nodes.
    finish: Sequence[Phase] = ()  # From the ways of failing to the calling convention.


class Pipeline:
    """The high tier runs as each graph is parsed, and the others once the world is closed."""

    def __init__(
        self, target: TargetPhases, skipped: Iterable[Phase] = (), observer: Observer | None = None
    ) -> None:
        tidy = (canonicalize, number_values, eliminate_guards, canonicalize)
        self.high = (*tidy, replace_scalars, remove_dead_code, *target.link)
        self.mid = (predicate, *target.lower, lower_division, *tidy, remove_dead_code)
        self.low = (schedule, *target.optimize, lower_guards, *target.finish, remove_dead_code)
        self._skipped = set(skipped)
        self._observer = observer

    def run(self, tier: Sequence[Phase], graph: Graph) -> None:
        for phase in tier:
            if phase not in self._skipped:
                phase(graph)
                if self._observer:
                    self._observer(phase, graph)
