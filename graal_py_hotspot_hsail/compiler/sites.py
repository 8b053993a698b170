"""Sites are the places where code calls or fails. The code knows only their numbers."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from graal_py.errors import StackFrame
from graal_py.meta.exceptions import Reason
from graal_py.meta.types import SourcePosition


class Event(Enum):
    """Says what happens at a site, where that is not one of the Reasons."""

    CALL = auto()
    UNWIND = auto()
    TRAP = auto()


# A site's low bits tell the code what happened there. From OUT_OF_MEMORY on, nothing catches it.
_CAUSES: list[Reason | Event] = [
    Event.CALL,
    Event.UNWIND,
    *sorted(Reason, key=lambda reason: not reason.is_catchable),
    Event.TRAP,
]
CAUSE_CODES = {cause: code for code, cause in enumerate(_CAUSES)}
FIRST_FATAL_CODE = CAUSE_CODES[Reason.OUT_OF_MEMORY]
CAUSE_MASK = 15
_NO_SITES = pickle.dumps([])


@dataclass(frozen=True)
class Site:
    cause: Reason | Event
    frames: tuple[StackFrame, ...]  # Within one function, innermost first.
    message: str = ""  # Of a trap, as is the hint.
    hint: str = ""


def _number(index: int, site: Site) -> int:
    return index * (CAUSE_MASK + 1) + CAUSE_CODES[site.cause]


class SiteTable:
    """Numbers the sites. It only grows, since exceptions in the heap keep earlier numbers."""

    def __init__(self) -> None:
        self._saved = _NO_SITES

    @cached_property
    def _sites(self) -> list[Site]:
        """Unpickle the sites on first use, since a launch that does not fail needs none."""
        sites: list[Site] = vars(self).setdefault("_sites", pickle.loads(self._saved))  # Atomic.
        return sites

    @cached_property
    def _numbers(self) -> dict[Site, int]:
        return {site: _number(index, site) for index, site in enumerate(self._sites)}

    def number(self, cause: Reason | Event, position: SourcePosition | None, *trap: str) -> int:
        site = Site(cause, tuple(position.frames() if position else ()), *trap)
        if site not in self._numbers:
            self._add(site)
        return self._numbers[site]

    def saved(self) -> bytes:
        """Return the sites in the form that `adopt` takes."""
        return pickle.dumps(self._sites)

    def adopt(self, saved: bytes) -> bool:
        """Take over the numbering of another table, unless this one has gone another way."""
        if self._saved == _NO_SITES and "_sites" not in vars(self):
            self._saved = saved
            return True
        sites = pickle.loads(saved)
        if any(own != other for own, other in zip(self._sites, sites, strict=False)):
            return False
        for site in sites[len(self._sites) :]:
            self._add(site)
        return True

    def _add(self, site: Site) -> None:
        self._numbers[site] = _number(len(self._sites), site)
        self._sites.append(site)

    def __iter__(self) -> Iterator[Site]:
        return iter(self._sites)

    def __getitem__(self, number: int) -> Site:
        return self._sites[number // (CAUSE_MASK + 1)]
