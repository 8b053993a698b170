"""Puts an HSAIL function in SSA form.

One pass over the blocks, in reverse postorder, tracks the value in each register. A live register
gets a phi where different values arrive, where its value leaves a loop, and at the header of a loop
that changes it. Leaving this to LLVM would take a load or a store for each operand, and building
those in Python costs more than all the rest of a translation.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from graal_py.graph.cfg import ControlFlowGraph, Loop, members
from graal_py_hsail.asm.module import Call, Function
from graal_py_hsail.devices.flow import basic_blocks
from graal_py_hsail.devices.ssa.decoding import Decoded, RegisterDecoder, effect
from graal_py_hsail.devices.ssa.form import SSABlock, SSAFunction, Step, Value, encloses

_Contents = list[Value]  # Of the registers, by their numbers.


def build_ssa(function: Function, suspending: Collection[str] = ()) -> SSAFunction:
    """Build the SSA form of a function. A register that nothing has written holds zero."""
    decoder, originals = RegisterDecoder(function), basic_blocks(function)
    blocks: dict[str, SSABlock] = {}
    code: dict[SSABlock, list[Decoded]] = {}
    for original in originals:
        decoded = decoder.decode(original)
        assert decoded[-1].statement is not None
        block = SSABlock(original.name, Step(decoded[-1].statement), original.is_cold)
        blocks[block.name], code[block] = block, decoded
    for original in originals:
        blocks[original.name].successors = [blocks[after.name] for after in original.successors]
    cfg = ControlFlowGraph(blocks[originals[0].name])
    for block in reversed(cfg.blocks):
        if block.successors and all(after.is_cold for after in block.successors):
            block.is_cold = True
    _Renaming(cfg, code, decoder, suspending).run()
    return SSAFunction(function, cfg, suspending, decoder.call_variables)


class _Renaming:
    """Fills in the phis, steps and arguments of a function's blocks."""

    def __init__(
        self,
        cfg: ControlFlowGraph[SSABlock],
        code: dict[SSABlock, list[Decoded]],
        decoder: RegisterDecoder,
        suspending: Collection[str],
    ) -> None:
        self._cfg, self._code, self._decoder = cfg, code, decoder
        self._kinds = decoder.kinds
        effects = {b: effect(code[b]) for b in cfg.blocks}
        self._live = cfg.live_in(effects.__getitem__)
        self._written = {block: written for block, (_, written) in effects.items()}
        self._kept = {b: self._find_kept(b, suspending) for b in cfg.blocks} if suspending else {}
        self._at_end: dict[SSABlock, _Contents] = {}
        self._merged: dict[SSABlock, list[int]] = {}  # The register of each phi.

    def run(self) -> None:
        for block in self._cfg.blocks:
            loop = self._cfg.innermost_loop.get(block)
            self._at_end[block] = contents = self._enter(block, loop)
            self._fill(block, loop, contents)
        for block, contents in self._at_end.items():
            for after in block.successors:
                block.arguments[after] = [contents[register] for register in self._merged[after]]

    def _find_kept(self, block: SSABlock, suspending: Collection[str]) -> dict[int, int]:
        """Find the registers that are live through each suspending call, by the call's index.

        The call counts as writing them.
        """
        kept, live = {}, 0
        for after in block.successors:
            live |= self._live[after]
        for index, decoded in reversed(list(enumerate(self._code[block]))):
            read, written = effect([decoded])
            live &= ~written
            if isinstance(decoded.statement, Call) and decoded.statement.callee in suspending:
                kept[index] = live
                self._written[block] |= live
            live |= read
        return kept

    def _enter(self, block: SSABlock, loop: Loop[SSABlock] | None) -> _Contents:
        """Make the block's phis, and give what the registers hold after them."""
        sources = self._cfg.predecessors[block]
        if not sources:
            contents = [self._decoder.constant(kind, 0) for kind in self._kinds]
            merged = self._decoder.parameters
        else:
            arrivals = [self._at_end[source] for source in sources if source in self._at_end]
            contents, merged = arrivals[0].copy(), []
            if len(sources) > 1 or not encloses(self._cfg.innermost_loop.get(sources[0]), loop):
                merged = list(self._needing_phis(block, loop, arrivals))
        self._merged[block] = merged
        for register in merged:
            contents[register] = Value(self._kinds[register], loop=loop)
            block.phis.append(contents[register])
        return contents

    def _needing_phis(
        self, block: SSABlock, loop: Loop[SSABlock] | None, arrivals: list[_Contents]
    ) -> Iterable[int]:
        changing = 0
        if loop and loop.header is block:  # Only a header has edges that are still to come.
            for member in loop.blocks:
                changing |= -1 if loop.irreducible else self._written[member]
        first, *others = arrivals
        for register in members(self._live[block]):
            value = first[register]
            differs = any(other[register] is not value for other in others)
            if differs or changing >> register & 1 or not encloses(value.loop, loop):
                yield register

    def _fill(self, block: SSABlock, loop: Loop[SSABlock] | None, contents: _Contents) -> None:
        kept = self._kept.get(block, {})
        for index, (statement, read, address, written) in enumerate(self._code[block]):
            sources = [contents[r] if isinstance(r, int) else r for r in read]
            if statement is None:
                contents[written[0]] = sources[0]
                continue
            step = Step(statement, sources, None if address is None else contents[address])
            if index in kept:
                step.kept = _redefine(contents, kept[index], step, loop)
            step.results = results = []
            for register in written:
                contents[register] = Value(self._kinds[register], None, step, loop)
                results.append(contents[register])
            block.steps.append(step)
        block.end = block.steps.pop()


def _redefine(
    contents: _Contents, registers: int, call: Step, loop: Loop[SSABlock] | None
) -> list[tuple[Value, Value]]:
    """Put new values in the registers, and pair each old value with its new one."""
    renewed: dict[Value, Value] = {}
    for register in members(registers):
        if (old := contents[register]).bits is None:
            contents[register] = renewed.setdefault(old, Value(old.kind, None, call, loop))
    return list(renewed.items())
