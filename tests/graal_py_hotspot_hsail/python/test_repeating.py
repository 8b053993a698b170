"""A launch that repeats the last ones on a card takes a quick way, with the same results."""

import numpy as np
import pytest

import graal_py
from graal_py import JavaException
from graal_py_hotspot_hsail.launch.dispatcher import Dispatcher
from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE
from tests.support.java import compile_java

SOURCE = """
class Again {
    static int[] table = {10, 20, 30, 40};

    static void add(int[] x, long[] y, int k, int gid) {
        y[gid] += x[gid] / k;
    }

    static void twice(int[] a, int[] b, int gid) {
        a[gid]++;
        b[gid] *= 2;
    }

    static void lookUp(int[] out, int gid) {
        out[gid] += table[gid];
    }

    Again(int value) {
        table[0] = value;
    }

    static void count(int[] out, int gid) {
        out[gid] = ++table[gid];
    }
}
"""
PLACES = """
import graal_py.api.Work;

class Places {
    static void run(int[] out, int gid) {
        out[gid] += Work.localId(0) + 10 * Work.globalId(1);
    }
}
"""


@pytest.fixture
def slow(monkeypatch):
    """Has an entry for each launch that went the long way."""
    launches, run = [], Dispatcher.run
    monkeypatch.setattr(Dispatcher, "run", lambda *given: launches.append(1) or run(*given))
    return launches


@pytest.fixture(params=["on the host", "on the card"])
def place(request, cuda):
    return np.array if request.param == "on the host" else graal_py.to_device


def values(array):
    return (array if isinstance(array, np.ndarray) else array.numpy()).tolist()


def test_each_launch_may_have_other_arrays_and_scalars(place, slow):
    kernel = compile_java(SOURCE, "add")
    for k in range(1, 7):
        x, y = place(np.full(4, 60, "i4")), place(np.full(4, k, "i8"))
        report = kernel.launch(4, x, y, k, device="cuda")
        assert (values(x), values(y)) == ([60] * 4, [k + 60 // k] * 4)
        assert report.bytes_copied == (16 + 2 * 32 if place is np.array else 0)
    assert len(slow) == 2


def test_a_range_with_groups_is_repeated_until_either_changes(place, slow, tmp_path):
    (tmp_path / "Places.java").write_text(PLACES)
    kernel, out = graal_py.compile(tmp_path / "Places.java"), place(np.zeros(8, "i4"))
    for _ in range(4):
        kernel.launch((4, 2), out, device="cuda", group=(2, 1))
    assert (values(out), len(slow)) == ([0, 4, 0, 4, 40, 44, 40, 44], 2)
    kernel.launch((4, 2), out, device="cuda", group=(4, 1))
    assert values(out) == [0, 5, 2, 7, 50, 55, 52, 57]
    kernel.launch((2, 4), out, device="cuda", group=(2, 1))
    assert values(out) == [0, 6, 12, 18, 70, 76, 82, 88]
    with pytest.raises(TypeError, match="cannot take"):
        kernel.launch((4.0, 2), out, device="cuda", group=(2, 1))


def test_an_exception_leaves_the_other_results_and_is_not_repeated(place, slow):
    kernel, y = compile_java(SOURCE, "add"), place(np.zeros(4, "i8"))
    x = place(np.full(3, 6, "i4"))
    for k in (1, 1, 0, 2):
        with pytest.raises(JavaException, match="Index 3" if k else "by zero"):
            kernel.launch(4, x, y, k, device="cuda")
    assert (values(y), len(slow)) == ([15, 15, 15, 0], 2)
    kernel.launch(4, place(np.ones(4, "i4")), y, 1, device="cuda")
    assert values(y) == [16, 16, 16, 1]


def test_unusual_arrays_go_the_long_way(cuda):
    kernel = compile_java(SOURCE, "twice")
    for _ in range(3):
        kernel.launch(2, np.ones(2, "i4"), np.ones(2, "i4"), device="cuda")
    both, longer, strided = np.ones(2, "i4"), np.ones(3, "i4"), np.ones(4, "i4")
    kernel.launch(2, both, both, device="cuda")
    kernel.launch(2, longer, strided[::2], device="cuda")
    assert (values(both), values(longer), values(strided)) == ([4, 4], [2, 2, 1], [2, 1, 2, 1])
    both.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        kernel.launch(2, both, np.ones(2, "i4"), device="cuda")


def test_code_for_one_value_is_not_repeated_for_another(place, slow, monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, "always")
    kernel, x, y = compile_java(SOURCE, "add"), place(np.full(4, 6, "i4")), place(np.zeros(4, "i8"))
    for k in (1, 1, 1, 2, 3, 6, 6):
        kernel.launch(4, x, y, k, device="cuda")
    assert (values(y), len(slow)) == ([3 * 6 + 3 + 2 + 1 + 1] * 4, 4)


def test_the_card_keeps_the_statics_until_they_change(place, slow):
    kernel, out = compile_java(SOURCE, "lookUp"), place(np.zeros(4, "i4"))
    for _ in range(4):
        kernel.launch(4, out, device="cuda")
    assert len(slow) == 2
    kernel.new("Again", 1000)
    kernel.launch(4, out, device="cuda")
    assert values(out) == [1040, 100, 150, 200]


def test_a_kernel_that_writes_its_statics_goes_the_long_way(place, slow):
    kernel, out = compile_java(SOURCE, "count"), place(np.zeros(4, "i4"))
    for _ in range(4):
        kernel.launch(4, out, device="cuda")
    assert (values(out), len(slow)) == ([14, 24, 34, 44], 4)
