"""`vectorize` gives a function that behaves like a ufunc, with Java's results."""

import pickle
from functools import cache

import numpy as np
import pytest

import graal_py
from graal_py.classfile.jdk import find_jdk
from tests.support.java import java_classes
from tests.support.offloading import run
from tests.support.tools import require

SOURCE = """class Formulas {
    static double blend(double a, float b) { return a * 3 + b; }
    private static int divide(int a, int b) { return a / b; }
    static boolean mix(boolean z, byte b, char c, short s, long j) { return z ^ b + c + s > j; }
    static long join(long a, long b) { // It writes the digits of both in a row.
        for (long rest = b; rest > 0; rest /= 10) a *= 10;
        return a + b;
    }
    static int length(String text) { return 0; }
    static void nothing(int x) {}
    static int constant() { return 1; }
    int own(int x) { return x; }
}"""
PRINT_ERF = """class PrintErf { public static void main(String[] values) {
    for (String x : values) {
        System.out.println(org.apache.commons.math3.special.Erf.erf(Double.parseDouble(x)));
    }
} }"""
GRID = np.arange(24.0).reshape(2, 3, 4)


@cache
def function(name):
    return graal_py.vectorize(java_classes(SOURCE) / "Formulas.class", name)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (GRID, GRID.astype(np.float32)),
        (GRID.T, np.float32([1, 2])),
        (GRID[::-1, :, ::2], np.int16([[1], [2], [3]])),
        (np.int32([1, 2, 3]), 0.5),
        (2, np.ones((1, 1), np.uint8)),
        ([1.5, 2.5], True),
        (GRID.astype(">f8"), 1),
        (np.empty((0, 3)), np.float32([1, 2, 3])),
    ],
)
def test_arguments_are_broadcast_and_cast(a, b, device):
    results, expected = function("blend")(a, b, device=device), np.multiply(a, 3.0) + b
    assert (results.dtype, results.shape) == (np.float64, expected.shape)
    assert results.tolist() == expected.tolist()


def test_scalars_give_a_scalar():
    assert type(result := function("divide")(-7, 2)) is np.int32 and result == -3
    assert function("blend")(0, 0.1) == float(np.float32(0.1))


def test_every_primitive_type_can_be_passed():
    z, b, c = np.array([False, False, True]), np.int8([-1, 1, 1]), np.uint16([65535] * 3)
    assert function("mix")(z, b, c, -5, 65530).tolist() == [False, True, False]


def test_out_is_filled_whatever_its_layout_and_whatever_it_overlaps():
    blend, x = function("blend"), np.arange(6.0)
    assert blend(x, 1, out=x) is x and x.tolist() == [1, 4, 7, 10, 13, 16]
    blend(x[:-1], 0, out=x[1:])
    assert x.tolist() == [1, 3, 12, 21, 30, 39]
    wide = np.zeros((2, 4), np.float32)
    blend([1, 2], 0, out=wide[:, ::2])
    assert wide.tolist() == [[3, 0, 6, 0]] * 2


@pytest.mark.parametrize(
    ("args", "keywords", "error", "message"),
    [
        ((1,), {}, TypeError, "divide takes 2 arguments, not 1"),
        ((np.int64([1]), 1), {}, TypeError, "is a Java int, to which int64 cannot be cast safely"),
        ((1, 0.5), {}, TypeError, "is a Java int, and cannot take a float"),
        ((1 << 31, 1), {}, ValueError, "does not fit a Java int"),
        ((np.int32([1, 2]), np.int32([1, 2, 3])), {}, ValueError, "broadcast"),
        ((np.ma.array([1], dtype=np.int32), 1), {}, TypeError, "masked"),
        ((1, 1), {"out": [0]}, TypeError, "out must be a plain array"),
        ((1, 1), {"out": np.zeros(1, bool)}, TypeError, "out is of bool"),
        ((np.int32([1, 2]), 1), {"out": np.zeros(1, np.int32)}, ValueError, "out has the shape"),
    ],
)
def test_wrong_arguments_are_refused(args, keywords, error, message):
    with pytest.raises(error, match=message):
        function("divide")(*args, **keywords)


@pytest.mark.parametrize("name", ["length", "nothing", "constant", "own"])
def test_only_static_methods_of_primitives_will_do(name):
    with pytest.raises(graal_py.CompileError, match=f"cannot vectorize Formulas.{name}"):
        function(name)


def test_an_exception_names_its_element(device):
    with pytest.raises(graal_py.JavaException, match=r"for the element \[1, 2\]") as raised:
        function("divide")(1, np.int32([[1, 2, 3], [4, 5, 0]]), device=device)
    assert (raised.value.message, raised.value.work_item) == ("/ by zero", 5)
    assert [(frame.method, frame.line) for frame in raised.value.stack_trace] == [("divide", 3)]


def test_reduce_keeps_the_order():
    join = function("join")
    for count in range(1, 16):
        digits = np.arange(count) % 9 + 1
        assert join.reduce(digits) == int("".join(map(str, digits)))
    table = np.int32([[1, 2, 3], [4, 5, 6]])
    assert join.reduce(table).tolist() == [14, 25, 36]
    assert join.reduce(table, axis=-1).tolist() == [123, 456]
    assert join.reduce(table, axis=None, device="sim") == 123456
    with pytest.raises(ValueError, match="no identity"):
        join.reduce(np.int64([]))
    with pytest.raises(TypeError, match="two values of its result's type"):
        function("blend").reduce(GRID)


def test_a_pickle_needs_no_class_file(tmp_path):
    (file := tmp_path / "Formulas.class").write_bytes(
        (java_classes(SOURCE) / "Formulas.class").read_bytes()
    )
    saved = pickle.dumps(graal_py.vectorize(file, "divide"))
    file.unlink()
    assert pickle.loads(saved)(np.int32([9, 6]), 3).tolist() == [3, 2]


def test_a_jar_s_function_on_two_dask_workers_gives_the_jvm_s_bits():
    jar, x = require("/usr/share/java/commons-math3.jar"), np.linspace(-5, 5, 60)
    path = f"{java_classes(PRINT_ERF, None, '-cp', jar)}:{jar}"
    expected = run(find_jdk().tool("java"), "-cp", path, "PrintErf", *x).stdout.split()
    erf = graal_py.vectorize("org.apache.commons.math3.special.Erf", "erf(D)D", classpath=jar)
    import dask.array  # It takes long to import.

    blocks = dask.array.from_array(x, chunks=30).map_blocks(erf, meta=x[:0])
    results = blocks.compute(scheduler="processes", num_workers=2, chunksize=1)
    assert results.tolist() == list(map(float, expected))


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["cupy", "torch"])
def test_arrays_on_a_gpu_stay_there(name):
    library = pytest.importorskip(name)
    place = library.asarray if name == "cupy" else lambda x: library.as_tensor(x, device="cuda")
    grid, blend = place(GRID), function("blend")
    results = blend(grid[:, ::2], place(np.int16([1, 2, 3, 4])))
    assert type(results) is type(grid)
    assert results.tolist() == (GRID[:, ::2] * 3 + [1, 2, 3, 4]).tolist()
    assert blend(grid, 0.5, out=grid) is grid and grid.tolist() == (GRID * 3 + 0.5).tolist()
    assert int(function("join").reduce(place(np.arange(1, 8)))) == 1234567
