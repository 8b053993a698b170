"""These rewrites avoid two faults of NVIDIA's assembler and driver, seen in CUDA 13.0.

LLVM forms the instructions in question late, so only its output shows them all.
"""

from __future__ import annotations

import re

_STORE = re.compile(r"^\t(st(?:\.\S+)?\.[bsu](8|16|32)\s+\[[^\]]*\]), ([^;]*);", re.MULTILINE)
_REGISTER = re.compile(r"%(rd?)\d+")
_REGISTER_BITS = {"r": 32, "rd": 64}  # By LLVM's names. No float is narrower.
_ABS = re.compile(r"^\tabs\.s(16|32|64)\s+(%\w+), (%\w+);", re.MULTILINE)


def spell_out_abs(ptx: str) -> str:
    """Write each `abs` as a maximum, since the assembler takes `-abs(x) > -10` to be false."""
    return _ABS.sub(r"\t{ .reg .b\1 %minus; neg.s\1 %minus, \3; max.s\1 \2, \3, %minus; }", ptx)


def truncate_before_stores(ptx: str) -> str:
    """Give each store registers of its own width, filled by an explicit `cvt`.

    PTX lets a store take the low bits of a wider register. If a floating-point instruction wrote
    that register, the assembler stores its value converted to an integer instead.
    """
    return _STORE.sub(_rewrite, ptx)


def _rewrite(store: re.Match[str]) -> str:
    head, stored_bits, operands = store.groups()
    bits = max(int(stored_bits), 16)  # PTX stores bytes from 16-bit registers.
    steps: list[str] = []

    def narrow(register: re.Match[str]) -> str:
        width = _REGISTER_BITS[register[1]]
        if width == bits:
            return register[0]
        name = f"%low{len(steps)}"
        steps.append(f".reg .b{bits} {name}; cvt.u{bits}.u{width} {name}, {register[0]};")
        return name

    operands = _REGISTER.sub(narrow, operands)
    return f"\t{{ {' '.join(steps)} {head}, {operands}; }}" if steps else store[0]
