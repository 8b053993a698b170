"""Runs a whole Java program in this process, with its parallel streams offloaded."""

from __future__ import annotations

import signal
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import jpype

from graal_py.classfile.jdk import JDK
from graal_py.errors import DeviceError
from graal_py_hotspot_hsail.jvm.command_line import JavaCommand
from graal_py_hotspot_hsail.jvm.host import Host
from graal_py_hotspot_hsail.jvm.machine import bridge_class, start_jvm
from graal_py_hsail.devices import open_device

if TYPE_CHECKING:
    from graal_py_hsail.devices.interface import Device

_MANIFEST = """Manifest-Version: 1.0
Premain-Class: graal_py.bridge.Redirector
Can-Retransform-Classes: true
"""


@cache
def best_device() -> Device:
    with suppress(DeviceError):
        return open_device("cuda")
    return open_device("cpu")


def run_program(
    jdk: JDK, command: JavaCommand, host: Host, *, always: bool, required: bool, report: bool
) -> None:
    """Ends the process, as `java` would. Unless `always`, small jobs stay on the JVM."""
    if command.version_flag:
        subprocess.run([jdk.tool("java"), command.version_flag], check=False)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Under -Xrs, the JVM does not take it.
    with tempfile.NamedTemporaryFile(suffix=".jar") as agent:
        with zipfile.ZipFile(agent, "w") as jar:  # An agent must be a jar, if only of a manifest.
            jar.writestr("META-INF/MANIFEST.MF", _MANIFEST)
        agent.flush()
        name = f"-Dsun.java.command={' '.join([command.main, *command.arguments])}"
        start_jvm(jdk, [f"-javaagent:{agent.name}", name, *command.options], command.classpath)
    bridge_class("Site").configure(host.engine(), always, required, report)
    sys.stderr.flush()
    arguments = jpype.JArray(jpype.JString)(command.arguments)
    bridge_class("Program").run(command.mode.value, command.main, arguments)
