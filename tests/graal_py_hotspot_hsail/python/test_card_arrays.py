"""Arrays that are on the GPU already."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from graal_py import to_device
from tests.support.java import compile_java

SOURCE = """class OnCard {
    static void add(float[] x, float[] y, int gid) {
        y[gid] += x[gid] + (x == y ? 100 : 0);
    }

    static void rows(float[][] x, float[][] y, int gid) {
        add(x[gid], y[gid], 1);
    }

    static void length(float[] x, int[] out, int gid) {
        out[0] = x.length + 1;
    }
}
"""


@cache
def kernel(method):
    return compile_java(SOURCE, method)


def floats(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


def view(array, **changes):
    return SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__ | changes)


def test_they_are_used_where_they_lie(cuda):
    x, y = to_device(floats(100)), to_device(floats(100))
    assert kernel("add").launch(100, x, y, device=cuda).bytes_copied == 0
    assert kernel("add").launch(100, floats(100), y, device=cuda).bytes_copied == 400
    assert y.numpy().tolist() == list(range(0, 300, 3))


def test_two_views_of_the_same_elements_are_one_array(cuda):
    x = to_device(floats(2))
    kernel("add").launch(2, x, view(x), device=cuda)
    assert x.numpy().tolist() == [100, 102]
    matrix = to_device(floats(1, 2))
    kernel("rows").launch(1, matrix, view(matrix), device=cuda)
    assert matrix.numpy().tolist() == [[0, 102]]


def test_an_empty_one_is_not_null(cuda):
    kernel("length").launch(1, to_device(floats(0)), out := np.zeros(1, np.int32), device=cuda)
    assert out[0] == 1


def test_a_matrix_or_a_list_of_rows_goes_through_the_heap(cuda):
    matrix, rows = to_device(floats(2, 2)), [to_device(floats(2)), to_device(floats(3))]
    kernel("rows").launch(2, matrix, rows, device=cuda)
    assert [row.numpy().tolist() for row in rows] == [[0, 2], [0, 4, 2]]
    kernel("rows").launch(2, rows, matrix, device=cuda)
    assert matrix.numpy().tolist() == [[0, 3], [2, 7]]


def test_a_matrix_stands_for_a_flat_array(cuda):
    matrix = to_device(np.ones((2, 2), np.float32))
    assert kernel("add").launch(4, to_device(floats(4)), matrix, device=cuda).bytes_copied == 0
    assert matrix.numpy().tolist() == [[1, 2], [3, 4]]


def test_what_is_refused(cuda):
    x, matrix = to_device(floats(8)), to_device(floats(2, 2))
    address = x.__cuda_array_interface__["data"][0]
    for y, error, message in [
        (to_device(np.zeros(8)), TypeError, "needs a 1-D array of float32"),
        (view(x, shape=(4,)), ValueError, "overlap"),
        (view(x, shape=(4,), strides=(8,)), ValueError, "strided"),
        (view(x, data=(address, True)), ValueError, "read-only"),
    ]:
        with pytest.raises(error, match=message):
            kernel("add").launch(4, x, y, device=cuda)
    with pytest.raises(ValueError, match="overlap"):
        kernel("rows").launch(1, matrix, view(matrix, shape=(1, 2)), device=cuda)
    with pytest.raises(TypeError, match="argument x is on a GPU"):
        kernel("add").launch(4, x, floats(4), device="cpu")
    assert x.numpy().tolist() == list(range(8))


@pytest.mark.gpu
def test_cupy():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        x, y = cupy.arange(1 << 20, dtype="f4"), cupy.ones((2, 1 << 20), "f4")
        assert kernel("add").launch(1 << 20, x, y[1], device="cuda").bytes_copied == 0
        assert (y[1] == x + 1).all() and (y[0] == 1).all()
    with pytest.raises(ValueError, match="strided"):
        kernel("add").launch(1, x[::2], y[0], device="cuda")
    kernel("rows").launch(2, cupy.ones((2, 2), "f4"), y, device="cuda")
    assert y[:, 1].tolist() == [2, 3]


@pytest.mark.gpu
def test_pytorch():
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.arange(1 << 20, dtype=torch.float32, device="cuda")
        y = torch.ones_like(x)
        assert kernel("add").launch(1 << 20, x, y, device="cuda").bytes_copied == 0
        assert torch.equal(y, x + 1)
    for wrong in (x.cpu(), x.double(), x.bfloat16(), x.clone().requires_grad_()):
        with pytest.raises(TypeError, match="argument x"):
            kernel("add").launch(1, wrong, y, device="cuda")
