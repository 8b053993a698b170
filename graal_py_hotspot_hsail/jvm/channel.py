"""This is the compiler's end of a graal_py.bridge.Channel, which describes the messages."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable
from typing import BinaryIO

from graal_py.errors import CompileError, Error
from graal_py_hotspot_hsail.jvm.wire import Plain, decode, encode

# Puts a question to the JVM: its name, and then its arguments.
Ask = Callable[..., Plain]

_SIZE_BYTES = 4


class RefusedByJvm(Error):
    """The JVM has answered a question with a graal_py.bridge.Refusal."""

    def __init__(self, scope: str, reason: str) -> None:
        super().__init__(reason)
        self.scope = scope


class JvmConnection:
    """Serves the requests of one JVM, and asks it questions meanwhile."""

    def __init__(self, from_jvm: BinaryIO, to_jvm: BinaryIO) -> None:
        self._from_jvm, self._to_jvm = from_jvm, to_jvm
        self.error: Exception | None = None  # What was behind the latest refusal.

    def serve(self, handle: Callable[..., Plain]) -> None:
        """Pass the name and the arguments of each request to `handle`, until the JVM hangs up."""
        with self._from_jvm, self._to_jvm:
            while request := self._receive():
                _, name, arguments = request
                try:
                    reply = encode(["return", handle(name, *arguments)])
                except Exception as error:  # Even after a fault of ours, the JVM can run the job.
                    self.error = error
                    if os.environ.get("GRAAL_PY_TRACEBACK"):
                        traceback.print_exception(error)
                    reply = encode(["refuse", *_explain(error)])
                self._send(reply)

    def ask(self, name: str, *arguments: Plain) -> Plain:
        """Return the answer of the request's graal_py.bridge.Questions, or raise RefusedByJvm."""
        self._send(encode(["call", name, arguments]))
        match self._receive():
            case ["return", answer]:
                return answer
            case ["refuse", scope, reason]:
                raise RefusedByJvm(scope, reason)
        raise EOFError("the JVM has hung up")

    def warn(self, message: str) -> None:
        """Have the JVM print a warning. It may be called only while a request is served."""
        self.ask("warn", message)

    def _send(self, message: bytes) -> None:
        self._to_jvm.write(len(message).to_bytes(_SIZE_BYTES) + message)
        self._to_jvm.flush()

    def _receive(self) -> Plain:
        size = int.from_bytes(self._from_jvm.read(_SIZE_BYTES))
        return decode(self._from_jvm.read(size)) if size else None


def _explain(error: Exception) -> tuple[str, str]:
    """Return the scope and the reason of the refusal that an error stands for."""
    match error:
        case RefusedByJvm():
            return error.scope, str(error)
        case CompileError():
            return "KERNEL", str(error)
        case Error():
            return "LAUNCH", str(error)
    return "LAUNCH", f"internal error: {error!r}"
