"""How a kernel is to run: in how many lanes, and with how much effort from LLVM."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py_hsail.asm.instructions import AtomicOperation, Opcode, Segment
from graal_py_hsail.asm.module import Function
from graal_py_hsail.devices.cpu.processor import Processor
from graal_py_hsail.devices.llvm.layout import Flow, Layout

_OWN_MEMORY = (Segment.PRIVATE, Segment.SPILL, Segment.GROUP)
_POLLING = (AtomicOperation.LD, AtomicOperation.CAS, AtomicOperation.EXCH)


@dataclass(frozen=True)
class Plan:
    lanes: int  # 1 stands for scalar code.
    has_barriers: bool


def plan_kernel(layout: Layout, kernel: Function, processor: Processor, serial: bool) -> Plan:
    flows = [layout.flow(name) for name in layout.calls.reachable(kernel.name)]
    opcodes = {i.opcode for flow in flows for b in flow.cfg.blocks for i in b.instructions()}
    has_barriers = Opcode.BARRIER in opcodes
    unfit = has_barriers or _needs_own_memory(layout, kernel) or any(map(_may_poll, flows))
    return Plan(1 if serial or unfit else _lanes(flows[0], processor), has_barriers)


def _needs_own_memory(layout: Layout, kernel: Function) -> bool:
    """Lanes take turns with their thread's memory, so they can keep nothing there between calls."""
    variables = [*layout.module.variables, *kernel.variables]
    return layout.group.size > 0 or any(variable.segment in _OWN_MEMORY for variable in variables)


def _may_poll(flow: Flow) -> bool:
    """A lane that waited for a lock would keep the lane that holds it from running."""
    return any(i.atomic in _POLLING for b in flow.cfg.innermost_loop for i in b.instructions())


def _lanes(flow: Flow, processor: Processor) -> int:
    import os

    return int(os.environ.get("LANES", processor.vector_bits // 8))
