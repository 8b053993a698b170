"""Compiles for a JVM, as the child process that graal_py.bridge.CompilerProcess starts.

Its standard input and output are pipes to that JVM. Its standard error is one too, which the JVM
reads only to learn why the process has died.
"""

from __future__ import annotations

import os
import select
import sys
import threading
import warnings
from typing import BinaryIO

from graal_py.garbage import fewer_collections


@fewer_collections()
def start() -> None:
    os.setpgid(0, 0)  # Ctrl-C is for the program.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Or NumPy starts threads that spin.
    from_jvm, to_jvm = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    threading.Thread(target=_die_with_jvm, args=[os.dup(from_jvm.fileno())], daemon=True).start()
    _serve(from_jvm, to_jvm, nowhere)


def _die_with_jvm(pipe: int) -> None:
    """End the process when the JVM's end of the pipe closes, even in the middle of a kernel."""
    poll = select.poll()
    poll.register(pipe, select.POLLHUP)
    poll.poll()
    os._exit(0)


def _serve(from_jvm: BinaryIO, to_jvm: BinaryIO, nowhere: int) -> None:
    import click

    from graal_py.classfile.jdk import find_jdk
    from graal_py_hotspot_hsail.cli import options as flags
    from graal_py_hotspot_hsail.jvm.channel import JvmConnection
    from graal_py_hotspot_hsail.jvm.jar import toolchain_digest
    from graal_py_hotspot_hsail.jvm.service import CompilerService
    from graal_py_hotspot_hsail.options import Options

    @click.command()
    @click.option("--toolchain")
    @flags.check_races_option
    @flags.heap_size_option
    @flags.jdk_option
    @flags.compiler_options
    def command(
        toolchain: str, check_races: bool, heap_size: int | None, jdk: str, options: Options
    ) -> None:
        if toolchain != toolchain_digest():
            sys.exit("graal-py has changed since its jar was made; run `graal-py jar` again")
        service = CompilerService(find_jdk(jdk), options, heap_size, check_races)
        connection = JvmConnection(from_jvm, to_jvm)
        warnings.showwarning = lambda message, *_, **__: connection.warn(str(message))
        if not os.environ.get("GRAAL_PY_TRACEBACK"):
            os.dup2(nowhere, 2)  # Or a full pipe could stop us.
        service.serve(connection)

    command()


if __name__ == "__main__":
    start()
