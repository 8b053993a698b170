"""Keeps Python's collector from slowing a compilation down."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLDS = 100_000, 3, 3


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Have Python look for garbage less often, since our IRs are many objects and little garbage.

    Looking for some as often as Python does would add from a tenth to as much again to the time.
    """
    before = gc.get_threshold()
    if before == _THRESHOLDS or not before[0]:  # The first of several threads restores them.
        yield
        return
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
