"""Shows a compilation at any stage, from the graph to machine code."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path

from graal_py.errors import CompileError
from graal_py.graph.text import format_graph
from graal_py.meta.types import EntryPoint
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine

STAGES = ("graph", "lir", "hsail", "llvm", "ptx", "asm", "brig")


def emit(vm: VirtualMachine, entry_points: Sequence[EntryPoint], stage: str) -> str | bytes:
    """Compile the entry points as far as a stage, and return its text, or the bytes of BRIG."""
    if stage == "graph":
        return "\n".join(f"# {g.name!a}\n{format_graph(g)}" for g in vm.engine.graphs(entry_points))
    code = vm.engine.compile(entry_points)
    return "\n".join(map(str, code.lir)) if stage == "lir" else _translate(code.hsail, stage)


def translate_file(path: Path, stage: str) -> str | bytes:
    """Check an HSAIL file, and take it on to a stage."""
    from graal_py_hsail.asm.parser import parse_module

    hsail = path.read_text(encoding="utf-8-sig", errors="replace")
    parse_module(hsail, str(path))
    return _translate(hsail, stage)


def _translate(hsail: str, stage: str) -> str | bytes:
    """Take HSAIL on to a stage. Imports wait, since LLVM loads slower than a kernel compiles."""
    if stage == "hsail":
        return hsail
    if stage == "brig":
        return _assemble(hsail)
    from graal_py_hsail.asm.parser import parse_module

    module = parse_module(hsail)
    if stage == "ptx":
        from graal_py_hsail.devices.cuda.finalizer import emit_ptx

        if not any(function.is_kernel for function in module.functions.values()):
            hint = "name a void method whose last parameter is the work-item"
            raise CompileError("PTX is made of kernels, and there is none", hint=hint)
        return emit_ptx(module)
    from graal_py_hsail.devices.cpu.finalizer import emit_assembly, emit_llvm

    return emit_llvm(module) if stage == "llvm" else emit_assembly(module)


def _assemble(hsail: str) -> bytes:
    import subprocess
    import tempfile

    if (assembler := shutil.which("HSAILasm")) is None:
        hint = "install HSAIL-Tools (on Debian, the package hsail-tools)"
        raise CompileError("BRIG needs HSAILasm, which is not on PATH", hint=hint)
    with tempfile.TemporaryDirectory() as folder:
        text, brig = Path(folder, "module.hsail"), Path(folder, "module.brig")
        text.write_text(hsail, encoding="utf-8")
        done = subprocess.run([assembler, "-o", brig, text], capture_output=True, text=True)
        if done.returncode:
            raise CompileError(f"HSAILasm failed:\n{(done.stdout + done.stderr).rstrip()}")
        return brig.read_bytes()
