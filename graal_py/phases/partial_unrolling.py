"""Runs several iterations of a loop in each trip, if it reads along an array without checks.

The reads of adjacent elements then merge into wide ones. That matters on a GPU, which spends as
long on fetching one element for a work-item as on fetching sixteen bytes.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PureNode
from graal_py.launch_facts import ALIGNMENT
from graal_py.loops.cloning import peel, size_of
from graal_py.loops.indices import normalize_indices
from graal_py.loops.iterations import SimpleLoop, find_simple_loops, simple_loop_at
from graal_py.nodes.builder import Builder
from graal_py.nodes.locations import place_of
from graal_py.tiles import TileLimits

_MAX_UNROLLED = 1500  # Nodes in a loop.
_WIDE_ENOUGH = 4  # Iterations in a trip.
_FEWEST_TRIPS = 2  # Of the unrolled loop.


def unroll_partially(limits: TileLimits, graph: Graph) -> Iterator[None]:
    """Unroll each such loop whose trip count is a constant. Odd iterations go before it."""
    simple_loops = find_simple_loops(graph.cfg()) if limits.overlap > 1 else ()
    plans = {simple.header: plan for simple in simple_loops if (plan := _plan(simple, limits))}
    for header, (factor, odd) in plans.items():
        if odd:
            peel(graph.cfg().innermost_loop[header], odd)
        simple = simple_loop_at(graph.cfg(), header)
        _unroll(graph, simple, factor)
    if plans:
        normalize_indices(graph)
        yield


def _plan(simple: SimpleLoop, limits: TileLimits) -> tuple[int, int] | None:
    """Return how many iterations make a trip, and how many are left over."""
    trips = simple.constant_trips()
    is_plain = all(isinstance(n, PureNode) or place_of(n) for n in (*simple.early, *simple.late))
    if not (trips and is_plain):
        return None
    most = 1 << limits.overlap.bit_length() - 1  # Only a power of two keeps the reads aligned.
    factor = min(max(_filling_counts(simple), default=1), most)
    if gcd(factor, trips) >= _WIDE_ENOUGH:  # Odd iterations would put the others out of line.
        factor = gcd(factor, trips)
    while factor * size_of(simple.loop) > _MAX_UNROLLED or factor * _FEWEST_TRIPS > trips:
        if (factor := factor // 2) <= 1:
            return None
    return (factor, trips % factor) if factor > 1 else None


def _filling_counts(simple: SimpleLoop) -> Iterator[int]:
    """Yield for each read along an array the iterations after which it is aligned as before."""
    for step in simple.address_steps().values():
        if abs(step) < ALIGNMENT:
            yield ALIGNMENT // gcd(ALIGNMENT, step)


def _unroll(graph: Graph, simple: SimpleLoop, factor: int) -> None:
    """Replace the body by so many iterations. Only the first needs the header's test."""
    body, originals = simple.body, simple.body.body()
    b, phis = Builder.at(graph, body.terminator), simple.header.phis()
    first: dict[Node, Node] = {phi: phi for phi in phis}
    *_, following = simple.repeat(
        b,
        first,
        factor,
        lambda node, number, iteration: (
            b.add(iteration.copy_of(node)) if number or node.home is body else node
        ),
    )
    for phi in phis:
        phi.set_value(body, following[phi])
    for node in originals:
        body.remove(node)
