"""Builds the twins of stubs that do the work of a whole gang of SIMD lanes in one call.

A twin takes eight lanes at a time through the stub's usual path, as vectors. It calls the stub
itself for each lane that strays from that path, so every lane gets the stub's own bits.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from string import Template

from llvmlite import ir

from graal_py.errors import CompileError
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.inplace.math import JvmMath
from graal_py_hotspot_hsail.jvm.stubs.lifter import lift_usual_path
from graal_py_hotspot_hsail.jvm.stubs.memory import JvmMemory
from graal_py_hsail.asm.module import Function, Module
from graal_py_hsail.devices.llvm.lanes.statements import twin_name
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.toolchain import optimize_text

# The stubs of one argument ignore a second one. For fewer than three lanes, the stub is quicker.
_TWIN = Template("""
declare double @$stub(double, double) nounwind nobuiltin memory(none)

define void @$twin(i64 %mask, ptr noalias %results, ptr noalias %xs, ptr noalias %ys) nounwind {
entry:
  br label %group
group:
  %first = phi i64 [ 0, %entry ], [ %next, %group_done ]
  %left = phi i64 [ %mask, %entry ], [ %later, %group_done ]
  %on = trunc i64 %left to i8
  %out = getelementptr double, ptr %results, i64 %first
  %x_start = getelementptr double, ptr %xs, i64 %first
  %y_start = getelementptr double, ptr $second, i64 %first
  %count = call i8 @llvm.ctpop.i8(i8 %on)
  %is_sparse = icmp ult i8 %count, 3
  br i1 %is_sparse, label %singles, label %usual

usual:
  %k = phi i64 [ 0, %group ], [ %k_next, %usual ]
  %x_at = getelementptr double, ptr %x_start, i64 %k
  %y_at = getelementptr double, ptr %y_start, i64 %k
  %x = load double, ptr %x_at
  %y = load double, ptr %y_at
  %guess = call double @usual_path(double %x, double %y)
  %guess_at = getelementptr double, ptr %out, i64 %k
  store double %guess, ptr %guess_at
  %k_next = add i64 %k, 1
  %has_all = icmp eq i64 %k_next, 8
  br i1 %has_all, label %check, label %usual, !llvm.loop !0
check:
  %guesses = load <8 x double>, ptr %out, align 8
  %are_nan = fcmp uno <8 x double> %guesses, zeroinitializer
  %nans = bitcast <8 x i1> %are_nan to i8
  %strayed = and i8 %nans, %on
  br label %singles

singles:
  %pending = phi i8 [ %on, %group ], [ %strayed, %check ], [ %others, %single ]
  %is_done = icmp eq i8 %pending, 0
  br i1 %is_done, label %group_done, label %single
single:
  %lane = call i8 @llvm.cttz.i8(i8 %pending, i1 true)
  %own_x_at = getelementptr double, ptr %x_start, i8 %lane
  %own_y_at = getelementptr double, ptr %y_start, i8 %lane
  %own_x = load double, ptr %own_x_at
  %own_y = load double, ptr %own_y_at
  %result = call double @$stub(double %own_x, double %own_y)
  %result_at = getelementptr double, ptr %out, i8 %lane
  store double %result, ptr %result_at
  %lower = sub i8 %pending, 1
  %others = and i8 %pending, %lower
  br label %singles

group_done:
  %next = add i64 %first, 8
  %later = lshr i64 %left, 8
  %is_last = icmp eq i64 %later, 0
  br i1 %is_last, label %end, label %group
end:
  ret void
}

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 8}
!3 = !{!"llvm.loop.unroll.disable"}
""")


class Twins:
    """Compiles the twin of each stub once, for this processor."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._objects: dict[str, bytes | None] = {}

    def of(self, math: JvmMath, module: Module) -> dict[str, bytes]:
        """Return an object file for each import of a module that can have a twin."""
        stubs = {name: at for name in module.imports if isinstance(at := math.sources[name], int)}
        if new := [name for name in stubs if name not in self._objects]:
            memory = JvmMemory(self._ask, math)
            self._objects |= dict.fromkeys(new)
            for name in new:
                with suppress(CompileError):  # The lanes then take turns with the stub.
                    start = memory.stub_at(stubs[name])
                    self._objects[name] = _compile_twin(memory, start, module.imports[name])
        return {name: code for name in stubs if (code := self._objects[name])}


def _compile_twin(memory: JvmMemory, start: int, stub: Function) -> bytes:
    module, double = ir.Module(context=ir.Context()), ir.DoubleType()
    usual = ir.Function(module, ir.FunctionType(double, [double, double]), "usual_path")
    usual.linkage = "internal"
    usual.attributes.add("alwaysinline")
    lift_usual_path(memory, start, usual)
    second = "%ys" if len(stub.parameters) > 1 else "%xs"
    text = _TWIN.substitute(stub=stub.name, twin=twin_name(stub.name), second=second)
    processor = Processor.host()
    if not processor.gathers_quickly:
        processor = replace(processor, features=f"{processor.features},+prefer-no-gather")
    machine = processor.machine()
    return bytes(machine.emit_object(optimize_text(f"{module}{text}", machine, 2, vectorizes=True)))
