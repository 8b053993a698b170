"""Makes a kernel's threads end soon after the host has set the launch's flag, as on Ctrl-C.

The driver cannot stop a kernel without spoiling the context, so the code must look for itself. The
flag is the one that a stack overflow sets. If its address is 0, nothing interrupts the launch.

Reading the flag is slow, since all threads ask one slice of the card's cache for it. So code that
is sure to end soon never looks, a loop looks only when the clock has moved on by some milliseconds,
and an innermost loop reads even the clock only once in many iterations. One that counts an int up
and reads without checks is left to end by itself, since another exit would keep its reads apart.
"""

from __future__ import annotations

from collections.abc import Mapping

from llvmlite import ir

from graal_py.graph.cfg import Loop
from graal_py_hsail.devices.llvm.building import I32, VOID, allocate, call_external
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.work import FlowBlock, Work, callees, is_counted_scan, measure_work

# In instructions. Either takes an H100 some tenths of a second.
_BRIEF_LOOP = 1 << 24
_BRIEF_GRID = 1 << 42
_MAX_GRID = 1 << 32
_TICK_BITS = 22  # A tick is 2^22 cycles.
_STRETCH = 1024  # Iterations.
_SAMPLED_BLOCKS = 64
_EXIT = "llvm.nvvm.exit"
# With a branch in its place, LLVM would sink a tile's arithmetic past it, and spill the operands.
_EXIT_IF_SET = (
    "{ .reg .pred p; .reg .b32 v; setp.ne.u64 p, $0, 0; mov.b32 v, 0; "
    "@p ld.relaxed.cta.global.b32 v, [$0]; setp.ne.b32 p, v, 0; @p exit; }"
)
BARRIER = "llvm.nvvm.barrier.cta.sync.all"


def add_polls(module: ir.Module, grid_sizes: Mapping[str, int | None]) -> None:
    """Edit a finished translation. Each entry's name comes with its largest grid, if known."""
    works = measure_work(module)
    for function, work in works.items():
        long = [loop for loop, size in work.of_loop.items() if size > _BRIEF_LOOP]
        if long := [loop for loop in long if not is_counted_scan(loop)]:
            _LoopPolls(function, work).add(long)
    # A thread that may end costs a poll after each barrier, which slows a tiled product by a fifth.
    for name, size in grid_sizes.items() if BARRIER not in module.globals else ():
        for kernel in [
            called for block in module.globals[name].blocks for called in callees(block)
        ]:
            if works[kernel].total * (size or _MAX_GRID) > _BRIEF_GRID:
                _poll_at_start(kernel)
    if _EXIT in module.globals:
        for function in works:
            _poll_after_barriers(function)


class _LoopPolls:
    def __init__(self, function: ir.Function, work: Work) -> None:
        self._work = work
        b = ir.IRBuilder()
        b.position_before(function.entry_basic_block.terminator)
        self._last_tick = allocate(b, 4, 4)
        b.position_before(function.entry_basic_block.terminator)
        b.store(_tick(b), self._last_tick)

    def add(self, loops: list[Loop[FlowBlock]]) -> None:
        for loop in loops:
            header, sources = loop.header.llvm, self._work.cfg.predecessors[loop.header]
            latch = _intercept(header, [block.llvm for block in sources if block in loop.blocks])
            is_quick = not loop.children and not any(any(callees(b.llvm)) for b in loop.blocks)
            if is_quick and not loop.irreducible:
                entries = [block.llvm for block in sources if block not in loop.blocks]
                self._run_in_stretches(header, _intercept(header, entries), latch)
            else:
                self._poll(latch)
                _go_on(latch, header)

    def _run_in_stretches(self, header: ir.Block, outer: _Edge, latch: _Edge) -> None:
        """Put a loop that polls around one that does not, which LLVM can then still unroll."""
        b = ir.IRBuilder()
        b.position_at_start(header)
        left = b.phi(I32)
        outer.values[left] = I32(_STRETCH)
        _go_on(outer, header)
        b, pause = latch.b, header.function.append_basic_block("pause")
        following = b.sub(left, I32(1))
        for phi, value in [*latch.values.items(), (left, following)]:
            phi.add_incoming(value, b.block)
        b.cbranch(b.icmp_unsigned("==", following, I32(0)), pause, header)
        b.position_at_end(pause)
        self._poll(latch)
        latch.values = {outer.values[phi]: value for phi, value in latch.values.items()}
        _go_on(latch, outer.start)

    def _poll(self, edge: _Edge) -> None:
        b = edge.b
        tick = _tick(b)
        with b.if_then(b.icmp_unsigned("!=", tick, b.load(self._last_tick, typ=I32)), likely=False):
            b.store(tick, self._last_tick)
            _exit_if_set(b, "device")


def _poll_at_start(kernel: ir.Function) -> None:
    """End the threads that start after the flag was set, which may all be too short to poll.

    Most read their multiprocessor's own copy of it, and a few blocks keep that copy up to date.
    """
    entry = kernel.entry_basic_block
    (first,) = entry.terminator.operands
    edge = _intercept(first, [entry])
    b = edge.b
    block = call_external(b, "llvm.nvvm.read.ptx.sreg.ctaid.x", I32)
    is_sampled = b.icmp_unsigned("==", b.urem(block, I32(_SAMPLED_BLOCKS)), I32(0))
    with b.if_then(is_sampled, likely=False):
        _exit_if_set(b, "device")
    _exit_if_set(b, "block")
    _go_on(edge, first)


def _poll_after_barriers(function: ir.Function) -> None:
    """End the rest of a group too, which would compute with what an ended thread never stored."""
    b = ir.IRBuilder()
    for block in function.blocks:
        for call in list(block.instructions):
            if isinstance(call, ir.CallInstr) and getattr(call.callee, "name", "") == BARRIER:
                b.position_after(call)
                signature = ir.FunctionType(VOID, [(flag := _flag(function)).type])
                b.asm(signature, _EXIT_IF_SET, "l,~{memory}", [flag], side_effect=True)


def _flag(function: ir.Function) -> ir.Value:
    return WorkItem(*function.args[: len(WorkItem._fields)]).overflowed


def _tick(b: ir.IRBuilder) -> ir.Value:
    return b.lshr(call_external(b, "llvm.nvvm.read.ptx.sreg.clock", I32), I32(_TICK_BITS))


def _exit_if_set(b: ir.IRBuilder, scope: str) -> None:
    """End the thread if the flag is set. A barrier does not wait for threads that have ended."""
    flag = _flag(b.function)
    with b.if_then(b.icmp_unsigned("!=", flag, flag.type(None))):
        value = b.load_atomic(flag, f'syncscope("{scope}") monotonic', 4, typ=I32)
        with b.if_then(b.icmp_unsigned("!=", value, I32(0)), likely=False):
            b.store(I32(1), flag, 4)  # This updates the multiprocessor's own copy.
            call_external(b, _EXIT, VOID)
            b.unreachable()


class _Edge:
    """Is new code on the way to a block. `values` has what the block's phis are to get from it."""

    def __init__(self, start: ir.Block) -> None:
        self.start, self.b = start, ir.IRBuilder(start)
        self.values: dict[ir.PhiInstr, ir.Value] = {}


def _intercept(target: ir.Block, sources: list[ir.Block]) -> _Edge:
    """Send some of a block's predecessors to a new block, which the caller must end."""
    edge = _Edge(target.function.append_basic_block("edge"))
    for phi in target.instructions:
        if isinstance(phi, ir.PhiInstr):
            merged = edge.values[phi] = edge.b.phi(phi.type)
            merged.incomings = [pair for pair in phi.incomings if pair[1] in sources]
            phi.incomings = [pair for pair in phi.incomings if pair[1] not in sources]
    for source in sources:
        if isinstance(end := source.terminator, ir.SwitchInstr):
            end.default = edge.start if end.default is target else end.default
            end.cases = [(key, edge.start if to is target else to) for key, to in end.cases]
        else:
            end.replace_usage(target, edge.start)
    return edge


def _go_on(edge: _Edge, target: ir.Block) -> None:
    for phi, value in edge.values.items():
        phi.add_incoming(value, edge.b.block)
    edge.b.branch(target)
