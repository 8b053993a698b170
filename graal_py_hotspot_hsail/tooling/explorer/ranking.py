"""Puts the findings of all functions in one list, with what is likely to cost most first.

A function is as hot as its hottest call, and is cold only if every way to it is. What a library's
function does is charged to the user's lines from which it is called.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graal_py.graph.cfg import reverse_postorder
from graal_py_hotspot_hsail.tooling.explorer.findings import Finding, Kind
from graal_py_hotspot_hsail.tooling.explorer.heat import Heat
from graal_py_hotspot_hsail.tooling.explorer.listings import Place
from graal_py_hotspot_hsail.tooling.explorer.recording import History

_WEIGHTS: dict[Kind, int] = {"allocation": 50, "call": 10, "check": 1}
_MAX_PLACES = 8  # Or a much used function would have all the user's lines.


class _Reach(NamedTuple):
    """A reach says how often some code runs for one work-item, and from which Java lines."""

    heat: Heat
    places: list[Place]

    def then(self, finding: Finding) -> _Reach:
        return _Reach(finding.heat.within(self.heat), finding.places or self.places)

    def meet(self, other: _Reach) -> _Reach:
        hotter, rest = (other, self) if other.heat.runs > self.heat.runs else (self, other)
        places = list(dict.fromkeys([*hotter.places, *rest.places]))
        return _Reach(hotter.heat, places[:_MAX_PLACES])


@dataclass(eq=False)
class _Caller:
    history: History
    number: int
    calls: list[tuple[Finding, _Caller]] = field(default_factory=list)

    @property
    def successors(self) -> list[_Caller]:
        return [callee for _, callee in self.calls]


def rank_findings(histories: Sequence[History]) -> list[dict[str, object]]:
    """Return the rows of the page's table. The first history is the entry point's."""
    functions = [_Caller(history, number) for number, history in enumerate(histories)]
    callees = {f.history.method: f for f in functions if not f.history.graph.is_kernel}
    reaches = {functions[0]: _Reach(Heat(), [])}
    for takes_cold_calls in (False, True):
        for function in functions:
            function.calls = [
                (call, callees[call.callee])
                for call in function.history.findings
                if call.callee in callees and (takes_cold_calls or not call.heat.is_cold)
            ]
        reaches = _follow_calls(functions[0], reaches)
    found = [
        (finding, reach.then(finding), function)
        for function, reach in reaches.items()
        for finding in function.history.findings
    ]
    found.sort(key=lambda each: _order(each[0], each[1].heat))
    return [
        {
            "kind": finding.kind,
            "places": places,
            "what": finding.what,
            "why": finding.why,
            "remains": finding.remains,
            "depth": heat.loop_depth,
            "isCold": heat.is_cold,
            "origin": finding.origin,
            "within": function.number,
            "callee": callees[finding.callee].number if finding.callee in callees else None,
        }
        for finding, (heat, places), function in found
    ]


def _order(finding: Finding, heat: Heat) -> tuple[int, float]:
    """Put cold findings after the others that remain, and what was removed last."""
    if not finding.remains:
        return 2, 0
    return heat.is_cold, -_WEIGHTS[finding.kind] * heat.runs


def _follow_calls(root: _Caller, settled: dict[_Caller, _Reach]) -> dict[_Caller, _Reach]:
    """Extend the settled reaches to all that the root calls. A recursive call adds nothing."""
    reaches, done = dict(settled), set(settled)
    for function in reverse_postorder(root):
        done.add(function)
        for call, callee in function.calls:
            if callee not in done:
                reach = reaches[function].then(call)
                reaches[callee] = reaches[callee].meet(reach) if callee in reaches else reach
    return reaches
