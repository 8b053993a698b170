"""Describes what a work-item did wrong, for the scheduler to report."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from graal_py_hsail.asm.assembler import format_instruction
from graal_py_hsail.asm.module import Call, Instruction


class Fault(Exception):
    """Reports a failed check.

    `lane` is the culprit's place among the lanes that ran the instruction.
    """

    def __init__(self, message: str, lane: int = 0) -> None:
        super().__init__(message)
        self.lane = lane


def first_lane(condition: ArrayLike) -> int:
    return int(np.argmax(condition))


def forbid(condition: ArrayLike, message: str) -> None:
    if np.count_nonzero(condition):
        raise Fault(message, first_lane(condition))


def describe(statement: Instruction | Call) -> str:
    text = (
        f"call &{statement.callee}"
        if isinstance(statement, Call)
        else format_instruction(statement)
    )
    return f"{statement.origin}: {text}" if statement.origin else text
