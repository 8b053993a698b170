"""The finalizer turns an HSAIL kernel into machine code."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from llvmlite import binding, ir

from graal_py.garbage import fewer_collections
from graal_py_hsail.asm.module import Function, Module
from graal_py_hsail.devices.cpu import entry
from graal_py_hsail.devices.cpu.fibers import Fibers
from graal_py_hsail.devices.cpu.group_memory import GroupMemory
from graal_py_hsail.devices.cpu.masked_stores import skip_empty_stores
from graal_py_hsail.devices.cpu.native import Groups, KernelImage, Plan
from graal_py_hsail.devices.cpu.plan import plan_function
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.target import LLVMTarget, WorkItem
from graal_py_hsail.devices.llvm.toolchain import optimize, switched
from graal_py_hsail.devices.llvm.translation import Translation

# Before a vector loop, LLVM tests that each access's index cannot wrap. A filter of 5 by 5 has 25.
_MANY_ACCESSES = "vectorize-scev-check-threshold", 128, 16


def emit_llvm(module: Module, processor: Processor | None = None) -> str:
    """Return the optimised IR of each kernel, or in a module with none, of each function."""
    return "\n".join(str(llvm) for llvm, _ in _compile_all(module, processor))


def emit_assembly(module: Module, processor: Processor | None = None) -> str:
    """Return the code of `emit_llvm` as assembly for the processor, by default the host."""
    return "\n".join(machine.emit_assembly(m) for m, machine in _compile_all(module, processor))


class _CpuTarget(LLVMTarget):
    runs_waves_whole = runs_groups_whole = True

    def __init__(self, processor: Processor, rank: int, fibers: Fibers | None) -> None:
        self.rank = rank
        self.refines_roots = processor.has_fma
        self._fibers = fibers

    def barrier(self, builder: ir.IRBuilder, work_item: WorkItem) -> None:
        assert self._fibers is not None
        self._fibers.barrier(builder, work_item.group)

    def ballot(self, builder: ir.IRBuilder, work_item: WorkItem, vote: ir.Value) -> ir.Value:
        assert self._fibers is not None
        return self._fibers.ballot(builder, work_item.group, vote)

    def shuffle(
        self, builder: ir.IRBuilder, work_item: WorkItem, value: ir.Value, lane: ir.Value
    ) -> ir.Value:
        assert self._fibers is not None
        return self._fibers.shuffle(builder, work_item.group, value, lane)


class _PlannedTranslation(Translation):
    def __init__(self, layout: ModuleLayout, plan: Plan, processor: Processor) -> None:
        memory = GroupMemory(layout.group.size, plan.gangs)
        self.fibers = Fibers(memory, processor) if plan.waits else None
        super().__init__(layout, _CpuTarget(processor, plan.rank, self.fibers))
        self._plan = plan
        self.vectorizes = plan.vectorizes

    def declare(self, name: str, result: ir.Type, parameters: Sequence[ir.Type]) -> ir.Function:
        function = super().declare(name, result, parameters)
        if name.partition(".")[2] in self._plan.unoptimized:
            function.attributes.add("noinline")
            function.attributes.add("optnone")
        return function


_Compiled = tuple[binding.ModuleRef, binding.TargetMachine]


@fewer_collections()
def compile_function(
    layout: ModuleLayout,
    root: Function,
    processor: Processor,
    plan: Plan,
    twinned: Container[str] = (),
) -> _Compiled:
    """Translate and optimise a kernel with its entries, or a function, and all that it calls."""
    translation = _PlannedTranslation(layout, plan, processor)
    translation.twinned = twinned
    if root.is_kernel:
        entry.define_entries(translation, root, plan, processor, translation.fibers)
    else:
        entry.export_function(translation, root)
    machine = processor.machine()
    llvm = translation.finish()
    with switched(_MANY_ACCESSES):
        module = optimize(llvm, machine, plan.level, plan.vectorizes)
    if plan.vectorizes and processor.masks_stores_slowly:
        module = skip_empty_stores(module, machine)
    return module, machine


def finalize(
    layout: ModuleLayout,
    name: str,
    processor: Processor,
    serial: bool,
    rank: int,
    groups: Groups | None,
) -> KernelImage:
    """Compile a kernel to an object file. Serial code runs one work-item at a time."""
    kernel = layout.module.functions[name]
    kernargs = entry.kernarg_format(kernel)
    plan = plan_function(layout, kernel, processor, serial, rank=rank, groups=groups)
    llvm, machine = compile_function(layout, kernel, processor, plan)
    return KernelImage(plan, kernargs, machine.emit_object(llvm))


def _compile_all(module: Module, processor: Processor | None) -> Iterator[_Compiled]:
    layout, processor = ModuleLayout(module), processor or Processor.host()
    functions = list(module.functions.values())
    for root in [function for function in functions if function.is_kernel] or functions:
        yield compile_function(layout, root, processor, plan_function(layout, root, processor))
