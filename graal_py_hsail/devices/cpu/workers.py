"""Worker threads help a launch's own thread, and sleep in between."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue


class Workers:
    """Keeps the workers, which start when first needed and serve the launches of all threads."""

    def __init__(self) -> None:
        self._forget_threads()
        os.register_at_fork(after_in_child=self._forget_threads)

    def _forget_threads(self) -> None:
        self._requests: SimpleQueue[_Request] = SimpleQueue()
        self._hiring = threading.Lock()
        self._count = 0

    def share(self, parts: Sequence[Callable[[], None]], cancel: Callable[[], None]) -> None:
        """Call the first here, and each of the others on a worker if one is free in time.

        After an exception such as Ctrl-C's, `cancel` must make those that have begun return.
        """
        own, *others = parts
        self._hire(len(others))
        requests = [_Request(work) for work in others]
        try:
            for request in requests:
                self._requests.put(request)
            own()
            _withdraw(requests)
        except BaseException:
            cancel()
            _withdraw(requests)
            raise

    def _hire(self, count: int) -> None:
        with self._hiring:
            while self._count < count:
                threading.Thread(target=self._serve, name="graal-py worker", daemon=True).start()
                self._count += 1

    def _serve(self) -> None:
        while True:
            self._requests.get().run()


def _withdraw(requests: list[_Request]) -> None:
    for request in requests:
        request.withdraw()


class _Request:
    def __init__(self, work: Callable[[], None]) -> None:
        self._work: Callable[[], None] | None = work
        self._running = threading.Lock()

    def run(self) -> None:
        with self._running:
            if self._work:
                self._work()

    def withdraw(self) -> None:
        """Take the work back from the workers, or wait for it if it has begun."""
        with self._running:
            self._work = None
