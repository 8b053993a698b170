"""Allocates registers by a linear scan over intervals with holes.

The register classes draw on one budget, which HSAIL makes large. If it runs out, the scan is
repeated with the densest intervals first, and whatever then finds no register lives on the stack
and is loaded or stored around each use.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

from graal_py.lir.intervals import Interval, Occupancy, build_intervals
from graal_py.lir.lir import LIR, CallOp, LIROp, LIRVariable, MoveOp, StackSlot
from graal_py.lir.target import FrameMap, RegisterClass, TargetDescription


@dataclass(frozen=True)
class Allocation:
    registers: dict[LIRVariable, int]  # A register's number within its class.
    frame: FrameMap


def allocate_registers(lir: LIR, target: TargetDescription) -> Allocation:
    """Give each variable a register, and add spill code to the LIR where there are too few."""
    frame = FrameMap(target)
    first_temporary = len(lir.variables)
    intervals = sorted(build_intervals(lir), key=lambda interval: interval.start)
    registers, homeless = _scan(intervals, target)
    while homeless:
        temporaries = [i for i in intervals if i.variable.index >= first_temporary]
        others = [i for i in intervals if i.variable.index < first_temporary]
        registers, homeless = _scan(temporaries + sorted(others, key=lambda i: -i.density), target)
        assert not set(homeless) & set(temporaries), "the budget is too small for one operation"
        if homeless:
            stack = [Occupancy() for _ in homeless]
            taken = frame.size // frame.alignment  # Positions shift, so rounds share no slots.
            slots = {
                interval.variable: frame.slot(
                    taken + _first_fit(stack, interval), interval.variable.kind
                )
                for interval in homeless
            }
            for block in lir.blocks:
                block.ops = [new for op in block.ops for new in _spill(lir, op, slots)]
            intervals = sorted(build_intervals(lir), key=lambda interval: interval.start)
    return Allocation(registers, frame)


def _first_fit(places: list[Occupancy], interval: Interval) -> int:
    return next(index for index, place in enumerate(places) if place.take(interval))


def _scan(
    intervals: list[Interval], target: TargetDescription
) -> tuple[dict[LIRVariable, int], list[Interval]]:
    files: dict[RegisterClass, list[Occupancy]] = defaultdict(list)
    registers: dict[LIRVariable, int] = {}
    homeless: list[Interval] = []
    budget = target.register_budget
    for interval in intervals:
        register_class = target.register_classes[interval.variable.kind]
        file = files[register_class]
        # A move between variables that share a register disappears.
        hints = dict.fromkeys(registers[other] for other in interval.related if other in registers)
        number = next((n for n in chain(hints, range(len(file))) if file[n].take(interval)), None)
        if number is None and budget >= register_class.cost:
            budget -= register_class.cost
            number = len(file)
            file.append(Occupancy())
            file[number].take(interval)
        if number is None:
            homeless.append(interval)
        else:
            registers[interval.variable] = number
    return registers, homeless


def _spill(lir: LIR, op: LIROp, slots: dict[LIRVariable, StackSlot]) -> list[LIROp]:
    """Put an operation between the loads and stores of its spilled variables."""
    spilled = [variable for variable in op.used() if variable in slots]
    loads: list[LIROp] = []
    if isinstance(op, CallOp):
        op.inputs = [slots.get(i, i) if isinstance(i, LIRVariable) else i for i in op.inputs]
        missing = dict.fromkeys(
            v.kind for v in spilled if v.kind not in (t.kind for t in op.temporaries)
        )
        op.temporaries += map(lir.new_variable, missing)
    elif spilled:
        reloaded = {
            variable: lir.new_variable(variable.kind) for variable in dict.fromkeys(spilled)
        }
        loads = [MoveOp([new], [slots[old]], position=op.position) for old, new in reloaded.items()]
        op.map_used(lambda variable: reloaded.get(variable, variable))
    stores: list[LIROp] = []
    for index, output in enumerate(op.outputs):
        if isinstance(output, LIRVariable) and output in slots:
            op.outputs[index] = result = lir.new_variable(output.kind)
            stores.append(MoveOp([slots[output]], [result], position=op.position))
    return [*loads, op, *stores]
