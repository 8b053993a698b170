"""Makes atomic updates by many lanes at once, with the results of some serial order of them."""

from __future__ import annotations

import numpy as np

from graal_py_hsail.asm.instructions import AtomicOperation
from graal_py_hsail.devices.simulator.contents import Value

_COMBINE: dict[AtomicOperation, np.ufunc] = {
    AtomicOperation.ADD: np.add,
    AtomicOperation.MIN: np.minimum,
    AtomicOperation.MAX: np.maximum,
    AtomicOperation.AND: np.bitwise_and,
    AtomicOperation.OR: np.bitwise_or,
    AtomicOperation.XOR: np.bitwise_xor,
}


def apply(operation: AtomicOperation, memory: Value, index: Value, *sources: Value) -> Value:
    """Update `memory[index]` and return what each lane found there.

    The sources have an element for each lane, and so has `index` unless it is the same for all.
    """
    if operation is AtomicOperation.CAS:
        return _compare_and_swap(memory, np.broadcast_to(index, len(sources[0])), *sources)
    (source,) = sources
    if operation is AtomicOperation.SUB:
        operation, source = AtomicOperation.ADD, -source
    combine = _COMBINE.get(operation)  # An exchange combines nothing.
    if np.ndim(index):
        if (index != index[0]).any():
            return _update_many(combine, memory, index, source)
        index = index[0]
    history = np.concatenate((memory[index : index + 1], source))
    if combine:
        history = combine.accumulate(history, dtype=history.dtype)
    memory[index] = history[-1]
    return history[:-1]


def _update_many(combine: np.ufunc | None, memory: Value, index: Value, source: Value) -> Value:
    """Sort the lanes into a run for each address, and scan all the runs at once by doubling."""
    order = index.argsort(kind="stable")
    index, after = index[order], source[order]
    before = memory[index]
    if combine:
        distance = 1
        while (same_run := index[distance:] == index[:-distance]).any():
            combined = combine(after[:-distance], after[distance:])
            after[distance:] = np.where(same_run, combined, after[distance:])
            distance *= 2
        after = combine(before, after)
    follows = index[1:] == index[:-1]
    before[1:] = np.where(follows, after[:-1], before[1:])
    last = np.append(~follows, True)
    memory[index[last]] = after[last]
    found = np.empty_like(before)
    found[order] = before
    return found


def _compare_and_swap(memory: Value, index: Value, expected: Value, new: Value) -> Value:
    """Compare and swap for all lanes. Those that would leave their word as it is go first.

    Of the others, the first at each address succeeds, and the rest fail on what it wrote.
    """
    found = memory[index]
    (rivals,) = ((found == expected) & (found != new)).nonzero()
    if len(rivals):
        contested = index[rivals]
        alike = (contested == contested[0]).all()
        winners = rivals[:1] if alike else rivals[np.unique(contested, return_index=True)[1]]
        memory[index[winners]] = new[winners]
        found[rivals] = memory[contested]
        found[winners] = expected[winners]
    return found
