"""Defines the LIR operations and operands that are HSAIL's own."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py.lir.lir import CompositeValue, LIROp
from graal_py_hsail.asm import module as asm
from graal_py_hsail.asm.assembler import format_mnemonic
from graal_py_hsail.asm.instructions import Segment
from graal_py_hsail.asm.module import Instruction


@dataclass(frozen=True, slots=True)
class HSAILAddressValue(CompositeValue):
    """An address is `[base + displacement]`. In arithmetic, `lda` turns it into a number."""

    displacement: int = 0
    variable: asm.Variable | None = None  # Private or a group's. The rest is then an offset in it.
    alignment: int = 1  # Where more is known than that elements are aligned.
    constant: bool = False  # Nothing writes there while the kernel runs.

    @property
    def segment(self) -> Segment:
        return self.variable.segment if self.variable else Segment.GLOBAL

    def __str__(self) -> str:
        start = f"[{self.variable.name}]" if self.variable else ""
        return f"{start}[{self.base or 0} + {self.displacement}]"


@dataclass(eq=False)
class HSAILOp(LIROp):
    """Stands for an instruction. Several outputs, or values before an address, make a vector."""

    form: Instruction  # Without operands.

    @property
    def name(self) -> str:
        return format_mnemonic(self.form)


@dataclass(eq=False)
class LoadParameterOp(LIROp):
    index: int

    @property
    def name(self) -> str:
        return f"LoadParameter {self.index}"
