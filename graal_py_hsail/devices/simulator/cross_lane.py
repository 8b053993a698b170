"""Decodes the instructions by which the lanes of a wavefront exchange values."""

from __future__ import annotations

import numpy as np

from graal_py_hsail.asm.instructions import WAVESIZE
from graal_py_hsail.asm.module import Call, Instruction, Vector
from graal_py_hsail.devices.simulator.contents import Indices
from graal_py_hsail.devices.simulator.faults import forbid
from graal_py_hsail.devices.simulator.lanes import Lanes
from graal_py_hsail.devices.simulator.operands import Operands, Step


def _meet(instruction: Instruction, lanes: Lanes) -> tuple[Indices, Indices]:
    """Check that whole wavefronts are here, and give each work-item's wavefront and lane."""
    batch, places = lanes.batch, lanes.work_items
    batch.meetings.check(instruction.opcode, places)
    return batch.meetings.parties(instruction.opcode, places), batch.positions.lane_id(places)


def decode_mask(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    words = instruction.operands[0]
    assert isinstance(words, Vector)
    (first, *others), (read,) = map(operands.slot, words.elements), operands.sources(instruction, 1)

    def mask(lanes: Lanes) -> None:
        waves, own = _meet(instruction, lanes)
        masks = np.zeros(waves[-1] + 1, np.uint64)
        np.bitwise_or.at(masks, waves, np.uint64(read(lanes)) << own.astype(np.uint64))
        lanes.slots[first] = masks[waves if len(waves) > 1 else waves[0]]
        for slot in others:
            lanes.slots[slot] = np.uint64(0)

    return mask


def decode_permute(operands: Operands, instruction: Instruction, call: Call | None) -> Step:
    result, readers = operands.slot(instruction.operands[0]), operands.sources(instruction, 1)

    def permute(lanes: Lanes) -> None:
        waves, own = _meet(instruction, lanes)
        value, source, identity, uses_identity = (np.full(len(own), r(lanes)) for r in readers)
        table = np.full((waves[-1] + 1, WAVESIZE), -1)
        table[waves, own] = np.arange(len(own))
        giver = table[waves, source % WAVESIZE]
        is_absent = (giver < 0) | (source >= WAVESIZE)
        forbid(is_absent & ~uses_identity, "the lane that is named takes no part")
        chosen = np.where(uses_identity, identity, value[giver])
        lanes.slots[result] = chosen if len(chosen) > 1 else chosen[0]

    return permute
