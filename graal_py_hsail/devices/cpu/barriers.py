"""Runs work-groups that have barriers. The compiler emits none, so this is simple, not fast.

Each work-item of a group gets a thread, for the sake of its stack. They take turns in order, each
running to its next barrier or its end, so a work-item that never reaches one holds nobody up.
"""

from __future__ import annotations

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Sequence

from graal_py.errors import DeviceError


class _WorkItemThread(threading.Thread):
    """Runs one work-item. `line` holds the group's unfinished threads, the running one first."""

    def __init__(self, work: Callable[[], None], line: deque[_WorkItemThread]) -> None:
        super().__init__(name="graal-py work-item", daemon=True)
        self._work = work
        self._line = line
        self.turn = threading.Lock()
        self.turn.acquire()

    def run(self) -> None:
        self.turn.acquire()
        if self._line:  # Empty if the group was given up before it began.
            self._work()
            self._line.popleft()
        if self._line:
            self._line[0].turn.release()

    def wait_at_barrier(self) -> None:
        self._line.rotate(-1)
        self._line[0].turn.release()
        self.turn.acquire()


def run_workgroup(work_items: Sequence[Callable[[], None]]) -> None:
    line: deque[_WorkItemThread] = deque()
    threads = []
    try:
        for work in work_items:
            thread = _WorkItemThread(work, line)
            thread.start()
            threads.append(thread)
    except RuntimeError as error:
        for thread in threads:
            thread.turn.release()
        raise DeviceError(f"cannot run a work-group of {len(work_items)}: {error}") from error
    line.extend(threads)
    threads[0].turn.release()
    for thread in threads:
        thread.join()


@ctypes.CFUNCTYPE(None)  # type: ignore[untyped-decorator]
def _wait_at_barrier() -> None:
    thread = threading.current_thread()
    assert isinstance(thread, _WorkItemThread)
    thread.wait_at_barrier()


WAIT_AT_BARRIER = ctypes.cast(_wait_at_barrier, ctypes.c_void_p).value  # For native code to call.
