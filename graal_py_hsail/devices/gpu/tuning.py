"""Finds by trial the size of work-group in which a repeated launch is fastest.

Large groups share more in a multiprocessor's cache, and small ones leave it less idle while their
last wavefront ends. Which matters more depends on the data.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf
from time import perf_counter

Repeat = Callable[[Iterable[int]], None]

_ROUNDS = 2
_CLEAR_WIN = 1.01


class Tuner:
    """Takes turns with ways of running one launch, and keeps the first unless another is faster."""

    def __init__(self, ways: Sequence[Repeat]) -> None:
        self._trials = [*reversed(ways)] * _ROUNDS
        self._seconds = dict.fromkeys(ways, inf)
        self._usual = self._best = ways[0]

    def __call__(self, arguments: Iterable[int]) -> None:
        if not self._trials:
            self._best(arguments)
            return
        way, start = self._trials.pop(), perf_counter()
        way(arguments)
        seconds = (perf_counter() - start) * (1 if way is self._usual else _CLEAR_WIN)
        self._seconds[way] = min(self._seconds[way], seconds)
        self._best = min(self._seconds, key=self._seconds.__getitem__)
