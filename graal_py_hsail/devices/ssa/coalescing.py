"""Finds the phis that can be one variable, since they pass a value on and are never alive together.

Where a loop carries more vectors than there are registers, each move from one phi to the next is a
copy in memory. In one variable, only a new value is written, and only by the lanes that have it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graal_py_hsail.devices.ssa.form import Step, Value
from graal_py_hsail.devices.ssa.regions import Region


def coalesce_phis(regions: Sequence[Region], candidates: set[Value]) -> list[list[Value]]:
    """Divide some phis into groups, within which each lane needs only one value at a time."""
    homes = {phi: region for region in regions for phi in region.phis if phi in candidates}
    alive = _find_live_starts(regions, homes)
    groups = {phi: [phi] for phi in homes}
    deepest_first = sorted(regions, key=lambda region: -region.loop.depth if region.loop else 0)
    for edge in (edge for region in deepest_first for edge in region.edges):
        for value, phi in zip(edge.arguments, edge.target.phis, strict=True):
            if value in homes and phi in homes and groups[value] is not groups[phi]:
                pairs = [(a, b) for a in groups[value] for b in groups[phi]]
                if not any(homes[a] in alive[b] or homes[b] in alive[a] for a, b in pairs):
                    joined = groups[value] + groups[phi]
                    groups |= dict.fromkeys(joined, joined)
    return [group for phi, group in groups.items() if phi is group[0]]


def _find_live_starts(
    regions: Sequence[Region], homes: dict[Value, Region]
) -> dict[Value, set[Region]]:
    """Map each phi to the regions at whose start its value is needed, its own included."""
    sources: dict[Region, list[Region]] = defaultdict(list)
    for region in regions:
        for edge in region.edges:
            sources[edge.target].append(region)
    alive = {phi: {home} for phi, home in homes.items()}
    for region in regions:
        for phi in filter(homes.__contains__, _uses(region)):
            pending = [region]
            while pending:
                if (needing := pending.pop()) not in alive[phi]:
                    alive[phi].add(needing)
                    pending += sources[needing]
    return alive


def _uses(region: Region) -> Iterator[Value]:
    for item in region.body:
        if not isinstance(item, Step):
            yield from (item.selector, *item.arguments)
        for step in [item] if isinstance(item, Step) else item.steps:
            yield from step.inputs
    for edge in region.edges:
        yield from edge.arguments
    if region.selector:
        yield region.selector
