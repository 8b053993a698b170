"""Runs the JVM in a process of its own, so that a crash or a hang costs only one case."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from graal_py.classfile.jdk import JDK
from graal_py.errors import Error
from graal_py.garbage import fewer_collections

T = TypeVar("T")

_START_SECONDS = 300  # A checkout first compiles its Java.


class WorkerError(Error):
    """The process crashed or hung. The next call starts another."""


class Worker:
    def __init__(self, jdk: JDK) -> None:
        self._jdk = jdk
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115

    def call(self, timeout: float, function: Callable[..., T], *arguments: object) -> T:
        """Call a function in the worker process, and return or raise as it does."""
        if self._running is None:
            self._start()
        result: T = self._request(timeout, function, arguments)
        return result

    def take_output(self) -> str:
        """Return what the process has printed since the last call of this method."""
        self._log.seek(0)
        text = self._log.read().decode(errors="replace")
        self._log.truncate(0)
        return text

    def stop(self) -> None:
        if self._running:
            process, connection = self._running
            process.kill()
            process.wait()
            connection.close()
            self._running = None

    def _start(self) -> None:
        from graal_py_hotspot_hsail.testing.reference import start_reference_jvm

        ours, theirs = Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", __name__, str(theirs.fileno())],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
            )
        self._running = process, ours
        try:
            self._request(_START_SECONDS, start_reference_jvm, (self._jdk,))
        except Error:
            self.stop()
            raise

    def _request(self, timeout: float, function: object, arguments: tuple[object, ...]) -> Any:
        assert self._running is not None
        process, connection = self._running
        try:
            connection.send((Path.cwd(), function, arguments))
            if not connection.poll(timeout):
                raise WorkerError(f"timed out after {timeout:g} s (see --graal-timeout)")
            succeeded, result = connection.recv()
        except (EOFError, ConnectionError):
            status = process.wait()
            self.stop()
            how = signal.Signals(-status).name if status < 0 else f"exit status {status}"
            raise WorkerError(f"the JVM's process crashed, with {how}") from None
        except BaseException:
            self.stop()
            raise
        if not succeeded:
            raise result
        return result


@fewer_collections()
def _serve(connection: Connection) -> None:
    threading.Thread(target=_die_with, args=[os.getppid()], daemon=True).start()
    while True:
        try:
            folder, function, arguments = connection.recv()
        except EOFError:
            os._exit(0)
        try:
            os.chdir(folder)
            connection.send((True, function(*arguments)))
        except Exception as error:
            is_java = hasattr(error, "printStackTrace")  # It cannot be pickled.
            connection.send((False, Error(str(error)) if is_java else error))


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
