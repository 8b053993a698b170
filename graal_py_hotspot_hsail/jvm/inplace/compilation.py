"""Sets up the compilation of a kernel that has a live JVM's own layout, in place or on a mirror."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from graal_py.java.context import Compilation, Context
from graal_py.java.linker import Linker
from graal_py.meta.types import EntryPoint
from graal_py_hotspot_hsail.compiler.user_substitutions import resolve_substitutions
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.classes import live_target
from graal_py_hotspot_hsail.jvm.inplace.backend import LiveBackend
from graal_py_hotspot_hsail.jvm.inplace.classes import JvmClasses, UnpatchedMetaAccess
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.math import JvmMath
from graal_py_hotspot_hsail.jvm.inplace.shapes import Shapes
from graal_py_hotspot_hsail.jvm.inplace.substitutions import InPlaceSubstitutions
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace, live_config
from graal_py_hotspot_hsail.jvm.inplace.world import LikelyClasses
from graal_py_hotspot_hsail.jvm.recipes import home_name, kernel_method
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hsail.asm.module import Module
from graal_py_hsail.lir.target import HSAILTargetDescription

B = TypeVar("B", bound=LiveBackend)

_WORTH_COMPILING = 12_000  # Nodes. More are mostly library code, which HotSpot runs as fast.


class LiveCompilation:
    """Holds all that the parser is given for one recipe. It learns of the JVM only by asking."""

    def __init__(
        self,
        service: CompilerService,
        ask: Ask,
        recipe: Plain,
        workspace: Workspace,
        eager: Sequence[str] = (),
    ) -> None:
        self._service, self._recipe, self._workspace = service, recipe, workspace
        jdk, options = service.jdk, service.options
        self._target = live_target(ask, home_name(recipe))
        meta = UnpatchedMetaAccess(jdk, self._target)
        self.classes = JvmClasses(ask, meta, linker := Linker(meta), eager)
        self._constants = LiveConstants(ask, meta, self.classes)
        self.substitutions = InPlaceSubstitutions(self._constants, workspace)
        self.substitutions.by_user = resolve_substitutions(meta, options.substitutions)
        self.math = JvmMath(ask, jdk, meta)
        self.math.register(self.substitutions, options.math)
        world = LikelyClasses(ask, self._constants, self.classes)
        world.explore([])
        compilation = Compilation(self.classes, world, options.inline_everything)
        self._context = Context(meta, self._constants, self.substitutions, linker, compilation)

    def backend(self, make: Callable[..., B], is_demanded: bool) -> B:
        """Make a back end. It refuses a slow compilation, unless the user has demanded it."""
        workspace, options = self._workspace, self._service.options
        config = live_config(workspace.layout, self._service.jdk.version)
        shapes = Shapes(config, self.classes, self._constants, workspace)
        registers = HSAILTargetDescription(options.max_registers)
        backend = make(self._context, config, workspace, shapes, registers, options.disable)
        if not is_demanded:
            backend.program.max_nodes = _WORTH_COMPILING
        return backend

    def compile(self, backend: LiveBackend) -> Module:
        home = self._context.meta.lookup(self._target.class_name)
        method = kernel_method(self.classes.types, home, self._recipe)
        return backend.compile("kernel", [EntryPoint(method, True)])
