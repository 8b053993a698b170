"""Decides when a launch gets code of its own, and for which of its facts."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from graal_py.launch_facts import ALIGNMENT, LaunchFacts
from graal_py.tiles import TileLimits
from graal_py_hotspot_hsail.compiler.signature import Signature, Slot, length_slot
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hsail.devices.grid import MAX_RANK, Extent, Grid

V = TypeVar("V")

POLICY_VARIABLE = "GRAAL_PY_SPECIALIZE"
_POLICIES = ("auto", "always", "never")
# So that `always` can check what the limits ask for on any device.
_TRIAL_TILES = TileLimits(
    rows=2,
    columns=2,
    strip=32,
    patch_rows=2,
    patch_columns=2,
    group_memory=1024,
    overlap=4,
    registers=40,
)

_MANY_WORK_ITEMS = 1 << 16
_QUICK_TO_COMPILE = 4000  # Lines of HSAIL.
_LONG_LAUNCH = 1e-3  # Seconds, and as many more for each of these lines:
_LINES_PER_LAUNCH = 500
_WORTH_COMPILING = 40  # The time of so many long launches.
_MAX_SHAPES = 3
_MAX_VERSIONS = 6

# A fact is a kind, an argument's index and a number.
_Fact = tuple[str, int]
_Facts = dict[_Fact, int]
_VALUE, _NOT_NULL, _LENGTH = "value", "not null", "length"
_RANGE, _GROUP = "range", "group"  # These take a dimension for the index.
_COUNT, _DISTINCT, _ALIGNED = ("count", 0), ("distinct", 0), ("aligned", 0)


class Specializer(Generic[V]):
    """Serves one compilation of a kernel on one device. `compile` gives None if it cannot.

    A launch is worth its own code if it is large, or after a run of long launches. Floats are
    never built in, since they decide no check and no loop. An integer that changes while the sizes
    stay, such as a time step, is left out from then on; so are the sizes, after the first few.

    A kernel whose group arrays are sized by the launch always gets code of its own, in which
    nothing that sizes them is left out.
    """

    def __init__(
        self,
        signature: Signature,
        lines: int,
        enabled: bool,
        tiles: TileLimits | None,
        compile: Callable[[LaunchFacts, LaunchReport], V | None],
    ) -> None:
        policy = os.environ.get(POLICY_VARIABLE, "auto") if enabled else "never"
        self._is_required = enabled and signature.is_sized_by_launch
        if policy not in _POLICIES:
            raise ValueError(f"{POLICY_VARIABLE} must be one of {', '.join(_POLICIES)}")
        self._signature, self._compile = signature, compile
        self._tiles = _TRIAL_TILES if policy == "always" else tiles or TileLimits()
        self._versions: list[tuple[_Facts, V | None]] = []
        self._changeable: set[_Fact] = set()
        self._lock = threading.Lock()
        self._slots = {
            i: signature.slot_of(i) for i in (*signature.integers, *signature.flat_arrays)
        }
        self._inputs = [*self._slots.values(), *map(length_slot, signature.flat_arrays)]
        self._last: tuple[object, V | None] = None, None  # A launch mostly repeats the one before.
        self._fewest = 1 if policy == "always" else float("inf")  # Work-items.
        self._long, self._busy = float("inf"), 0.0  # The latter adds up long launches in a row.
        if policy == "auto" and tiles:
            self._long = _LONG_LAUNCH * (1 + lines / _LINES_PER_LAUNCH)
            self._fewest = _MANY_WORK_ITEMS if lines <= _QUICK_TO_COMPILE else self._fewest

    def observe(self, count: int, seconds: float) -> None:
        """Tell how long a launch took."""
        self._busy = self._busy + seconds if seconds >= self._long else 0
        if self._busy >= _WORTH_COMPILING * self._long:
            self._fewest = min(self._fewest, count)

    def version(self, grid: Grid, bits: dict[Slot, int], report: LaunchReport) -> V | None:
        """Return the code that is specialised to a launch, or None for the general code."""
        if grid.count < (1 if self._is_required else self._fewest):
            return None
        inputs, (last_inputs, version) = (grid, *map(bits.get, self._inputs)), self._last
        if inputs != last_inputs:
            version = self._choose(self._facts(grid, bits), report)
            self._last = inputs, version
        return version

    def settled(self, grid: Grid, bits: dict[Slot, int]) -> list[V | None]:
        """List the answer of `version`, or nothing if that would have to compile first."""
        if grid.count < (1 if self._is_required else self._fewest):
            return [None]
        last_inputs, version = self._last
        if (grid, *map(bits.get, self._inputs)) == last_inputs:
            return [version]
        return self._look_up(self._facts(grid, bits))

    def _look_up(self, facts: _Facts) -> list[V | None]:
        needed = set(filter(self._sizes_group_memory, facts))
        for assumed, version in self._versions:
            if assumed.items() <= facts.items() and needed <= assumed.keys():
                return [version]
        return [None] if len(self._versions) >= _MAX_VERSIONS and not self._is_required else []

    def _choose(self, facts: _Facts, report: LaunchReport) -> V | None:
        with self._lock:
            if known := self._look_up(facts):
                return known[0]
            self._learn_what_changes(facts)
            left_out = self._changeable - {fact for fact in facts if self._sizes_group_memory(fact)}
            assumed = {fact: n for fact, n in facts.items() if fact not in left_out}
            version = self._compile(self._launch_facts(assumed), report)
            self._versions.append((assumed, version))
            return version

    def _sizes_group_memory(self, fact: _Fact) -> bool:
        (kind, index), signature = fact, self._signature
        if kind in (_VALUE, _NOT_NULL, _LENGTH):
            return index in signature.sizing_parameters
        return (
            signature.is_sized_by_range if kind == _RANGE else kind == _GROUP and self._is_required
        )

    def _facts(self, grid: Grid, bits: dict[Slot, int]) -> _Facts:
        facts, addresses = {_COUNT: grid.count}, []
        if self._signature.uses_range:
            facts |= _extent_facts(_RANGE, grid.size)
        if self._signature.uses_groups and grid.group:
            facts |= _extent_facts(_GROUP, grid.group)
        for index in self._signature.integers:
            facts[_VALUE, index] = bits[self._slots[index]]
        for index in self._signature.flat_arrays:
            if address := bits[self._slots[index]]:
                facts[_NOT_NULL, index], facts[_LENGTH, index] = True, bits[length_slot(index)]
                addresses.append(address)
        if len(set(addresses)) == len(addresses):
            facts[_DISTINCT] = True
        if self._tiles.columns > 1 and not any(address % ALIGNMENT for address in addresses):
            facts[_ALIGNED] = True
        return facts

    def _learn_what_changes(self, facts: _Facts) -> None:
        for assumed, _ in self._versions:
            changed = {fact for fact, number in assumed.items() if facts.get(fact) != number}
            if len(self._versions) >= _MAX_SHAPES or all(kind == _VALUE for kind, _ in changed):
                self._changeable |= changed

    def _launch_facts(self, facts: _Facts) -> LaunchFacts:
        return LaunchFacts(
            work_items=facts.get(_COUNT),
            values={index: number for (kind, index), number in facts.items() if kind == _VALUE},
            arrays={i: facts.get((_LENGTH, i)) for kind, i in facts if kind == _NOT_NULL},
            tiles=self._tiles,
            distinct=_DISTINCT in facts,
            aligned=_ALIGNED in facts,
            range_size=_extent(_RANGE, facts),
            group_size=_extent(_GROUP, facts),
        )


def _extent_facts(kind: str, extent: Extent) -> _Facts:
    return {(kind, d): extent[d] if d < len(extent) else 1 for d in range(MAX_RANK)}


def _extent(kind: str, facts: _Facts) -> Extent | None:
    """Return the sizes of the range or of its groups, if those in all dimensions are known."""
    sizes = tuple(facts.get((kind, d), 0) for d in range(MAX_RANK))
    return sizes if all(sizes) else None
