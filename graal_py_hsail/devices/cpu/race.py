"""Settles by trial whether a kernel is faster in lanes or as scalar code."""

from __future__ import annotations

from collections.abc import Callable
from time import thread_time

from graal_py_hsail.devices.cpu.native import NativeKernel

_SHARE = 16  # The race takes no more than one work-item in so many.
_HEATS = 5
_SHORTEST, _LONGEST = 0.2e-3, 10e-3  # Seconds, for a heat in lanes.
_CLEAR_WIN = 1.15


def race(
    widened: NativeKernel,
    scalar: NativeKernel,
    size: int,
    run: Callable[[NativeKernel, int, int], None],
) -> tuple[NativeKernel, int]:
    """Time both versions on a launch's first work-items. Give the faster, and how many are done."""
    done, length, timed = 0, widened.plan.lanes, 0
    scalar_wins: list[bool] = []

    def heat(code: NativeKernel) -> float:
        nonlocal done
        began = thread_time()
        run(code, done, done + length)
        done += length
        return thread_time() - began

    while timed < _HEATS and done + 2 * length <= size // _SHARE:
        if (seconds := heat(widened)) > _LONGEST:
            break
        scalar_wins.append(seconds > _CLEAR_WIN * heat(scalar))
        if seconds < _SHORTEST:
            length *= 2
        else:
            timed += 1
    return scalar if 2 * sum(scalar_wins[-_HEATS:]) > _HEATS else widened, done
