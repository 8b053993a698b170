"""Emits ballots and shuffles for a gang that is a whole wavefront."""

from __future__ import annotations

from functools import partial

from llvmlite import ir

from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.devices.llvm.building import I32, I64, call_external, resize, width_of
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.ssa.form import Step

# By the number of words in a register.
_PERMUTATIONS = {8: "llvm.x86.avx2.permd", 16: "llvm.x86.avx512.permvar.si.512"}


def exchange(
    b: ir.IRBuilder, gang: Gang, values: LaneStorage, step: Step, mask: ir.Value
) -> list[ir.Value]:
    """Give the results of `activelanemask` or `activelanepermute`."""
    sources = [*map(values.integer_vector, step.sources)]
    if step.opcode is Opcode.ACTIVELANEMASK:
        votes = b.zext(gang.where(b, sources[0], mask), I64)
        return [votes, *(I64(0) for _ in step.results[1:])]
    given, lanes, identity, uses_identity = sources
    lanes = b.and_(lanes, gang.splat(b, I32(gang.lanes - 1)))
    words = [resize(b, given, 32)]
    if given.type.element == I64:
        words.append(resize(b, b.lshr(given, gang.splat(b, I64(32))), 32))
    found, *high = (resize(b, _permute(b, gang, w, lanes), width_of(given.type)) for w in words)
    if high:
        found = b.or_(found, b.shl(high[0], gang.splat(b, I64(32))))
    return [b.select(uses_identity, identity, found)]


def _permute(b: ir.IRBuilder, gang: Gang, words: ir.Value, lanes: ir.Value) -> ir.Value:
    """Give each lane the word of the lane that it names, a register at a time if that can be."""
    if (width := gang.processor.permuted_words) is None:
        found = words.type(None)
        for lane in map(I32, range(gang.lanes)):
            word = b.extract_element(words, b.extract_element(lanes, lane))
            found = b.insert_element(found, word, lane)
        return found
    starts, parts = range(0, gang.lanes, width), []
    for wanted in (_slice(b, lanes, start, width) for start in starts):
        part = wanted.type(None)
        for start in starts:
            register = _slice(b, words, start, width)
            picked = call_external(b, _PERMUTATIONS[width], wanted.type, register, wanted)
            part = b.select(b.icmp_unsigned(">=", wanted, wanted.type(start)), picked, part)
        parts.append(part)
    while len(parts) > 1:
        parts = [*map(partial(_join, b), parts[::2], parts[1::2])]
    return parts[0]


def _slice(b: ir.IRBuilder, vector: ir.Value, start: int, count: int) -> ir.Value:
    indices = ir.VectorType(I32, count)([*range(start, start + count)])
    return b.shuffle_vector(vector, vector, indices)


def _join(b: ir.IRBuilder, low: ir.Value, high: ir.Value) -> ir.Value:
    count = 2 * low.type.count
    return b.shuffle_vector(low, high, ir.VectorType(I32, count)([*range(count)]))
