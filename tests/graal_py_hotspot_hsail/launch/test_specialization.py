"""Code that is made for a launch gives what the general code gives, exceptions included."""

import re

import numpy as np
import pytest

from graal_py import JavaException
from graal_py.tiles import TileLimits
from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE, Specializer
from graal_py_hsail.devices.grid import line
from tests.support.graphs import verifying
from tests.support.java import compile_java

SOURCE = """
class Hot {
    static void product(float[] a, float[] b, float[] c, int n, int gid) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[gid / n * n + k] * b[k * n + gid % n];
        c[gid] = sum;
    }

    static void blur(int[] source, int[] target, int width, int height, int gid) {
        int x = gid % width, y = gid / width, sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            int row = y + dy < 0 ? 0 : Math.min(y + dy, height - 1);
            for (int dx = -1; dx <= 1; dx++) {
                sum = sum * 3 + source[row * width + (x + dx + width) % width];
            }
        }
        target[gid] = sum;
    }

    static void pull(float[] points, float[] out, int count, int gid) {
        float sum = 0;
        for (int other = 0; other < count * 2; other += 2) {
            sum += (points[other] - points[2 * gid]) * points[other + 1];
        }
        out[gid] = sum;
    }

    static void median(byte[] source, int[] target, int size, int gid) {
        byte[] window = new byte[size];
        for (int i = 0; i < size; i++) {
            int j = i;
            for (; j > 0 && window[j - 1] > source[gid + i]; j--) window[j] = window[j - 1];
            window[j] = source[gid + i];
        }
        target[gid] = window[size / 2];
    }

    static void twice(int[] a, int[] b, int[] out, int gid) {
        int before = a[gid];
        b[gid] = 7;
        out[gid] = before * 100 + a[gid];
    }

    static void checked(int[] values, int gid) {
        if (values[gid] > 90) throw new IllegalStateException("too large");
        values[gid] = 100 / values[gid];
    }

    static void step(long[] values, int time, int gid) {
        values[gid] += time;
    }
}
"""
MANY = 1 << 16


@pytest.fixture
def versions(monkeypatch):
    """The HSAIL of each compilation for a launch."""
    found, compile = [], ExecutionEngine.compile

    def record(vm, *arguments, facts=None, **options):
        with verifying():
            code = compile(vm, *arguments, facts=facts, **options)
        if facts:
            found.append(code.hsail.partition("prog kernel")[2])
        return code

    monkeypatch.setattr(ExecutionEngine, "compile", record)
    return found


@pytest.fixture
def outcome(monkeypatch, device):
    """Launches general code on the simulator and specialised code on the device. They agree."""

    def launch(method, policy, where, n, arguments, options):
        monkeypatch.setenv(POLICY_VARIABLE, policy)
        copies = {id(a): a.copy() for a in arguments if isinstance(a, np.ndarray)}
        thrown = None
        try:
            own = [copies.get(id(argument), argument) for argument in arguments]
            compile_java(SOURCE, method, **options).launch(n, *own, device=where)
        except JavaException as error:
            thrown = error.class_name, error.message, error.work_item, error.stack_trace[0].line
        return [array.tolist() for array in copies.values()], thrown

    def compare(method, n, *arguments, **options):
        expected = launch(method, "never", "sim", n, arguments, {})
        assert launch(method, "always", device, n, arguments, options) == expected
        return expected

    return compare


def numbers(length, dtype):
    return np.random.default_rng(length).integers(-100, 100, length).astype(dtype)


def reads(hsail):
    return sum(int(lanes or 1) for lanes in re.findall(r"ld_(?:v(\d)_)?global", hsail))


def test_a_matrix_product_loses_its_checks_and_shares_its_reads(outcome, versions):
    a, b = numbers(1600, "f4"), numbers(1601, "f4")[1:]
    (*_, c), _ = outcome("product", 1600, a, b, np.zeros(1600, "f4"), 40)
    assert c == (a.reshape(40, 40) @ b.reshape(40, 40)).ravel().tolist()
    (hsail,) = versions
    assert "call" not in hsail
    assert "maxflatgridsize 400;" in hsail
    assert hsail.count("ld_v2_group") == 4  # Each serves two of a round's eight products.
    assert "ld_v2_global_align(8)_const_f32" in hsail


@pytest.mark.parametrize("short", range(3))
def test_a_product_with_a_short_array_throws_at_the_same_place(outcome, versions, short):
    arrays = [numbers(1600 - 3 * (i == short), "f4") for i in range(3)]
    _, (name, message, *_) = outcome("product", 1600, *arrays, 40)
    assert name.endswith("ArrayIndexOutOfBoundsException")
    assert message == "Index 1597 out of bounds for length 1597"
    assert versions[0].count("call &") == 1


def test_null_and_a_zero_divisor_still_throw(outcome):
    a = numbers(16, "f4")
    assert outcome("product", 16, a, None, a.copy(), 4)[1][0].endswith("NullPointerException")
    assert outcome("blur", 16, numbers(16, "i4"), numbers(16, "i4"), 0, 4)[1][1] == "/ by zero"


@pytest.mark.parametrize(("width", "height", "n"), [(70, 6, 420), (67, 5, 335), (64, 4, 250)])
def test_a_stencil_is_right_at_its_edges(outcome, versions, width, height, n):
    size = width * height
    assert not outcome("blur", n, numbers(size, "i4"), np.zeros(size, "i4"), width, height)[1]
    assert "cbr" not in versions[0]


@pytest.mark.parametrize(
    ("disabled", "count"), [([], 20), (["read-elimination"], 36), (["tiling"], 9)]
)
def test_the_members_of_a_tile_share_their_neighbours(outcome, versions, disabled, count):
    outcome("blur", 64, numbers(64, "i4"), np.zeros(64, "i4"), 8, 8, disable=disabled)
    assert reads(versions[0]) == count


def test_without_unrolling_the_loops_stay(outcome, versions):
    outcome("blur", 64, numbers(64, "i4"), np.zeros(64, "i4"), 8, 8, disable=["unrolling"])
    assert "cbr" in versions[0]


@pytest.mark.parametrize(("disabled", "in_loop"), [([], 2), (["peeling"], 3)])
def test_an_invariant_read_leaves_the_loop(outcome, versions, disabled, in_loop):
    disabled = [*disabled, "partial-unrolling"]
    outcome("pull", 99, numbers(198, "f4"), np.zeros(99, "f4"), 99, disable=disabled)
    assert "call" not in versions[0]
    assert reads(re.search(r"(?s)(@B\d+):(.*)br \1;", versions[0])[2]) == in_loop


@pytest.mark.parametrize(("length", "count", "n"), [(197, 99, 50), (100, 50, 70), (0, 0, 5)])
def test_a_peeled_check_throws_only_if_the_loop_gets_to_it(outcome, length, count, n):
    _, thrown = outcome("pull", n, numbers(length, "f4"), np.zeros(n, "f4"), count)
    assert bool(thrown) == bool(count)


@pytest.mark.parametrize("size", [5, 11])
def test_a_local_array_of_a_known_size_is_private(outcome, versions, size):
    source = numbers(100 + size, "i1")
    (_, medians), _ = outcome("median", 100, source, np.zeros(100, "i4"), size)
    assert medians == [np.median(source[i : i + size]) for i in range(100)]
    assert f"private_s8 %array1[{size}];" in versions[0]
    assert "atomic" not in versions[0]


def test_it_can_stay_in_the_heap(outcome, versions):
    outcome("median", 9, numbers(20, "i1"), np.zeros(9, "i4"), 5, disable=["private-arrays"])
    assert "private" not in versions[0]


@pytest.mark.parametrize(("value", "message"), [(99, "too large"), (0, "/ by zero")])
def test_only_a_work_item_that_fails_clears_its_record(outcome, versions, value, message):
    _, thrown = outcome("checked", 4, np.array([5, 5, value, 99 - value], "i4"))
    assert thrown[1:3] == (message, 2)
    before_the_check = versions[0].partition("90")[0]
    assert "ld_global" in before_the_check
    assert not re.search(r"st_global\S*_s64", before_the_check)


def test_one_array_passed_twice_gets_other_code(monkeypatch, versions, device):
    monkeypatch.setenv(POLICY_VARIABLE, "always")
    kernel, out = compile_java(SOURCE, "twice"), np.zeros(1, "i4")
    a = np.ones(1, "i4")
    kernel.launch(1, a, np.ones(1, "i4"), out, device=device)
    assert out[0] == 101
    kernel.launch(1, a, a, out, device=device)
    assert out[0] == 107
    assert list(map(reads, versions)) == [1, 2]


def test_a_time_step_is_built_in_only_once(versions):
    kernel, values = compile_java(SOURCE, "step"), np.zeros(MANY, "i8")
    for time in range(20):
        kernel.launch(MANY, values, time, device="cpu")
    assert set(values.tolist()) == {190}
    assert len(versions) == 2


def test_sizes_that_keep_changing_are_left_out(versions):
    kernel = compile_java(SOURCE, "step")
    for size in range(MANY, MANY + 20):
        kernel.launch(size, values := np.zeros(size, "i8"), 3, device="cpu")
        assert set(values.tolist()) == {3}
    assert ["maxflatgridsize" in hsail for hsail in versions] == [True, True, True, False]


@pytest.mark.parametrize(
    ("n", "where", "disabled"),
    [(99, "cpu", []), (MANY, "sim", []), (MANY, "cpu", ["specialization"])],
)
def test_when_the_general_code_runs(versions, n, where, disabled):
    compile_java(SOURCE, "step", disable=disabled).launch(n, np.zeros(n, "i8"), 1, device=where)
    assert not versions


@pytest.mark.parametrize(
    ("milliseconds", "compiles"),
    [([15, 15, 15], True), ([30, 0.1, 30], False), ([0.5] * 200, False)],
)
def test_a_small_launch_is_specialised_after_a_run_of_long_ones(milliseconds, compiles):
    specializer = Specializer(Signature(), 0, True, TileLimits(), lambda facts, report: facts)
    for time in milliseconds:
        assert specializer.version(line(100), {}, None) is None
        specializer.observe(100, time / 1000)
    assert bool(specializer.version(line(100), {}, None)) == compiles


def test_an_unknown_policy_is_refused(monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, "often")
    with pytest.raises(ValueError, match="must be one of auto, always, never"):
        compile_java(SOURCE, "step").launch(1, np.zeros(1, "i8"), 1)
