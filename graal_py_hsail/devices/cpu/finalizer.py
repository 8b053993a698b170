"""From an HSAIL kernel to machine code in this process."""

from __future__ import annotations

from llvmlite import binding, ir

from graal_py_hsail.asm.module import Function, Module
from graal_py_hsail.devices.cpu import entry
from graal_py_hsail.devices.cpu.barriers import WAIT_AT_BARRIER
from graal_py_hsail.devices.cpu.plan import Plan, plan_kernel
from graal_py_hsail.devices.cpu.processor import Processor
from graal_py_hsail.devices.llvm.layout import Layout
from graal_py_hsail.devices.llvm.target import Target, WorkItem
from graal_py_hsail.devices.llvm.toolchain import optimize
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.devices.llvm.values import VOID, call_external


class _CpuTarget(Target):
    def barrier(self, builder: ir.IRBuilder, work_item: WorkItem) -> None:
        call_external(builder, WAIT_AT_BARRIER, VOID)


class NativeKernel:
    """One version of a kernel's code, which lasts as long as this object."""

    def __init__(
        self, layout: Layout, kernel: Function, processor: Processor, serial: bool
    ) -> None:
        self.kernargs = entry.kernarg_format(kernel)
        self.plan = plan_kernel(layout, kernel, processor, serial)
        self._engine = binding.create_mcjit_compiler(
            *_compile(layout, kernel, processor, self.plan)
        )
        self._engine.finalize_object()
        self.run_range = entry.RunRange(self._engine.get_function_address(entry.RUN_RANGE))
        self.run_chunks = entry.RunChunks(self._engine.get_function_address(entry.RUN_CHUNKS))


def _compile(
    layout: Layout, kernel: Function, processor: Processor, plan: Plan
) -> tuple[binding.ModuleRef, binding.TargetMachine]:
    translation = Translation(layout, _CpuTarget())
    entry.define_entries(translation, kernel, plan.lanes, processor)
    machine = processor.machine(2)
    return optimize(translation.finish(), machine, 2), machine


def _compile_all(module, processor):
    layout = Layout(module)
    processor = processor or Processor.host()
    for kernel in module.functions.values():
        if kernel.is_kernel:
            yield _compile(layout, kernel, processor, plan_kernel(layout, kernel, processor, False))


def emit_llvm(module: Module, processor: Processor | None = None) -> str:
    return "\n".join(str(llvm) for llvm, _ in _compile_all(module, processor))


def emit_assembly(module: Module, processor: Processor | None = None) -> str:
    return "\n".join(
        machine.emit_assembly(llvm) for llvm, machine in _compile_all(module, processor)
    )
