"""Shows on a terminal what long work is doing. Pipes and files get nothing."""

from __future__ import annotations

import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from itertools import cycle
from time import monotonic
from typing import Self, TypeVar

T = TypeVar("T")

QUIET_SECONDS = 1.0  # Shorter work shows nothing.
_TICK_SECONDS = 0.15
_ERASE_LINE = "\r\x1b[K"


class Progress:
    """Shows `activity`, with the time so far, for as long as its context lasts."""

    def __init__(self, activity: str) -> None:
        self.activity = activity
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        if self._thread.is_alive():
            self._thread.join()

    def counting(self, verb: str, items: Sequence[T]) -> Iterator[T]:
        for number, item in enumerate(items, 1):
            self.activity = f"{verb} {number}/{len(items)} {item}"
            yield item

    def _show(self) -> None:
        start = monotonic()
        if self._done.wait(QUIET_SECONDS):
            return
        for spinner in cycle("|/-\\"):
            line = f"{spinner} {monotonic() - start:.0f} s  {self.activity}"
            line = "".join(filter(str.isprintable, line))[: shutil.get_terminal_size().columns - 1]
            # The cursor goes back, so that a warning overwrites the line and does not follow it.
            print(_ERASE_LINE + line, end="\r", file=sys.stderr, flush=True)
            if self._done.wait(_TICK_SECONDS):
                break
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
