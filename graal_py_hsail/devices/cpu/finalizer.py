"""From an HSAIL kernel to machine code in this process."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

from llvmlite import binding, ir

from graal_py.garbage import fewer_collections
from graal_py_hsail.asm.module import Function, Module
from graal_py_hsail.devices.cpu import entry
from graal_py_hsail.devices.cpu.barriers import WAIT_AT_BARRIER
from graal_py_hsail.devices.cpu.plan import Plan, plan_function
from graal_py_hsail.devices.llvm.building import VOID, call_external
from graal_py_hsail.devices.llvm.disk_cache import cached_on_disk
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.target import LLVMTarget, WorkItem
from graal_py_hsail.devices.llvm.toolchain import optimize
from graal_py_hsail.devices.llvm.translation import Translation

_BARRIER_SYMBOL = "wait_at_barrier"
_LIBRARY_NUMBERS = itertools.count()


class NativeKernel:
    """One version of a kernel's code, which stays loaded as long as this object lives."""

    def __init__(
        self, layout: ModuleLayout, kernel: Function, processor: Processor, serial: bool = False
    ) -> None:
        self.kernargs = entry.kernarg_format(kernel)
        self.plan, image = _object_code(layout, kernel.name, processor, serial)
        self._library = link(image, entry.RUN_RANGE, entry.RUN_CHUNKS)
        self.run_range: int = self._library[entry.RUN_RANGE]
        self.run_chunks: int = self._library[entry.RUN_CHUNKS]


def link(image: bytes, *exports: str) -> binding.ResourceTracker:
    """Load an object file until the result goes. Indexed by an export, that gives its address."""
    library = binding.JITLibraryBuilder().add_object_img(image)
    library.add_current_process()  # For `fma` and the like, on processors without them.
    library.import_symbol(_BARRIER_SYMBOL, WAIT_AT_BARRIER)
    for name in exports:
        library.export_symbol(name)
    return library.link(_linker(), f"library.{next(_LIBRARY_NUMBERS)}")


def emit_llvm(module: Module, processor: Processor | None = None) -> str:
    """The optimised IR of each kernel, or in a module with none, of each function."""
    return "\n".join(str(llvm) for llvm, _ in _compile_all(module, processor))


def emit_assembly(module: Module, processor: Processor | None = None) -> str:
    """As `emit_llvm`, but in the assembly language of the processor, by default the host."""
    return "\n".join(machine.emit_assembly(m) for m, machine in _compile_all(module, processor))


@cache
def _linker() -> binding.LLJIT:
    """JITLink keeps a library's sections together, as the small code model needs."""
    return binding.create_lljit_compiler(use_jit_link=True)


class _CpuTarget(LLVMTarget):
    def __init__(self, processor: Processor) -> None:
        self.refines_roots = processor.has_fma

    def barrier(self, builder: ir.IRBuilder, work_item: WorkItem) -> None:
        call_external(builder, _BARRIER_SYMBOL, VOID)


class _PlannedTranslation(Translation):
    def __init__(self, layout: ModuleLayout, plan: Plan, processor: Processor) -> None:
        super().__init__(layout, _CpuTarget(processor))
        self._plan = plan

    def declare(self, name: str, result: ir.Type, parameters: Sequence[ir.Type]) -> ir.Function:
        function = super().declare(name, result, parameters)
        if name.partition(".")[2] in self._plan.unoptimized:
            function.attributes.add("noinline")
            function.attributes.add("optnone")
        return function


_Compiled = tuple[binding.ModuleRef, binding.TargetMachine]


@fewer_collections()
def _compile(layout: ModuleLayout, root: Function, processor: Processor, plan: Plan) -> _Compiled:
    translation = _PlannedTranslation(layout, plan, processor)
    if root.is_kernel:
        entry.define_entries(translation, root, plan.lanes, processor)
    else:
        entry.export_function(translation, root)
    machine = processor.machine()
    return optimize(translation.finish(), machine, plan.level), machine


@cached_on_disk
def _object_code(
    layout: ModuleLayout, name: str, processor: Processor, serial: bool
) -> tuple[Plan, bytes]:
    kernel = layout.module.functions[name]
    plan = plan_function(layout, kernel, processor, serial)
    llvm, machine = _compile(layout, kernel, processor, plan)
    return plan, machine.emit_object(llvm)


def _compile_all(module: Module, processor: Processor | None) -> Iterator[_Compiled]:
    layout, processor = ModuleLayout(module), processor or Processor.host()
    functions = list(module.functions.values())
    for root in [function for function in functions if function.is_kernel] or functions:
        yield _compile(layout, root, processor, plan_function(layout, root, processor))
