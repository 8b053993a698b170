"""Serves the one request of graal_py.inplace.InPlace, which is to compile a kernel to a library."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from graal_py.garbage import fewer_collections
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.inplace import driver
from graal_py_hotspot_hsail.jvm.inplace.backend import InPlaceBackend
from graal_py_hotspot_hsail.jvm.inplace.compilation import LiveCompilation
from graal_py_hotspot_hsail.jvm.inplace.elf import link_library
from graal_py_hotspot_hsail.jvm.inplace.sizes import Budget
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.jvm.stubs.gangs import Twins
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.cpu.finalizer import compile_function
from graal_py_hsail.devices.cpu.plan import plan_function
from graal_py_hsail.devices.llvm.lanes.private import interleaved_size
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.toolchain import optimize_text

# How x86-64 code claims a large frame: `sub rsp` with a size of 32 bits.
_LARGE_FRAME = re.compile(rb"\x48\x81\xec(...)\x00", re.DOTALL)
_SMALL_FRAME = 256  # Bytes, with the return address, the saved registers and any alignment.


class InPlaceRequests:
    """Keeps no kernel between requests, since the JVM runs and caches them by itself."""

    def __init__(self, service: CompilerService, ask: Ask) -> None:
        self._service, self._ask, self._twins = service, ask, Twins(ask)

    @fewer_collections()
    def compile(
        self, recipe: Plain, names: list[str], values: list[int], is_demanded: bool
    ) -> Plain:
        """Return what graal_py.inplace.Code reads, given a recipe and the JVM's layout."""
        workspace = Workspace(dict(zip(names, values, strict=True)))
        live = LiveCompilation(self._service, self._ask, recipe, workspace)
        backend = live.backend(InPlaceBackend, is_demanded)
        module, classes = live.compile(backend), live.classes
        budget = Budget(backend.needs, backend.points, workspace.layout)
        return [
            workspace.slots,
            [classes.name_of(type) for type in classes.awaited],
            *_finalize(module, budget, workspace, partial(self._twins.of, live.math, module)),
            backend.needs.allocates,
            backend.points.logs_references,
            [point.plain(classes) for point in backend.points.all],
            [[name, live.math.sources[name]] for name in module.imports],
        ]


def _finalize(
    module: Module, budget: Budget, workspace: Workspace, find_twins: Callable[[], dict[str, bytes]]
) -> tuple[bytes, int, int, int]:
    """Return a kernel's library, and the log entries, private bytes and stack bytes it needs."""
    layout, processor = ModuleLayout(module), Processor.host()
    (kernel,) = (function for function in module.functions.values() if function.is_kernel)
    serial = not budget.allows_lanes
    plan = plan_function(layout, kernel, processor, serial, polls_host=True, has_room=True)
    twins = find_twins() if plan.lanes > 1 else {}
    llvm, machine = compile_function(layout, kernel, processor, plan, twins)
    code, depth = machine.emit_object(llvm), budget.call_depth
    batch, slots = budget.batch(plan.lanes), len(workspace.slots)
    text = driver.driver_text(workspace.layout, slots, batch, budget.recursion, depth)
    objects = [code, machine.emit_object(optimize_text(text, machine)), *twins.values()]
    frames = sum(int.from_bytes(size, "little") for size in _LARGE_FRAME.findall(code))
    library = link_library(objects, driver.EXPORTS, list(module.imports))
    stack = frames + _SMALL_FRAME * len(module.functions)
    private = layout.outline.private_size(depth) + interleaved_size(kernel, plan.lanes)
    return library, budget.entries(plan.lanes), private, stack
