"""Serves a JVM that JPype runs in this process, with the messages that a child would get."""

from __future__ import annotations

import os
import threading

from graal_py_hotspot_hsail.jvm.channel import JvmConnection
from graal_py_hotspot_hsail.jvm.machine import Java, java_class
from graal_py_hotspot_hsail.jvm.service import CompilerService


class EmbeddedCompiler:
    """Runs a service on its own thread, until `engine`, a graal_py.copying.Engine, is closed."""

    def __init__(self, service: CompilerService) -> None:
        (requests, to_service), (from_service, replies) = os.pipe(), os.pipe()
        self.connection = JvmConnection(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
        try:
            paths = (f"/dev/fd/{end}" for end in (from_service, to_service))
            channel = java_class("bridge.Channel").open(*paths)
        finally:
            os.close(from_service)
            os.close(to_service)
        purpose = java_class("copying.Engine$Purpose").SOLE
        self.engine: Java = java_class("copying.Engine")(channel, purpose)
        threading.Thread(target=service.serve, args=[self.connection], daemon=True).start()
