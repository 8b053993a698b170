"""Every form that an argument may take, and those that are refused before anything runs."""

import math
from functools import cache

import numpy as np
import pytest

from graal_py import JavaException
from graal_py_hotspot_hsail.launch.dispatcher import Dispatcher
from tests.support.java import compile_java

SOURCE = """class Args {
    enum Color { RED, GREEN }

    static void scalars(boolean z, byte b, char c, short s, int i, long j, float f, double d,
            long[] out, int gid) {
        out[0] = z ? 1 : 0; out[1] = b; out[2] = c; out[3] = s; out[4] = i; out[5] = j;
        out[6] = Float.floatToRawIntBits(f); out[7] = Double.doubleToRawLongBits(d);
    }

    static void arrays(boolean[] z, byte[] b, char[] c, short[] s, int[] i, long[] j, float[] f,
            double[] d, int gid) {
        z[gid] ^= true; b[gid]--; c[gid]--; s[gid]--; i[gid]--; j[gid]--; f[gid]--; d[gid]--;
    }

    static void add(int[] a, int[] b, int[] out, int gid) {
        out[gid] = a[gid] + b[gid];
    }

    static int[] kept;

    /** The same, in the heap. */
    static void addKept(int[] a, int[] b, int[] out, int gid) {
        if (gid < 0) kept = a;
        if (a.length == 12345) kept = b;
        add(a, b, out, gid);
    }

    static void same(int[] a, int[] b, long[] out, int gid) {
        out[0] = a == b ? 1 : 0;
        out[1] = a == null ? -1 : a.length;
    }

    static void sameObject(Object a, Object b, long[] out, int gid) {
        out[0] = a == b ? 1 : 0;
    }

    static void rows(int[][] m, long[] sums, int gid) {
        int[] row = m[gid];
        sums[gid] = row == null ? -1 : 0;
        for (int i = 0; row != null && i < row.length; i++) sums[gid] += row[i]++;
    }

    static void rowAndMatrix(int[] row, int[][] m, int gid) {
        row[0] += 1;
        m[1][0] *= 10;
    }

    static void swap(int[][] m, int length, int gid) {
        int[] first = m[0];
        m[0] = m[1];
        m[1] = length < 0 ? first : new int[length];
    }

    static void cube(double[][][] c, int gid) {
        c[gid][1][2] += c[gid][0].length;
    }

    static void text(String s, char[] out, int gid) {
        out[gid] = s.charAt(gid);
    }

    static void words(String[] words, int gid) {
        words[gid] = words[gid] == null ? "none" : gid == 0 ? null : words[gid];
    }

    static void kinds(Object[] values, long[] out, int gid) {
        Object o = values[gid];
        out[gid] = o instanceof Integer i ? i : o instanceof Long j ? -j
                : o instanceof Double d ? (long) (10 * d) : o instanceof Boolean ? 100
                : o instanceof String s ? s.length() : o instanceof float[] f ? f.length
                : o instanceof Object[] inner ? 1000 + inner.length : -1;
    }

    static void color(Color color, long[] out, int gid) {
        out[0] = color == Color.GREEN ? 7 : 8;
    }

    static int notAKernel(int x) {
        return x;
    }
}
"""

SCALARS = {"z": True, "b": -128, "c": 65535, "s": -2, "i": -3, "j": -(2**63), "f": 0.1, "d": -0.0}
DTYPES = ("?", "i1", "u2", "i2", "i4", "i8", "f4", "f8")


@cache
def kernel(method):
    return compile_java(SOURCE, method)


@pytest.fixture(params=["add", "addKept"])
def add(request):
    """With its arrays as they lie, and in the heap."""
    assert ("%a.length" in kernel(request.param).hsail) == (request.param == "add")
    return kernel(request.param)


def ints(n):
    return np.arange(n, dtype=np.int32)


def read_only(array):
    array.flags.writeable = False
    return array


def scalars(device="sim", **changes):
    out = np.zeros(8, np.int64)
    kernel("scalars").launch(1, *(SCALARS | changes).values(), out, device=device)
    return dict(zip(SCALARS, out.tolist(), strict=True))


def test_scalars(device):
    assert scalars(device) == SCALARS | {"f": 0x3DCCCCCD, "d": -(2**63)}


@pytest.mark.parametrize(
    ("name", "value", "bits"),
    [
        ("z", np.False_, 0),
        ("b", np.int64(5), 5),
        ("c", "é", 0xE9),
        ("i", np.array(7), 7),
        ("j", np.uint64(2**63 - 1), 2**63 - 1),
        ("f", 2**24 + 1, 0x4B800000),
        ("f", 2**60 + 2**36 + 1, 0x5D800001),  # Rounding twice would give ...00.
        ("f", 1e300, 0x7F800000),
        ("f", np.uint32(0x7FC00123).view(np.float32), 0x7FC00123),
        ("d", np.float32(0.5), 0x3FE0 << 48),
        ("d", math.inf, 0x7FF0 << 48),
    ],
)
def test_other_forms_of_scalars(name, value, bits):
    assert scalars(**{name: value})[name] == bits


@pytest.mark.parametrize(
    ("name", "value"), [("z", 2), ("b", 128), ("c", -1), ("s", 2**15), ("i", 2**31), ("j", 2**63)]
)
def test_an_integer_must_fit(name, value):
    with pytest.raises(ValueError, match=f"argument {name} does not fit"):
        scalars(**{name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("i", value) for value in (1.0, np.float32(1), True, "1", None, [1], ints(1))],
        *[("f", value) for value in (True, 1j, "1", None)],
        ("c", "ab"),
        ("j", np.timedelta64(1)),
    ],
)
def test_a_scalar_of_the_wrong_type_is_refused(name, value):
    with pytest.raises(TypeError, match=f"argument {name} is a Java"):
        scalars(**{name: value})


def test_the_eight_array_types(device):
    arrays = [np.zeros(3, dtype) for dtype in DTYPES]
    kernel("arrays").launch(2, *arrays, device=device)
    expected = [True, -1, 65535, -1, -1, -1, -1, -1]
    assert [array.tolist() for array in arrays] == [[value, value, 0] for value in expected]


@pytest.mark.parametrize(
    "wrong",
    [
        np.zeros(4),
        np.zeros(4, np.uint32),
        np.zeros(4, ">i4"),
        np.zeros((2, 2), np.int32).T,
        np.ma.zeros(4, np.int32),
        np.array(1, np.int32),
        [0, 0, 0, 0],
        b"1234",
        "text",
        4,
    ],
    ids=repr,
)
@pytest.mark.parametrize("device", ["sim", "cpu"])
def test_an_array_is_never_converted(add, wrong, device):
    out = np.zeros(4, np.int32)
    with pytest.raises(TypeError, match="argument b "):
        add.launch(4, ints(4), wrong, out, device=device)
    assert not out.any()


@pytest.mark.parametrize(
    ("n", "options", "error"),
    [
        (-1, {}, ValueError),
        (2**31, {}, ValueError),
        (1.0, {}, TypeError),
        ([1], {}, TypeError),
        (1, {"device": "tpu"}, ValueError),
        (1, {"heap_size": 0}, ValueError),
        (1, {"heap_size": 2**40}, ValueError),
        (1, {"heap_size": "1g"}, TypeError),
    ],
)
def test_wrong_launches(n, options, error):
    with pytest.raises(error):
        kernel("add").launch(n, ints(1), ints(1), ints(1), **options)


def test_the_count_of_arguments_leaves_out_the_work_item():
    with pytest.raises(TypeError, match=r"takes 3 arguments after n \(a, b, out\), not 4"):
        kernel("add").launch(1, ints(1), ints(1), ints(1), 0)
    with pytest.raises(TypeError, match="is not a kernel"):
        kernel("notAKernel").launch(1)


def test_no_work_items(add, device):
    add.launch(0, None, ints(0), None, device=device)  # Any work-item would throw.
    add.launch(0, ints(2) + 1, ints(2), out := np.full(2, 9, np.int32), device=device)
    assert out.tolist() == [9, 9]


def test_strided_reversed_and_unaligned_arrays(add, device):
    matrix = np.zeros((4, 2), np.int32)
    unaligned = np.frombuffer(bytearray(17), np.int32, 4, 1)
    unaligned[:], matrix[:, 0] = 100, ints(4)
    add.launch(4, matrix[::-1, 0], unaligned, matrix[:, 1], device=device)
    assert matrix.tolist() == [[0, 103], [1, 102], [2, 101], [3, 100]]


def test_read_only_inputs_may_overlap_or_be_broadcast(add, device):
    source, out = read_only(ints(5)), ints(4)
    add.launch(4, source[1:], source[:4], out, device=device)
    assert out.tolist() == [1, 3, 5, 7]
    add.launch(4, source, np.broadcast_to(np.int32(5), 4), out, device=device)
    assert out.tolist() == [5, 6, 7, 8]


def test_a_read_only_output_is_refused_and_unchanged(add, device):
    out = read_only(ints(4))
    with pytest.raises(ValueError, match="argument out is read-only"):
        add.launch(4, ints(4), ints(4), out, device=device)
    assert out.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("view", [np.s_[1:5], np.s_[:6], np.s_[3::-1], np.s_[::2]])
def test_an_output_may_not_overlap_another_array(add, view, device):
    memory = ints(8)
    with pytest.raises(ValueError, match="argument a and argument out overlap"):
        add.launch(4, memory[:4], ints(4), memory[view], device=device)
    assert memory.tolist() == list(range(8))


def test_an_array_passed_twice_is_one_array(add, device):
    array = ints(4)
    add.launch(4, array, array[:], array, device=device)
    assert array.tolist() == [0, 2, 4, 6]


@pytest.mark.parametrize("kept", ["", "kept = a;"], ids=["flat", "in the heap"])
def test_an_empty_array_of_any_form_keeps_its_identity(kept):
    same = compile_java(f"""class Same {{
        static Object kept;
        static void run(byte[] a, byte[] b, boolean[] out, int i) {{ out[i] = a == b; {kept} }}
    }}""")
    for empty in np.zeros(0, np.uint8), np.zeros((0, 3), np.int8), bytearray():
        for other in empty, empty.copy():
            same.launch(1, empty, other, out := np.zeros(1, bool))
            assert out[0] == (other is empty)


def test_identity_of_arrays(device):
    def same(a, b):
        kernel("same").launch(1, a, b, out := np.zeros(2, np.int64), device=device)
        return out.tolist()

    array, empty = ints(4), ints(0)
    assert same(array, array) == [1, 4]
    assert same(array, array.copy()) == same(array, array[:2]) == [0, 4]
    assert same(empty, empty) == [1, 0]
    assert same(empty, ints(0)) == same(empty, None) == same(array[:0], array) == [0, 0]
    assert same(None, None) == [1, -1]


@pytest.mark.parametrize("make", [lambda: ints(2), list, lambda: "a" * len(SOURCE), math.e.__neg__])
def test_one_python_object_is_one_java_object(make):
    out, value = np.zeros(1, np.int64), make()
    kernel("sameObject").launch(1, value, value, out)
    assert out[0] == 1
    kernel("sameObject").launch(1, value, make(), out)
    assert out[0] == 0


def test_null_is_an_exception_only_when_used(add, device):
    with pytest.raises(JavaException, match="NullPointerException"):
        add.launch(1, None, ints(1), ints(1), device=device)


@pytest.mark.parametrize("form", [np.array, np.asfortranarray, lambda m: m.repeat(2, 1)[:, ::2]])
def test_a_matrix(form, device):
    matrix, sums = form(ints(60).reshape(20, 3)), np.zeros(20, np.int64)
    kernel("rows").launch(20, matrix, sums, device=device)
    assert sums.tolist() == list(range(3, 180, 9))
    assert matrix.ravel().tolist() == list(range(1, 61))


@pytest.mark.parametrize("oops", ["based", "zero-based", "off"])
def test_a_matrix_with_long_rows(oops):
    matrix, sums = ints(3 * 201).reshape(3, 201), np.zeros(3, np.int64)
    expected = matrix.sum(axis=1)
    compile_java(SOURCE, "rows", compressed_oops=oops).launch(3, matrix, sums)
    assert (sums == expected).all() and (matrix.ravel() == ints(603) + 1).all()
    with pytest.raises(ValueError, match="argument m is read-only"):
        kernel("rows").launch(3, read_only(matrix), sums)


def test_ragged_null_and_empty_rows(device):
    rows, sums = [ints(3), None, ints(0), ints(200)], np.zeros(4, np.int64)
    before = list(rows)
    kernel("rows").launch(4, rows, sums, device=device)
    assert sums.tolist() == [3, -1, 0, 19900]
    assert all(new is old for new, old in zip(rows, before, strict=True))
    assert rows[0].tolist() == [1, 2, 3]


def test_wrong_rows_are_refused_by_their_index():
    sums = np.zeros(2, np.int64)
    for wrong in ([1, 2], np.zeros(2)):
        with pytest.raises(TypeError, match=r"argument m\[1\] is a Java int\[\]"):
            kernel("rows").launch(2, [ints(1), wrong], sums)
    with pytest.raises(TypeError, match="needs a 2-D array of int32, not a 1-D"):
        kernel("rows").launch(2, ints(2), sums)


def test_a_row_is_the_same_array_inside_and_outside_its_matrix(device):
    matrix = ints(4).reshape(2, 2)
    kernel("rowAndMatrix").launch(1, matrix[1], matrix, device=device)
    assert matrix[1, 0] == 30


def test_an_overlap_among_many_interleaved_rows_is_found():
    matrix = np.zeros((50, 50), np.int32).T
    with pytest.raises(ValueError, match=r"argument m\[3\] and argument row overlap"):
        kernel("rowAndMatrix").launch(1, matrix[3, 40:], matrix)


def test_replaced_rows(device):
    first, second = rows = [ints(1), ints(2)]
    kernel("swap").launch(1, rows, -1, device=device)
    assert rows[0] is second and rows[1] is first
    kernel("swap").launch(1, rows, 5, device=device)
    assert rows[0] is first and rows[1].tolist() == [0] * 5
    matrix = ints(4).reshape(2, 2)
    kernel("swap").launch(1, matrix, -1, device=device)
    assert matrix.tolist() == [[2, 3], [0, 1]]


def test_replacements_that_python_cannot_take():
    with pytest.raises(ValueError, match="a row of argument m was replaced"):
        kernel("swap").launch(1, ints(4).reshape(2, 2), 3)
    for container in ((ints(1), ints(1)), read_only(ints(4).reshape(2, 2))):
        with pytest.raises(ValueError, match="an element of argument m was replaced"):
            kernel("swap").launch(1, container, -1)


def test_three_dimensions(device):
    cube = np.zeros((2, 2, 3))
    kernel("cube").launch(2, cube, device=device)
    assert cube[:, 1, 2].tolist() == [3, 3] and cube.sum() == 6


@pytest.mark.parametrize("text", ["caf\xe9\0", "\u20ac\U0001f600\ud800"])
def test_a_string_has_java_s_chars(text, device):
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), np.uint16)
    kernel("text").launch(len(units), text, out := np.zeros_like(units), device=device)
    assert out.tolist() == units.tolist()


def test_a_list_of_strings_is_updated(device):
    words = ["a", None, "c"]
    kernel("words").launch(3, words, device=device)
    assert words == [None, "none", "c"]
    with pytest.raises(TypeError, match=r"words\[0\] is a Java java.lang.String"):
        kernel("words").launch(1, [5])


def test_what_an_object_parameter_makes_of_python_s_values(device):
    values = [5, 2**40, 1.5, True, "four", np.zeros(3, np.float32), [1, 2], np.int64(6), None]
    kernel("kinds").launch(9, values, out := np.zeros(9, np.int64), device=device)
    assert out.tolist() == [5, -(2**40), 15, 100, 4, 3, 1002, -6, -1]
    with pytest.raises(TypeError, match="cannot take a dict"):
        kernel("kinds").launch(1, [{}], out)


def test_an_enum_constant_goes_by_its_name():
    kernel("color").launch(1, "GREEN", out := np.zeros(1, np.int64))
    assert out[0] == 7
    with pytest.raises(ValueError, match="no constant 'BLUE'"):
        kernel("color").launch(1, "BLUE", out)


def test_the_report(device):
    fresh, arrays = compile_java(SOURCE, "add"), [ints(1000) for _ in range(3)]
    first, second = (fresh.launch(1000, *arrays, device=device) for _ in range(2))
    assert first.compile_seconds > 0 == second.compile_seconds
    assert second.kernel_seconds > 0 and second.copy_seconds > 0
    assert second.bytes_copied == (4 * 4000 if device == "cuda" else 0)  # Only `out` comes back.


def test_arrays_in_the_heap_come_back_only_if_they_changed():
    report = kernel("addKept").launch(1000, ints(1000), ints(1000), ints(1000), device="cpu")
    assert report.bytes_copied == 4 * 4000


def test_a_repeated_launch_still_checks_everything(monkeypatch):
    add, out = compile_java(SOURCE, "add"), ints(4)

    for _ in range(2):
        add.launch(4, ints(4), ints(4), ints(4), device="cpu")
    with monkeypatch.context() as patch:
        patch.delattr(Dispatcher, "run")  # These take the short way.
        with pytest.raises(JavaException, match="Index 3 out of bounds for length 3"):
            add.launch(4, ints(3), ints(4), ints(4), device="cpu")
        report = add.launch(4, ints(9), ints(4) * 10, out, device="cpu")
    assert out.tolist() == [0, 11, 22, 33] and report.kernel_seconds > 0 < report.copy_seconds
    for n, a, expected in [(2, ints(4) + 1, [1, 3, 0, 0]), (4, ints(8)[::2], [0, 3, 6, 9])]:
        add.launch(n, a, ints(4), out := np.zeros(4, np.int32), device="cpu")
        assert out.tolist() == expected
    for error, arguments in [
        (TypeError, (4.0, ints(4), ints(4), out)),
        (TypeError, (4, ints(4), out)),
        (TypeError, (4, np.zeros(4), ints(4), out)),
        (ValueError, (4, ints(4), out[1:], out)),
        (ValueError, (4, ints(4), ints(4), read_only(ints(4)))),
    ]:
        with pytest.raises(error):
            add.launch(*arguments, device="cpu")


def test_contiguous_arrays_of_any_shape_and_types_that_java_lacks_stand_for_its_own(device):
    source = """class Bits {
        static Object kept;
        static void flat(byte[] b, byte[] r, short[] s, int i) { b[i]--; r[i]++; s[i] ^= 32768; }
        static void heap(byte[] b, byte[] raw, short[] s, int i) { flat(b, raw, s, i); kept = b; }
    }"""
    for method in ("flat", "heap"):
        image, raw, halves = np.zeros((2, 1, 2), np.uint8), bytearray(b"HAL "), np.eye(2, dtype="e")
        bits = compile_java(source, method)
        bits.launch(4, image, raw, halves, device=device)
        assert (image.ravel().tolist(), raw) == ([255] * 4, b"IBM!")
        assert halves.tolist() == [[-1, 0], [0, -1]]
        with pytest.raises(TypeError, match="1-D array of int8 or a contiguous one, not a 2-D"):
            bits.launch(4, np.zeros((2, 3), np.int8).T, raw, halves, device=device)
