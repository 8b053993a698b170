"""Lets the gangs of a work-group take turns on one thread, each from one barrier to the next.

Each gang is a fiber, with a stack of its own. At a barrier it jumps to the thread's scheduler with
every register declared as lost, so LLVM splits the code there and saves just the values that are
still needed. That works as well in a function, however deep the calls are. A fiber that has ended
holds nobody up.

If a gang is a single work-item, the lanes of a wavefront also take turns to exchange values.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir

from graal_py.errors import DeviceError
from graal_py_hsail.asm.instructions import WAVESIZE
from graal_py_hsail.devices.cpu.group_memory import STACK_SIZE, Fiber, GroupMemory, GroupState
from graal_py_hsail.devices.llvm.building import (
    I1,
    I32,
    I64,
    POINTER,
    VOID,
    add_attribute,
    allocate,
    counting,
    displace,
    intrinsic,
    resize,
)
from graal_py_hsail.devices.llvm.processor import Processor

_ENDED, _AT_BARRIER, _IN_EXCHANGE = map(I32, range(3))
# Stacks start at different places in their pages, or they would all share a few sets of the cache.
_STAGGER, _MOST_STAGGER = 17 * 64, 1 << 16


class _Switch(NamedTuple):
    """Holds the code that saves one Fiber and goes on with another, given as two arguments."""

    code: str
    arguments: tuple[str, str]
    lost: list[str]
    return_address_size: int  # What a call would have pushed.


_SWITCHES = {
    "x86_64": _Switch(
        "leaq 1f(%rip), %rax; movq %rsp, (%rdi); movq %rax, 8(%rdi);"
        "movq %rbp, 16(%rdi); movq %rbx, 24(%rdi);"
        "movq (%rsi), %rsp; movq 16(%rsi), %rbp; movq 24(%rsi), %rbx; jmpq *8(%rsi); 1:",
        ("rdi", "rsi"),
        [
            *("rax", "rcx", "rdx", "flags", "fpsr", "dirflag"),
            *(f"r{number}" for number in range(8, 32)),
            *(f"xmm{number}" for number in range(32)),
            *(f"k{number}" for number in range(8)),
        ],
        8,
    ),
    "aarch64": _Switch(
        "adr x3, 1f; mov x2, sp; stp x2, x3, [x0]; stp x29, x19, [x0, #16];"
        "ldp x2, x3, [x1]; ldp x29, x19, [x1, #16]; mov sp, x2; br x3; 1:",
        ("x0", "x1"),
        [
            *("lr", "cc"),
            *(f"x{number}" for number in range(2, 29) if number != 19),
            *(f"v{number}" for number in range(32)),
        ],
        0,
    ),
}


class Fibers:
    """Emits the scheduler of a work-group's fibers, and the code by which they wait.

    Each method takes the pointer to the thread's group memory.
    """

    def __init__(self, memory: GroupMemory, processor: Processor) -> None:
        self._memory = memory
        if (architecture := processor.triple.partition("-")[0]) not in _SWITCHES:
            raise DeviceError(f"the cpu device has no barriers on {architecture}; use sim")
        self._switch = _SWITCHES[architecture]

    def field(self, b: ir.IRBuilder, group: ir.Value, name: str) -> ir.Value:
        """Give a pointer to a field of the GroupState."""
        return displace(b, group, self._memory.state + getattr(GroupState, name).offset)

    def define_body(
        self, module: ir.Module, run: Callable[[ir.IRBuilder, ir.Value, ir.Value], None]
    ) -> ir.Function:
        """Define where each fiber starts. `run` takes the group memory and the fiber's number."""
        body = ir.Function(module, ir.FunctionType(VOID, [POINTER, POINTER]), "fiber")
        body.linkage = "internal"
        body.attributes.add("nounwind")
        add_attribute(body, "null_pointer_is_valid")  # LLVM inlines only between equals.
        b = ir.IRBuilder(body.append_basic_block())
        group = displace(b, body.args[0], -self._memory.state)  # It comes from the scheduler.
        run(b, group, self._running(b, group))
        self._pause(b, group, _ENDED)
        b.unreachable()
        return body

    def run_group(self, b: ir.IRBuilder, group: ir.Value, body: ir.Function) -> None:
        """Start all the fibers, and give them turns until they have ended."""
        count = I32(self._memory.fibers)
        b.store(I32(0), self.field(b, group, "votes"))
        with counting(b, I32(0), count) as number:
            fiber = self._fiber(b, group, number)
            b.store(self._stack_top(b, group, number), displace(b, fiber, Fiber.stack.offset))
            b.store(b.ptrtoint(body, I64), displace(b, fiber, Fiber.code.offset))
            b.store(_AT_BARRIER, displace(b, fiber, Fiber.state.offset))
        anyone_waits, again, done = (
            allocate(b, 1, 1),
            b.append_basic_block(),
            b.append_basic_block(),
        )
        b.branch(again)
        b.position_at_end(again)
        b.store(I1(0), anyone_waits)
        with counting(b, I32(0), count, WAVESIZE) as first:
            stop = intrinsic(b, "umin", b.add(first, I32(WAVESIZE)), count)
            self._run_to_barrier(b, group, (first, stop), anyone_waits)
        b.cbranch(b.load(anyone_waits, typ=I1), again, done)
        b.position_at_end(done)

    def _run_to_barrier(
        self, b: ir.IRBuilder, group: ir.Value, span: tuple[ir.Value, ir.Value], waits: ir.Value
    ) -> None:
        """Give turns to a span of fibers until none is in an exchange, and note if any waits."""
        exchanges, before = allocate(b, 1, 1), b.block
        again, done = b.append_basic_block(), b.append_basic_block()
        b.branch(again)
        b.position_at_end(again)
        due = b.phi(I32)
        b.store(I1(0), exchanges)
        with counting(b, *span) as number:
            fiber = self._fiber(b, group, number)
            state = displace(b, fiber, Fiber.state.offset)
            with b.if_then(b.icmp_unsigned("==", b.load(state, typ=I32), due)):
                b.store(number, self.field(b, group, "running"))
                self._jump(b, self.field(b, group, "scheduler"), fiber)
                for flag, wanted in ((waits, _AT_BARRIER), (exchanges, _IN_EXCHANGE)):
                    is_so = b.icmp_unsigned("==", b.load(state, typ=I32), wanted)
                    b.store(b.or_(b.load(flag, typ=I1), is_so), flag)
        due.add_incoming(_AT_BARRIER, before)
        due.add_incoming(_IN_EXCHANGE, b.block)
        b.cbranch(b.load(exchanges, typ=I1), again, done)
        b.position_at_end(done)

    def barrier(self, b: ir.IRBuilder, group: ir.Value) -> None:
        self._pause(b, group, _AT_BARRIER)

    def ballot(self, b: ir.IRBuilder, group: ir.Value, vote: ir.Value) -> ir.Value:
        """Give the votes of a wavefront whose lanes are fibers."""
        votes = self.field(b, group, "votes")
        own = b.shl(b.zext(vote, I32), b.urem(self._running(b, group), I32(WAVESIZE)))
        b.store(b.or_(b.load(votes, typ=I32), own), votes)
        found = self._read_together(b, group, votes, I32)
        b.store(b.and_(b.load(votes, typ=I32), b.not_(own)), votes)
        return found

    def shuffle(
        self, b: ir.IRBuilder, group: ir.Value, value: ir.Value, lane: ir.Value
    ) -> ir.Value:
        """Give another lane's value, in a wavefront whose lanes are fibers."""
        own, other = (
            b.gep(self.field(b, group, "values"), [b.urem(n, I32(WAVESIZE))], source_etype=I64)
            for n in (self._running(b, group), lane)
        )
        b.store(resize(b, value, 64), own)
        return resize(b, self._read_together(b, group, other, I64), value.type.width)

    def _read_together(
        self, b: ir.IRBuilder, group: ir.Value, pointer: ir.Value, type: ir.Type
    ) -> ir.Value:
        """Read once all the lanes have written, and go on once all have read."""
        self._pause(b, group, _IN_EXCHANGE)
        found = b.load(pointer, typ=type)
        self._pause(b, group, _IN_EXCHANGE)
        return found

    def _running(self, b: ir.IRBuilder, group: ir.Value) -> ir.Value:
        return b.load(self.field(b, group, "running"), typ=I32)

    def _fiber(self, b: ir.IRBuilder, group: ir.Value, number: ir.Value) -> ir.Value:
        first = displace(b, group, self._memory.first_fiber)
        return displace(b, first, b.mul(number, I32(ctypes.sizeof(Fiber))))

    def _stack_top(self, b: ir.IRBuilder, group: ir.Value, number: ir.Value) -> ir.Value:
        first = self._memory.first_stack + STACK_SIZE - self._switch.return_address_size
        wide = b.zext(number, I64)
        stagger = b.urem(b.mul(wide, I64(_STAGGER)), I64(_MOST_STAGGER))
        return displace(b, displace(b, group, first), b.sub(b.mul(wide, I64(STACK_SIZE)), stagger))

    def _pause(self, b: ir.IRBuilder, group: ir.Value, state: ir.Value) -> None:
        fiber = self._fiber(b, group, self._running(b, group))
        b.store(state, displace(b, fiber, Fiber.state.offset))
        self._jump(b, fiber, self.field(b, group, "scheduler"))

    def _jump(self, b: ir.IRBuilder, source: ir.Value, target: ir.Value) -> None:
        code, arguments, lost, _ = self._switch
        changed = [f"={{{name}}}" for name in arguments]
        constraints = [*changed, "0", "1", *(f"~{{{name}}}" for name in (*lost, "memory"))]
        signature = ir.FunctionType(ir.LiteralStructType([POINTER] * 2), [POINTER] * 2)
        b.asm(signature, code, ",".join(constraints), [source, target], side_effect=True)
