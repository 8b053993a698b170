"""Emits the control flow of a widened kernel.

Each region has a mask of the lanes that are at it. A gang moves lanes along edges, and then jumps
to the earliest region that may have any. `Divergence` knows which those are, so the jumps are
direct, and a uniform branch or loop is no different from a scalar one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import islice
from typing import TYPE_CHECKING

from llvmlite import ir

from graal_py.graph.cfg import members
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.devices.llvm.building import INTEGER_TYPES
from graal_py_hsail.devices.llvm.lanes.gang import either
from graal_py_hsail.devices.llvm.lanes.ranges import all_pass
from graal_py_hsail.devices.llvm.lanes.rows import RowWindow
from graal_py_hsail.devices.llvm.lanes.statements import LaneStatements, SingleLane
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.llvm.lanes.width import worth_long_code
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.ssa.coalescing import coalesce_phis
from graal_py_hsail.devices.ssa.divergence import (
    SCATTERED,
    UNIFORM,
    Divergence,
    Shape,
    earliest,
)
from graal_py_hsail.devices.ssa.form import Step, Value
from graal_py_hsail.devices.ssa.invariants import invariant_loads
from graal_py_hsail.devices.ssa.joins import deciding_conditions
from graal_py_hsail.devices.ssa.regions import Edge, Guard, Region
from graal_py_hsail.devices.ssa.row_reads import find_row_reads
from graal_py_hsail.devices.ssa.speculation import restartable

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.lanes.kernel import WidenedKernel

_FAILURE_ODDS = [1, 1 << 20]
_LOOP_EXIT_ODDS = [1, 16]
_MOST_WINDOWS = 4  # Each takes some kilobytes of the stack, and of the cache.
_WIDE_PHIS = 512  # Bits in each lane.
_CHEAP_STEPS = 6  # So many cost less to run with no lane on than a test that may be mispredicted.
_CHEAP = OPERATIONS.keys() - {Opcode.DIV, Opcode.REM, Opcode.SQRT, Opcode.NRSQRT}


class Sweep:
    """Emits one widened function. An optimistic one starts again in `general` if it was wrong."""

    def __init__(
        self,
        widened: WidenedKernel,
        llvm: ir.Function,
        regions: Sequence[Region],
        facts: Divergence,
        general: ir.Function | None,
    ) -> None:
        self._general = general
        self._restartable = set(restartable(regions)) if general else set()
        self._widened = widened
        self._gang = gang = widened.gang
        self._regions = regions
        self._facts = facts
        self._scalar = SingleLane(widened.translation, widened.kernel, llvm)
        self._b = b = self._scalar.b
        self._blocks = [llvm.append_basic_block(f"region.{region.index}") for region in regions]
        b.branch(self._blocks[0])
        b.position_at_end(self._blocks[0])
        self._values = LaneStorage(b, gang, facts)
        self._statements = LaneStatements(self._scalar, gang, widened.memory, self._values)
        self._masks = [self._values.allocate(gang.mask_type) for _ in regions]
        self._living = self._values.allocate(gang.mask_type)  # The lanes that have not returned.
        self._hot = worth_long_code(regions, facts)
        self._conditions = deciding_conditions(regions)
        self._shared = self._share_slots()
        self._remembered = {
            step: (loop, self._values.allocate(gang.mask_type))
            for step, loop in invariant_loads(regions).items()
            if not all(map(facts.is_uniform, step.inputs))
        }
        self._windows = {
            step: RowWindow(self._scalar, widened.transposer, self._values, step, read)
            for step, read in islice(find_row_reads(regions, facts).items(), _MOST_WINDOWS)
        }
        self._maybe_empty: set[int] = set()  # The regions that a gang may come to with no lanes.
        self._skip: ir.Block = None  # Where the gang goes when the current region has no lanes.

    def _share_slots(self) -> set[Value]:
        """Give one slot to each group of phis that reaches a wide region, and return them."""
        wide = {phi for region in self._regions if self._is_wide(region) for phi in region.phis}
        varying = {p for r in self._regions for p in r.phis if not self._facts.shape(p).exact}
        varying -= {region.selector for region in self._regions}  # A blend may read those late.
        groups = coalesce_phis(self._regions, varying) if wide else []
        groups = [group for group in groups if len(group) > 1 and not wide.isdisjoint(group)]
        for group in groups:
            self._values.share_slot(group)
        return {phi for group in groups for phi in group}

    def emit(self) -> None:
        b = self._b
        mask, *inputs = b.function.args[len(WorkItem._fields) + 1 :]
        b.store(mask, self._masks[0])
        b.store(mask, self._living)
        for phi, value in zip(self._regions[0].phis, inputs, strict=True):
            b.store(value, self._values.slot(phi))
        for region in self._regions:
            self._region(region)

    def _region(self, region: Region) -> None:
        b = self._b
        self._values.start_region()
        self._statements.is_hot = region in self._hot
        self._skip = b.append_basic_block("skip")
        b.position_at_end(self._skip)
        self._jump(self._facts.waiting[region.index])

        b.position_at_end(self._blocks[region.index])
        # Where nobody waits, the lanes are all together again. LLVM could not tell that itself.
        others_wait = self._facts.waiting[region.index]
        mask = b.load(self._masks[region.index] if others_wait else self._living)
        occupied = region.index not in self._maybe_empty
        if not occupied and not self._is_cheap(region):
            self._skip_unless_any(mask)
            occupied = True
        for item in region.body:
            if isinstance(item, Guard):
                mask = self._guard(item, mask)
            elif self._facts.relies_on_guess(item):
                self._restart_if(self._statements.emit_guessed(item, mask))
            elif item in self._windows:
                self._windows[item].emit(mask)
            elif item in self._remembered:
                self._statements.emit_remembered(item, mask, self._remembered[item][1])
            else:
                self._statements.emit(item, mask)
        if region.selector is None:
            self._take_together(region, region.edges, mask, occupied)
        elif self._facts.branches_together(region):
            self._uniform_branch(region, region.selector, mask)
        else:
            self._divergent_branch(region, region.selector, mask, occupied)

    def _is_cheap(self, region: Region) -> bool:
        if region.is_latch or (region.selector and self._facts.branches_together(region)):
            return False
        cheap = [item for item in region.body if isinstance(item, Step) and item.opcode in _CHEAP]
        return len(cheap) == len(region.body) <= _CHEAP_STEPS

    # Early exits.

    def _guard(self, guard: Guard, mask: ir.Value) -> ir.Value:
        """Emit a guard, and give the lanes that go on."""
        b = self._b
        if not self._facts.is_uniform(guard.selector):
            failing = partial(self._lanes_among, guard.selector, guard.cases, mask)
            clear = all_pass(b, self._gang, self._values, guard)
            lanes = either(b, clear, lambda: self._gang.nobody, failing) if clear else failing()
            if guard in self._restartable:
                self._restart_if(self._gang.any(b, lanes))
                return mask
            return self._part(mask, lanes, _FAILURE_ODDS, lambda: self._fail(guard, lanes))
        chosen = self._is_among(guard.selector, guard.cases)
        if guard in self._restartable:
            self._restart_if(chosen)
            return mask
        failed, passed = b.append_basic_block("failed"), b.append_basic_block()
        b.cbranch(chosen, failed, passed).set_weights(_FAILURE_ODDS)
        b.position_at_end(failed)
        self._fail(guard, mask)
        b.branch(self._skip)
        b.position_at_end(passed)
        return mask

    def _restart_if(self, condition: ir.Value) -> None:
        b = self._b
        with b.if_then(condition, likely=False):
            b.call(self._general, b.function.args)
            b.ret_void()

    def _fail(self, guard: Guard, lanes: ir.Value) -> None:
        self._retire(lanes)
        for step in guard.steps:
            self._statements.emit(step, lanes)
        if guard.tail:
            uniform = self._facts.is_uniform
            shapes = tuple(UNIFORM if uniform(value) else SCATTERED for value in guard.arguments)
            inputs = list(map(self._read_as, guard.arguments, shapes))
            context = [*self._scalar.first, self._scalar.kernargs]
            self._b.call(self._widened.tail(guard.tail, shapes), [*context, lanes, *inputs])

    def _retire(self, lanes: ir.Value) -> None:
        self._b.store(self._b.xor(self._b.load(self._living), lanes), self._living)

    def _part(
        self, mask: ir.Value, leaving: ir.Value, odds: list[int], leave: Callable[[], object]
    ) -> ir.Value:
        """See off lanes that seldom leave, and give the rest, who pay only for a test."""
        b, before = self._b, self._b.block
        parting, joined = b.append_basic_block("parting"), b.append_basic_block()
        b.cbranch(self._gang.any(b, leaving), parting, joined).set_weights(odds)
        b.position_at_end(parting)
        leave()
        staying, after = b.xor(mask, leaving), b.block
        b.cbranch(self._gang.any(b, staying), joined, self._skip)
        b.position_at_end(joined)
        rest = b.phi(mask.type)
        rest.add_incoming(mask, before)
        rest.add_incoming(staying, after)
        return rest

    # Branches.

    def _uniform_branch(self, region: Region, selector: Value, mask: ir.Value) -> None:
        b = self._b
        arms = {edge: b.append_basic_block() for edge in region.edges}
        switch = b.switch(self._values.integer(selector), arms[region.edges[-1]])
        for edge in region.edges[:-1]:
            for case in edge.cases:
                switch.add_case(case, arms[edge])
        for edge, arm in arms.items():
            b.position_at_end(arm)
            self._take_together(region, [edge], mask, occupied=True)

    def _take_together(
        self, region: Region, edges: list[Edge], mask: ir.Value, occupied: bool
    ) -> None:
        """Send all lanes along the one edge, or have them return if there is none."""
        if not edges:
            self._retire(mask)
        arrivals = sum(self._move(region, edge, mask) for edge in edges)
        self._jump(self._facts.waiting[region.index] | arrivals, arrivals if occupied else 0)

    def _divergent_branch(
        self, region: Region, selector: Value, mask: ir.Value, occupied: bool
    ) -> None:
        b = self._b
        *others, last = sorted(region.edges, key=lambda edge: edge.target.is_in(region.loop))
        arrivals = 0
        for edge in others:
            lanes = self._lanes_among(selector, edge.cases, mask)
            if edge.target.is_in(region.loop):
                arrivals |= self._move(region, edge, lanes)
                mask, occupied = b.xor(mask, lanes), False
            else:
                leave = partial(self._move, region, edge, lanes)
                mask = self._part(mask, lanes, _LOOP_EXIT_ODDS, leave)
        arrivals |= self._move(region, last, mask)
        self._jump(self._facts.waiting[region.index] | arrivals, arrivals if occupied else 0)

    def _lanes_among(self, selector: Value, cases: list[int], mask: ir.Value) -> ir.Value:
        return self._gang.where(self._b, self._is_among(selector, cases), mask)

    def _is_among(self, selector: Value, cases: list[int]) -> ir.Value:
        b, values = self._b, self._values
        value = self._read_as(selector, UNIFORM if values.is_uniform(selector) else SCATTERED)
        return reduce(b.or_, [b.icmp_unsigned("==", value, value.type(case)) for case in cases])

    def _move(self, region: Region, edge: Edge, lanes: ir.Value) -> int:
        """Put lanes at the edge's target, which is given as a set. Blend only if others wait."""
        b, target = self._b, edge.target
        incoming = {
            phi: self._read_as(value, self._facts.shape(phi))
            for value, phi in zip(edge.arguments, target.phis, strict=True)
            if not (value in self._shared and self._values.slot(value) is self._values.slot(phi))
        }
        merging = self._facts.may_wait(target, region)
        slot = self._masks[target.index]

        def pass_on(blends: bool) -> None:
            for phi, value in incoming.items():
                place = self._values.slot(phi)
                if phi in self._shared:  # Lanes anywhere may have their own values in it.
                    value = self._gang.blend(b, lanes, value, b.load(place))
                elif blends and not self._facts.shape(phi).exact:
                    value = self._blend(edge, lanes, value, b.load(place))
                b.store(value, place)

        if merging and self._is_wide(target):
            with b.if_then(self._gang.any(b, lanes)):
                if self._shared.isdisjoint(target.phis):
                    with b.if_else(self._gang.any(b, b.load(slot))) as arms:
                        for arm, blends in zip(arms, (True, False), strict=True):
                            with arm:
                                pass_on(blends)
                else:
                    pass_on(True)
        else:
            pass_on(merging)
        b.store(b.or_(lanes, b.load(slot)) if merging else lanes, slot)
        windows = ((window.scope, window.lanes) for window in self._windows.values())
        for loop, done in [*self._remembered.values(), *windows]:
            if target.is_in(loop) and not region.is_in(loop):
                b.store(self._gang.nobody, done)
        return 1 << target.index

    def _is_wide(self, region: Region) -> bool:
        """Tell whether a region has so many phis that a branch costs less than blending them."""
        varying = (phi for phi in region.phis if not self._facts.shape(phi).exact)
        return bool(sum(INTEGER_TYPES[phi.kind].width for phi in varying) >= _WIDE_PHIS)

    def _blend(self, edge: Edge, lanes: ir.Value, new: ir.Value, old: ir.Value) -> ir.Value:
        if edge in self._conditions:
            return self._b.select(self._is_among(*self._conditions[edge]), new, old)
        return self._gang.blend(self._b, lanes, new, old)

    def _read_as(self, value: Value, shape: Shape) -> ir.Value:
        return self._values.integer(value) if shape.exact else self._values.integer_vector(value)

    def _jump(self, possible: int, certain: int = 0) -> None:
        """Go on at the earliest of the regions that may have lanes. Some are `certain` to."""
        b = self._b
        if not possible:
            b.ret_void()
            return
        following = earliest(possible)
        # Where lanes wait only on other paths, nothing must be left over from an earlier visit.
        for index in members(self._facts.waiting[following] & ~possible):
            phis = [] if self._is_wide(self._regions[index]) else self._regions[index].phis
            own = (phi for phi in phis if phi not in self._shared)
            for slot in [self._masks[index], *map(self._values.slot, own)]:
                b.store(slot.allocated_type(None), slot)
        if not certain >> following & 1:
            self._maybe_empty.add(following)
        b.branch(self._blocks[following])

    def _skip_unless_any(self, mask: ir.Value) -> None:
        b = self._b
        body = b.append_basic_block()
        b.cbranch(self._gang.any(b, mask), body, self._skip)
        b.position_at_end(body)
