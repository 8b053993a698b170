"""Keeps the lanes of an activation that are not running, and decides the order of their turns."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator
from heapq import heappop, heappush
from typing import NamedTuple, TypeAlias

from graal_py_hsail.devices.simulator.lanes import Lanes, merge
from graal_py_hsail.devices.simulator.routine import CallSite, Routine, Step


class Exit(NamedTuple):
    """Says how an activation ends: all its lanes have returned, or it pauses while some spin."""

    returned: Lanes | None  # Those that have returned since it last paused, with the result.
    rest: Activation | None = None  # Goes on with the lanes that have not returned.


# An activation yields those of its calls, so that HSAIL's stack is not Python's.
Activation: TypeAlias = Generator["Activation", Exit, Exit]


class PausedCall(NamedTuple):
    """Holds a call that some of a block's lanes are still in, and the steps that follow it."""

    site: CallSite
    callee: Activation
    following: list[Step]


class Turn(NamedTuple):
    """Holds lanes that go on at a rank: from its block's start, or else from a call within it."""

    rank: int
    lanes: Lanes
    call: PausedCall | None = None


class Waiting:
    """Holds the lanes of an activation that are not running. Those at the lowest rank go on first.

    Lanes that spin are put off until all the others have returned or been put off too. The
    activation then pauses, so that the lanes in its callers get their turn as well.
    """

    def __init__(self, routine: Routine, lanes: Lanes) -> None:
        self._routine = routine
        self._ranks = [0]  # A heap.
        self._parts = {0: [lanes]}
        self._resumed: deque[Turn] = deque()
        self._put_off: list[Turn] = []
        self._spins: dict[int, tuple[int, int]] = {}  # By a loop's rank: lanes, and idle rounds.

    @property
    def lowest_rank(self) -> int:
        """Give the rank below which running lanes may go on without waiting for any of these."""
        if self._resumed:
            return 0
        return self._ranks[0] if self._ranks else self._routine.return_rank

    def add(self, rank: int, lanes: Lanes) -> None:
        if rank in self._parts:
            self._parts[rank].append(lanes)
        else:
            self._parts[rank] = [lanes]
            heappush(self._ranks, rank)

    def next_turn(self) -> Turn | None:
        """Take the lanes that run next, or return None if all have returned or been put off."""
        if self._resumed:
            return self._resumed.popleft()
        if self.lowest_rank == self._routine.return_rank:
            return None
        rank = heappop(self._ranks)
        return Turn(rank, merge(self._parts.pop(rank), self._routine.live(rank)))

    def count_idle_round(self, rank: int, lanes: Lanes) -> int:
        """Note a round of a loop, and return for how many in a row no lane has left it."""
        count, idle = self._spins.get(rank, (0, 0))
        idle = idle + 1 if count == len(lanes.work_items) else 0
        self._spins[rank] = len(lanes.work_items), idle
        return idle

    def put_off(self, turn: Turn) -> None:
        self._put_off.append(turn)
        self._spins.pop(turn.rank, None)

    def end_round(self) -> tuple[list[Lanes], bool]:
        """Take the lanes that have returned, and tell whether others are left to wake."""
        returned = self._parts.pop(self._routine.return_rank, [])
        self._ranks.clear()
        put_off, self._put_off = self._put_off, []
        for turn in put_off:
            if turn.call:
                self._resumed.append(turn)
            else:
                self.add(turn.rank, turn.lanes)
        return returned, bool(put_off)
