"""The hand-written modules, on every device and on gccbrig."""

import math
from pathlib import Path

import numpy as np

from tests.support.launching import Derived, load

MODULES = Path(__file__).parents[1] / "modules"


def module(target, name):
    return load(target, (MODULES / f"{name}.hsail").read_text())


def java_floats(values):
    """A float[] as HotSpot lays it out; the elements are [4:]."""
    array = np.concatenate([np.zeros(4, np.float32), values])
    array.view(np.int32)[3] = len(values)
    return array


def test_saxpy(target):
    saxpy = module(target, "saxpy")
    x, y = map(java_floats, np.random.default_rng(0).random((2, 1000), np.float32))
    expected = np.float32(1.7) * x[4:] + y[4:]
    status = np.zeros(1003, np.int32)
    saxpy.launch(1003, x, y, 1.7, status)
    assert y[4:].tobytes() == expected.tobytes()
    assert status.tolist() == [0] * 1000 + [2] * 3
    saxpy.launch(2, 0, y, 1.7, status)
    assert status[:3].tolist() == [1, 1, 0]


def test_spill_loop(target):
    out = np.zeros(70, np.uint64)
    module(target, "spill_loop").launch(70, out, 100)
    h, f = np.arange(70, dtype=np.uint64), np.float32(0)
    for i in range(100):
        h = h * np.uint64(6364136223846793005) + np.uint64(i)
        f += np.float32(0.1)
    assert out.tolist() == (h ^ np.uint64(f)).tolist()


def test_call_recursion(target):
    out = np.zeros(13, np.int64)
    module(target, "call_recursion").launch(13, out, 12)
    assert out.tolist() == [math.comb(12, k) for k in range(13)]


def test_group_atomics(target):
    values = np.random.default_rng(0).integers(-(2**31), 2**31, 1000, np.int32)
    total = np.zeros(2, np.int64)
    module(target, "group_atomics").launch(1000, values, total, workgroup_size=64)
    assert total.tolist() == [values.sum(dtype=np.int64), 16]


def test_switch_oops(target):
    heap = np.zeros((8, 128), np.int32)  # A row is one card long; row i > 0 starts with a Node.
    heap[0, 3:11] = [7, 0, 64, 128, 192, 256, 320, 384]  # The Node[]: length, then references.
    heap[1:7, 3] = [0, 1, 2, 3, -1, 1]
    heap[1:7, 4:8] = [1, 2, 3, 4]
    heap[6, 4] = 9
    cards = np.full(9, -1, np.int8)
    biased = Derived(cards, lambda at: at["cards"] - (at["nodes"] >> 9))
    base = Derived(None, lambda at: at["nodes"])
    module(target, "switch_oops").launch(7, heap, base, biased)
    assert heap[1:7, 4:9].tolist() == [
        [4, 3, 2, 1, 0],
        [2, 2, 3, 4, 0],
        [1, 2, 3, 4, 192],
        [-1, 2, 3, 4, 0],
        [-1, 2, 3, 4, 0],
        [9, 2, 3, 4, 0],
    ]
    assert np.flatnonzero(cards == 0).tolist() == [3]
