"""In place of a JVM, a kernel has classes, a heap and an execution engine of its own."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, NamedTuple

from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.target import ClassPath, StrPath, Target
from graal_py_hotspot_hsail.compiler.classes import HotSpotMetaAccess, find_kernel_class
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.compiler.strict_math import provide_strict_math
from graal_py_hotspot_hsail.compiler.user_substitutions import resolve_substitutions
from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS, HotSpotVMConfig
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hotspot_hsail.options import Options

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine


class VMState(NamedTuple):
    """Holds all that compiling and launching change in a virtual machine, but for its classes."""

    heap: HotSpotHeap
    sites: SiteTable
    engine: bytes | None = None  # An EngineState, which stays pickled until it is needed.


class VirtualMachine:
    """Holds the classes, the heap and the sites that a kernel's code refers to.

    That is all that a launch of cached code needs. The engine, which takes longer to import than
    such a launch to run, starts when something first has to be interpreted or compiled.
    """

    _engine: ExecutionEngine | None

    def __init__(
        self, target: StrPath | Target, classpath: ClassPath, jdk: StrPath | None, options: Options
    ) -> None:
        self.options = options
        self.jdk = find_jdk(jdk)
        provide_strict_math(self.jdk)
        found = find_kernel_class(target, classpath, self.jdk)
        self.meta = HotSpotMetaAccess(self.jdk, found)
        self.main_class = self.meta.lookup(found.class_name)
        self.config = HotSpotVMConfig(OOP_ENCODINGS[options.compressed_oops], self.jdk.version)
        self.lock = threading.RLock()  # For threads that compile, interpret or use the heap.
        self.substitutes = resolve_substitutions(self.meta, options.substitutions)
        self.resume(VMState(HotSpotHeap(self.meta, self.config), SiteTable()))

    @property
    def engine(self) -> ExecutionEngine:
        if self._engine is None:
            with self.lock:
                self._engine = self._engine or self._start_engine()
        return self._engine

    def _start_engine(self) -> ExecutionEngine:
        from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine

        saved = self._saved_engine
        return ExecutionEngine(self, self.meta.unpickle(saved) if saved else None)

    @property
    def state(self) -> VMState:
        engine = self.meta.pickle(self._engine.state) if self._engine else self._saved_engine
        return VMState(self.heap, self.sites, engine)

    @property
    def is_pristine(self) -> bool:
        """Tell whether nothing has happened yet, so that code would depend on its classes alone."""
        return not (self._engine or self._saved_engine or self.heap.starts)

    def resume(self, state: VMState) -> None:
        """Go on from where a virtual machine with the same classes got to."""
        self.heap, self.sites, self._saved_engine = state
        self._engine = None

    def __getstate__(self) -> tuple[dict[str, object], VMState]:
        kept = "options", "meta", "main_class", "config", "substitutes"
        return {name: getattr(self, name) for name in kept}, self.state

    def __setstate__(self, saved: tuple[dict[str, object], VMState]) -> None:
        vars(self).update(saved[0])
        self.jdk, self.lock = self.meta.jdk, threading.RLock()
        self.resume(saved[1])
