"""Serves the requests of graal_py.inplace.Card: to build its runtime, and to compile kernels."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial

from llvmlite import ir

from graal_py.errors import CompileError
from graal_py.garbage import fewer_collections
from graal_py.meta.kinds import LONG
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.inplace.compilation import LiveCompilation
from graal_py_hotspot_hsail.jvm.inplace.math import JvmMath
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror import PACKAGE
from graal_py_hotspot_hsail.jvm.mirror.backend import MirrorBackend
from graal_py_hotspot_hsail.jvm.mirror.runtime import build_runtime
from graal_py_hotspot_hsail.jvm.mirror.substitutions import mirror_plugins
from graal_py_hotspot_hsail.jvm.mirror.system import field_offsets, load_classes
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.jvm.stubs.lifter import lift_stub
from graal_py_hotspot_hsail.jvm.stubs.memory import JvmMemory
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hsail.devices.cuda.finalizer import finalize
from graal_py_hsail.devices.cuda.program import architecture_for
from graal_py_hsail.devices.gpu.batches import needs_private_memory
from graal_py_hsail.devices.llvm.layout import ModuleLayout

_CALL_DEPTH = 64  # A launch that recurses deeper is undone, and the host runs it.
# A card cannot have a class initialised, and a program cannot tell when the JDK's basic ones were.
_EAGER_PACKAGES = ("java/lang", "java/util", "java/util/stream")


class MirrorRequests:
    def __init__(self, service: CompilerService, ask: Ask) -> None:
        self._service, self._ask = service, ask
        self._control = field_offsets(load_classes(service.jdk).lookup(f"{PACKAGE}/Control"))

    @fewer_collections()
    def runtime(self) -> Plain:
        return build_runtime(self._service.jdk)

    @fewer_collections()
    def compile(
        self, recipe: Plain, names: list[str], values: list[int], is_demanded: bool
    ) -> Plain:
        """Return what graal_py.inplace.CardKernel reads, given a recipe and the JVM's layout."""
        workspace = self._workspace(dict(zip(names, values, strict=True)))
        live = LiveCompilation(self._service, self._ask, recipe, workspace, _EAGER_PACKAGES)
        live.substitutions.plugins |= mirror_plugins(workspace)
        backend = live.backend(MirrorBackend, is_demanded)
        layout = ModuleLayout(live.compile(backend))
        stubs = self._stubs(live.math, layout.module.imports)
        if workspace.has_slot("thread", 0):
            raise CompileError("a GPU's threads have no ThreadLocal values")
        program = finalize(layout, architecture_for(workspace.layout["capability"]), imports=stubs)
        ((name, entry),) = program.entries.items()
        depth = _CALL_DEPTH if name in program.outline.recursive else 0
        needs_memory = needs_private_memory(program.outline, name)
        return [
            workspace.slots,
            [live.classes.name_of(type) for type in live.classes.unready],
            program.ptx,
            entry,
            backend.rows.are_spread,
            backend.rows.most_warps,
            program.outline.group_size,
            program.outline.private_size(depth) if needs_memory else 0,
            _CALL_DEPTH,
        ]

    def _stubs(
        self, math: JvmMath, names: Iterable[str]
    ) -> dict[str, Callable[[ir.Function], None]]:
        """Return what defines each of some of the JVM's math routines for the card."""
        stubs: dict[str, Callable[[ir.Function], None]] = {}
        memory = None
        for name in names:
            if not isinstance(distance := math.sources[name], int):
                routine = name.replace("_", ".")
                raise CompileError(
                    f"{routine} is native code, which a GPU cannot call", hint="use JDK 21 or later"
                )
            memory = memory or JvmMemory(self._ask, math)  # It reads all of libjvm's symbols.
            stubs[name] = partial(lift_stub, memory, memory.stub_at(distance))
        return stubs

    def _workspace(self, layout: dict[str, int]) -> Workspace:
        """Put the words of `Control` in the place of those that a workspace in place has."""
        facts = {name: value for name, value in layout.items() if not name.isupper()}
        words = {re.sub("([A-Z])", r"_\1", name).upper(): at for name, at in self._control.items()}
        return Workspace(facts | words | {"SLOTS": LONG.size * len(words)})
