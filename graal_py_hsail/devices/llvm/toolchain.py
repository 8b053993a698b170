"""Sets LLVM up, and optimises modules.

llvmlite takes a lock around each call into LLVM, but a context, a target machine or a pass manager
must still not be shared by two compilations. Each one here gets its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from llvmlite import binding, ir


@cache
def initialize() -> None:
    """Register LLVM's targets, which a machine or a linker needs first."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    binding.initialize_native_asmparser()  # For the few instructions that switch fibers.


def target_machine(
    triple: str, cpu: str, features: str = "", *, level: int = 3, jit: bool = False
) -> binding.TargetMachine:
    """Make a machine whose back end optimises at `level`, from 0 to 3."""
    initialize()
    target = binding.Target.from_triple(triple)
    # LLVM's own choice for a JIT, the large model, ties up a register for each constant's address.
    reloc, codemodel = ("pic", "small") if jit else ("default", "default")
    return target.create_target_machine(cpu, features, level, reloc, codemodel, jit=jit)


@contextmanager
def switched(*switches: tuple[str, object, object]) -> Iterator[None]:
    """Set some of LLVM's options for a while. Each comes with its value then, and its usual one.

    LLVM has only switches for the whole process. While they are on, llvmlite's own lock keeps every
    other user out, such as another device or Numba.
    """
    with binding.ffi.lib._lock:
        for name, value, _ in switches:
            binding.set_option("graal-py", f"-{name}={value}")
        try:
            yield
        finally:
            for name, _, usual in switches:
                binding.set_option("graal-py", f"-{name}={usual}")


def optimize(
    module: ir.Module, machine: binding.TargetMachine, level: int = 3, vectorizes: bool = False
) -> binding.ModuleRef:
    """Parse, verify and optimise a module, in a context of its own."""
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return optimize_text(str(module), machine, level, vectorizes)


def optimize_text(
    text: str, machine: binding.TargetMachine, level: int = 3, vectorizes: bool = False
) -> binding.ModuleRef:
    """Do as `optimize` does, for a module that is written out already."""
    parsed = binding.parse_assembly(text, binding.create_context())
    parsed.triple, parsed.data_layout = machine.triple, str(machine.target_data)
    parsed.verify()
    options = binding.create_pipeline_tuning_options(level)
    # Usually the lanes are the vectors. No instruction has a flag that lets LLVM reorder a sum.
    options.loop_vectorization = options.slp_vectorization = options.loop_interleaving = vectorizes
    passes = binding.create_pass_builder(machine, options)
    manager = passes.getModulePassManager()
    try:
        manager.run(parsed, passes)
    finally:  # llvmlite's own `close` finds another base's empty method, and leaks every pass.
        binding.NewPassManager._dispose(manager)
        manager.detach()
    return parsed
