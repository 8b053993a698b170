"""To NumPy any byte but 0 is true, as in a mask of 0 and 255 that is viewed as bool."""

import numpy as np
import pytest

import graal_py
from tests.support.java import compile_java

SOURCE = """
class K {
    static Object kept;
    static int all(boolean x, boolean y) {
        return (x == y ? 1 : 0) + (x & y ? 2 : 0) + (x ^ y ? 4 : 0) + (!x ? 8 : 0);
    }
    static void flat(boolean[] a, boolean y, int[] out, int i) { out[i] = all(a[i], y); }
    static void heap(boolean[] a, boolean y, int[] out, int i) { kept = a; out[i] = all(a[i], y); }
    static void rows(boolean[][] a, boolean y, int[] out, int i) { out[i] = all(a[0][i], y); }
    record Holder(boolean[] a) {}
    static void held(Holder h, boolean y, int[] out, int i) { out[i] = all(h.a[i], y); }
}
"""
BYTES, EXPECTED = [255, 2, 1, 0], [3, 3, 3, 12]


@pytest.mark.parametrize("method", ["flat", "heap", "rows", "held"])
def test_any_byte_but_zero_is_true_and_is_left_alone(method, device):
    kernel, out = compile_java(SOURCE, method), np.zeros(4, np.int32)
    mask = np.array(BYTES, np.uint8).view(bool)
    mask.flags.writeable = False
    given = kernel.new("Holder", mask) if method == "held" else mask
    kernel.launch(4, mask[None] if method == "rows" else given, mask[0], out, device=device)
    assert (out.tolist(), mask.view(np.uint8).tolist()) == (EXPECTED, BYTES)


def test_so_it_is_in_an_array_on_the_card(cuda):
    mask, out = graal_py.to_device(np.array(BYTES, np.uint8).view(bool)), np.zeros(4, np.int32)
    compile_java(SOURCE, "flat").launch(4, mask, True, out, device=cuda)
    assert out.tolist() == EXPECTED
