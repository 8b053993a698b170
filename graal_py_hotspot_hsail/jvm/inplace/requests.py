"""Serves the one request of graal_py.inplace.InPlace, which is to compile a kernel to a library."""

from __future__ import annotations

import re

from graal_py.garbage import fewer_collections
from graal_py.java.context import Compilation, Context
from graal_py.java.linker import Linker
from graal_py.meta.types import EntryPoint
from graal_py_hotspot_hsail.compiler.user_substitutions import resolve_substitutions
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.classes import live_target
from graal_py_hotspot_hsail.jvm.inplace import driver
from graal_py_hotspot_hsail.jvm.inplace.backend import InPlaceBackend
from graal_py_hotspot_hsail.jvm.inplace.classes import JvmClasses, UnpatchedMetaAccess
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.elf import link_library
from graal_py_hotspot_hsail.jvm.inplace.math import JvmMath
from graal_py_hotspot_hsail.jvm.inplace.shapes import Shapes
from graal_py_hotspot_hsail.jvm.inplace.sizes import Budget
from graal_py_hotspot_hsail.jvm.inplace.substitutions import InPlaceSubstitutions
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace, live_config
from graal_py_hotspot_hsail.jvm.inplace.world import LikelyClasses
from graal_py_hotspot_hsail.jvm.recipes import home_name, kernel_method
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.cpu.finalizer import compile_function
from graal_py_hsail.devices.cpu.plan import plan_function
from graal_py_hsail.devices.llvm.lanes.private import interleaved_size
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.toolchain import optimize_text
from graal_py_hsail.lir.target import HSAILTargetDescription

_WORTH_COMPILING = 12_000  # Nodes. More are mostly library code, which HotSpot runs as fast.
# How x86-64 code claims a large frame: `sub rsp` with a size of 32 bits.
_LARGE_FRAME = re.compile(rb"\x48\x81\xec(...)\x00", re.DOTALL)
_SMALL_FRAME = 256  # Bytes, with the return address, the saved registers and any alignment.


class InPlaceRequests:
    """Keeps nothing between requests, since the JVM runs and caches the kernels by itself."""

    def __init__(self, service: CompilerService, ask: Ask) -> None:
        self._service, self._ask = service, ask

    @fewer_collections()
    def compile(
        self, recipe: Plain, names: list[str], values: list[int], is_demanded: bool
    ) -> Plain:
        """Return what graal_py.inplace.Code reads, given a recipe and the JVM's layout.

        Unless the user has demanded the kernel, one that would take long to compile is refused.
        """
        ask, jdk, options = self._ask, self._service.jdk, self._service.options
        workspace = Workspace(dict(zip(names, values, strict=True)))
        target = live_target(ask, home_name(recipe))
        meta = UnpatchedMetaAccess(jdk, target)
        classes = JvmClasses(ask, meta, linker := Linker(meta))
        constants = LiveConstants(ask, meta, classes)
        substitutions, math = InPlaceSubstitutions(constants, workspace), JvmMath(ask, jdk, meta)
        substitutions.by_user = resolve_substitutions(meta, options.substitutions)
        math.register(substitutions, options.math)

        world = LikelyClasses(ask, constants, classes)
        world.explore([])
        compilation = Compilation(classes, world, options.inline_everything)
        context = Context(meta, constants, substitutions, linker, compilation)
        config = live_config(workspace.layout, jdk.version)
        shapes = Shapes(config, classes, constants, workspace)
        registers = HSAILTargetDescription(options.max_registers)
        backend = InPlaceBackend(context, config, workspace, shapes, registers, options.disable)
        if not is_demanded:
            backend.program.max_nodes = _WORTH_COMPILING
        method = kernel_method(classes.types, meta.lookup(target.class_name), recipe)
        module = backend.compile("kernel", [EntryPoint(method, True)])

        budget = Budget(backend.needs, backend.points, workspace.layout)
        return [
            *_finalize(module, budget, workspace),
            backend.needs.allocates,
            backend.points.logs_references,
            [point.plain(classes) for point in backend.points.all],
            workspace.slots,
            [[name, math.sources[name]] for name in module.imports],
            [classes.name_of(type) for type in classes.awaited],
        ]


def _finalize(module: Module, budget: Budget, workspace: Workspace) -> tuple[bytes, int, int, int]:
    """Return a kernel's library, and the log entries, private bytes and stack bytes it needs."""
    layout, processor = ModuleLayout(module), Processor.host()
    (kernel,) = (function for function in module.functions.values() if function.is_kernel)
    serial = not budget.allows_lanes
    plan = plan_function(layout, kernel, processor, serial, polls_host=True, has_room=True)
    llvm, machine = compile_function(layout, kernel, processor, plan)
    code, depth = machine.emit_object(llvm), budget.call_depth
    batch, slots = budget.batch(plan.lanes), len(workspace.slots)
    text = driver.driver_text(workspace.layout, slots, batch, budget.recursion, depth)
    objects = [code, machine.emit_object(optimize_text(text, machine))]
    frames = sum(int.from_bytes(size, "little") for size in _LARGE_FRAME.findall(code))
    library = link_library(objects, driver.EXPORTS, list(module.imports))
    stack = frames + _SMALL_FRAME * len(module.functions)
    private = layout.outline.private_size(depth) + interleaved_size(kernel, plan.lanes)
    return library, budget.entries(plan.lanes), private, stack
