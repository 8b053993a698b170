"""The order of the phases, and the one runner that skips, verifies and shows them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from graal_py.graph.graph import Graph
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.division import lower_division
from graal_py.phases.escape import replace_scalars
from graal_py.phases.guard_elimination import eliminate_guards
from graal_py.phases.guard_lowering import lower_guards
from graal_py.phases.peeling import peel_invariants
from graal_py.phases.predication import predicate
from graal_py.phases.private_arrays import privatize_arrays
from graal_py.phases.read_elimination import eliminate_reads
from graal_py.phases.scheduling import schedule
from graal_py.phases.specialization import LaunchFacts, specialize
from graal_py.phases.tidying import TIDY
from graal_py.phases.tiling import tile_work_items
from graal_py.phases.unrolling import unroll_fully
from graal_py.phases.value_numbering import number_values

Phase = Callable[[Graph], None]
Observer = Callable[[Phase, Graph], None]

OPTIONAL_PHASES: dict[Callable[..., None], str] = {
    number_values: "value-numbering",
    eliminate_guards: "guard-elimination",
    replace_scalars: "escape-analysis",
    predicate: "predication",
    schedule: "scheduling",
    privatize_arrays: "private-arrays",
    eliminate_reads: "read-elimination",
    specialize: "specialization",
    unroll_fully: "unrolling",
    peel_invariants: "peeling",
    tile_work_items: "tiling",
}


@dataclass(frozen=True)
class TargetPhases:
    """What a back end adds to each tier."""

    link: Sequence[Phase] = ()  # May call more Java code, which the closed world then takes in.
    lower: Sequence[Phase] = ()  # From Java's objects to memory.
    optimize: Sequence[Phase] = ()  # On memory accesses, while guards are still nodes.
    finish: Sequence[Phase] = ()  # From the ways of failing to the calling convention.


class Pipeline:
    """The high tier runs as each graph is parsed, and the others once the world is closed.

    A kernel that is compiled for the `facts` of a launch is known to be hot, and is worth more
    code. It goes through `specializing` before the high tier, and `reshaping` after.
    """

    def __init__(
        self,
        target: TargetPhases,
        skipped: Iterable[Phase] = (),
        observer: Observer | None = None,
        facts: LaunchFacts | None = None,
    ) -> None:
        self.high = (*TIDY, replace_scalars, remove_dead_code, privatize_arrays, *target.link)
        lowering = (*target.lower, lower_division)
        self.mid = (eliminate_reads, predicate, *lowering, *TIDY, remove_dead_code)
        self.low = (schedule, *target.optimize, lower_guards, *target.finish, remove_dead_code)
        self.specializing: Sequence[Phase] = ()
        self.reshaping: Sequence[Phase] = ()
        if facts:
            folding = (partial(specialize, facts), *TIDY, replace_scalars, predicate)
            self.specializing = (*folding, remove_dead_code, unroll_fully)
            tiling = (remove_dead_code, partial(tile_work_items, facts.tiles), *TIDY)
            self.reshaping = (*TIDY, eliminate_reads, peel_invariants, predicate, *tiling)
        self._skipped = set(skipped)
        self._observer = observer

    def run(self, tier: Sequence[Phase], graph: Graph) -> None:
        for phase in tier:
            if getattr(phase, "func", phase) not in self._skipped:
                phase(graph)
                if self._observer:
                    self._observer(phase, graph)
