"""Starts and drives the JVM that results are compared with, in a worker or under `run --verify`."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jpype

from graal_py.classfile.jdk import JDK
from graal_py_hotspot_hsail.jvm.embedded import EmbeddedCompiler
from graal_py_hotspot_hsail.jvm.libraries import tester_classes
from graal_py_hotspot_hsail.jvm.machine import Java, java_class, python_text, start_jvm
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.testing.setting import Setting

_OPTIONS = (
    "-XX:-OmitStackTraceInFastThrow",  # Or an exception that is thrown often loses its message.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:-UseLibmIntrinsic",  # Math then gives StrictMath's bits, on any machine.
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",  # Each case runs once, which seldom repays the optimising compiler.
    "-XX:HeapBaseMinAddress=40g",  # Lower addresses are for heaps whose oops have no base.
    "-XX:-CreateCoredumpOnCrash",
    f"-XX:ErrorFile={tempfile.gettempdir()}{os.sep}hs_err_pid%p.log",
)


@dataclass(frozen=True)
class Verdict:
    status: str  # "passed", "failed" or "skipped".
    text: str
    hsail: list[str]  # Of a failed case, one module for each kernel.


def start_reference_jvm(jdk: JDK) -> None:
    start_jvm(jdk, _OPTIONS, [str(tester_classes(jdk)[0])])


def tester_class(name: str) -> Java:
    return java_class(f"testing.{name}")


def list_cases(classpath: Sequence[Path], classes: Sequence[str]) -> list[tuple[str, str, float]]:
    """List each case of the classes: its class, its method, and its own time limit or 0."""
    with _loader(classpath) as loader:
        return [
            (name, str(case.name()), float(case.seconds()))
            for name in classes
            for case in tester_class("Runner").cases(loader.loadClass(name))
        ]


def run_case(classpath: Sequence[Path], class_name: str, case: str, setting: Setting) -> Verdict:
    """Run one case, in a class loader of its own so that its static fields are fresh."""
    options = setting.options
    service = CompilerService(setting.jdk, options, setting.heap_size, setting.check_races)
    service.shares_statics, service.open_device = setting.shares_statics, setting.open_device
    facts = setting.device, options.inline_everything, options.math == "strict"
    with EmbeddedCompiler(service).engine as engine, _loader(classpath) as loader:
        tester_class("Session")(engine, *facts).begin()
        verdict = tester_class("Runner").run(loader.loadClass(class_name), case)
        status = str(verdict.status())
        hsail = list(map(python_text, engine.modules())) if status == "failed" else []
    return Verdict(status, python_text(verdict.text()), hsail)


def _loader(classpath: Sequence[Path]) -> Java:
    urls = [jpype.JClass("java.io.File")(str(entry)).toURI().toURL() for entry in classpath]
    loader = jpype.JClass("java.net.URLClassLoader")(jpype.JClass("java.net.URL")[:](urls))
    loader.setDefaultAssertionStatus(True)
    return loader
