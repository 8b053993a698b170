"""Defines the pragmas by which the compiler tells a device what it knows.

A hint only guides the choice among translations that are all correct. So a module may have none, or
wrong ones, and give the same results.
"""

from __future__ import annotations

from graal_py_hsail.asm.module import Function, Pragma

# The basic block that has this seldom runs. Nor, then, does one that can only lead to such blocks.
COLD = Pragma("graal-py.cold")
# The kernel works on rows: it divides the work-item's id by each of the values, in this order.
ROWS = "graal-py.rows"
# The kernel's own loops run along rows, so they make better vectors than its work-items would.
INNER_VECTORS = Pragma("graal-py.inner-vectors")


def row_lengths(kernel: Function) -> list[int]:
    """List the lengths that a kernel's hints give for its rows."""
    hints = (s for s in kernel.body if isinstance(s, Pragma) and s.name == ROWS)
    return [length for hint in hints for length in hint.values]
