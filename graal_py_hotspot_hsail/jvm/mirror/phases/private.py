"""Keeps more of a kernel's local arrays in private memory than `privatize_arrays` can prove to fit.

There, neighbouring threads' elements lie side by side, and no address needs to be looked up.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.objects import NewStackNode
from graal_py.phases.private_arrays import find_private_webs
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import speculate_on_fit

_MAX_BYTES = 4096  # A GPU sets this much aside for every thread that it can hold.


def privatize_stacks(graph: Graph) -> None:
    """Move the stacks of a recursion. They may hold references, since no object moves."""
    for web in list(find_private_webs(graph)) if graph.is_kernel else ():
        if all(isinstance(array, NewStackNode) for array in web.arrays):
            web.privatize(graph, web.longest)


def privatize_unproven_arrays(graph: Graph) -> None:
    """Share some room among the arrays of run-time lengths. A longer array stops its work-item."""
    webs = find_private_webs(graph) if graph.is_kernel else ()
    others = [web for web in webs if web.element is not OBJECT]
    capacity = _MAX_BYTES // max(sum(web.size(1) for web in others), 1)
    for web in others:
        if all(array.length.stamp.low <= capacity for array in web.arrays):
            for array in web.arrays:
                speculate_on_fit(graph, array, array.length, capacity)
            web.privatize(graph, min(web.longest, capacity))
