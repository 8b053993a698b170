"""What trip counts let the phases do changes neither results nor exceptions."""

import numpy as np
import pytest

from graal_py import JavaException
from tests.support.graphs import verifying
from tests.support.java import compile_java

SOURCE = """
class Counted {
    static void window(int[] out, int first, int gid) {
        int x = first + gid, sum = 0;
        for (int i = x + 2; i >= x - 2; i -= 2) sum = sum * 31 + i;
        out[gid] = sum;
    }

    static void everyThird(int[] values, int[] out, int n, int gid) {
        for (int i = 0, j = gid; i < n; i++, j += 3) out[gid] += values[j];
    }
}
"""


@pytest.fixture
def unrolled(monkeypatch):
    """Specialises each launch, and lists whether its graph was then free of loops."""
    monkeypatch.setenv("GRAAL_PY_SPECIALIZE", "always")
    found = []

    def look(phase, graph):
        if phase.__name__ == "unroll_fully":
            found[:] = [not graph.cfg().loops]

    with verifying(look):
        yield found


def window(x):
    start, limit = np.array([x + 2, x - 2]).astype(np.int32).tolist()
    return sum(i * 31**power for power, i in enumerate(range(limit, start + 1, 2)))


@pytest.mark.parametrize("first, unrolls", [(-3, True), (2**31 - 10, True), (2**31 - 9, False)])
def test_a_window_is_unrolled_unless_its_ends_may_wrap(unrolled, first, unrolls):
    compile_java(SOURCE, "window").launch(8, out := np.ones(8, np.int32), first)
    assert (out == np.array([window(first + gid) for gid in range(8)]).astype(np.int32)).all()
    assert unrolled == [unrolls]


def test_a_second_variable_may_reach_the_last_element_but_no_further(unrolled):
    kernel, values = compile_java(SOURCE, "everyThird"), np.arange(120, dtype=np.int32)
    kernel.launch(3, values, out := np.zeros(3, np.int32), 40)
    assert out.tolist() == values.reshape(40, 3).sum(0).tolist()
    with pytest.raises(JavaException, match="Index 119 out of bounds for length 119"):
        kernel.launch(3, values[:119].copy(), out, 40)
    assert unrolled == [False]
