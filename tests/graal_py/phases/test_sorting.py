"""A sorting network does what `Arrays.sort` does."""

import numpy as np
import pytest

from graal_py.phases.sorting import comparisons
from tests.support.graphs import compile_verified

SOURCE = """
class Windows {
    static void run(int[] a, int gid) {
        int[] window = new int[9];
        for (int i = 0; i < 9; i++) window[i] = a[9 * gid + i];
        java.util.Arrays.sort(window, gid % 4, 9 - gid % 7);
        for (int i = 0; i < 9; i++) a[9 * gid + i] = window[i];
    }
}
"""


@pytest.mark.parametrize("length", [0, 1, 2, 3, 7, 13, 16, 25, 49, 64])
def test_the_comparisons_sort(length):
    wires = np.random.default_rng(length).integers(0, 99, (length, 5000))
    expected = np.sort(wires, axis=0)
    for low, high in comparisons(length):
        wires[[low, high]] = np.sort(wires[[low, high]], axis=0)
    assert (wires == expected).all()


def test_only_the_range_is_sorted(device):
    values = [-(2**31), -5, 0, 1, 7, 2**31 - 1]
    windows = np.random.default_rng(1).choice(np.array(values, np.int32), (56, 9))
    expected, kernel = windows.copy(), compile_verified(SOURCE)
    for gid, window in enumerate(expected):
        window[gid % 4 : 9 - gid % 7].sort()
    kernel.launch(len(windows), windows.reshape(-1), device=device)
    assert (windows == expected).all()
    assert "min_s32" in kernel.hsail and "insertionSort" not in kernel.hsail
