"""The phases that clear up after any other."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.phases.canonicalizer import canonicalize
from graal_py.phases.guard_elimination import eliminate_guards
from graal_py.phases.value_numbering import number_values

TIDY = (canonicalize, number_values, eliminate_guards, canonicalize)


def tidy(graph: Graph) -> None:
    for phase in TIDY:
        phase(graph)
