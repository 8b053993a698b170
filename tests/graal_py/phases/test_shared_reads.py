"""Loops whose reads are staged, overlapped or widened give the JVM's results and exceptions."""

from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from graal_py import JavaException
from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine
from graal_py_hotspot_hsail.launch import specializer
from tests.support.graphs import verifying
from tests.support.java import compile_java, java_classes

SOURCE = """
class Loops {
    static void product(float[] a, float[] b, float[] c, int n, int depth, int gid) {
        float sum = 0;
        for (int k = 0; k < depth; k++) sum += a[gid / n * depth + k] * b[k * n + gid % n];
        c[gid] = sum;
    }

    /** It reads two kinds, one through the other, counts down, and lies in another loop. */
    static void mixed(byte[] a, double[] b, double[] c, int n, int depth, int gid) {
        int row = gid / n, column = gid % n;
        double sum = 0;
        for (int pass = 0; pass < 40; pass++) {
            for (int k = depth - 1; k >= 0; k--) {
                sum = sum / 2 + b[a[row * depth + k] & 63] * b[k * n + column] + pass;
            }
        }
        c[gid] = sum;
    }

    static void inPlace(float[] a, float[] b, int n, int depth, int gid) {
        for (int k = 0; k < depth; k++) a[gid] += a[n * n + gid / n * depth + k] * b[gid % n];
    }

    static void sparse(int[] starts, int[] columns, float[] values, float[] x, float[] y, int gid) {
        float sum = 0;
        for (int i = starts[gid]; i < starts[gid + 1]; i++) sum += values[i] * x[columns[i]];
        y[gid] = sum;
    }

    static void quotients(int[] starts, int[] divisors, int[] table, int[] out, int gid) {
        int hash = 1, last = starts[gid];
        for (int i = starts[gid + 1] - 1; i >= last; i -= 2) {
            hash = 31 * hash + table[99 / divisors[i]];
        }
        out[gid] = hash;
    }

    static void checksum(byte[] data, int[] out, int length, int gid) {
        int hash = 0;
        for (int i = 0; i < length; i++) hash = 31 * hash + data[gid * length + i];
        out[gid] = hash;
    }

    static void escape(int[] out, int width, int gid) {
        int steps = 0;
        for (int n = gid / width * 7 + gid % width + 1; n > 1; steps++) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        out[gid] = steps;
    }

    static void schedule(int[] words, int[] out, int gid) {
        int[] w = new int[40];
        for (int t = 0; t < 4; t++) w[t] = words[4 * gid + t];
        for (int t = 4; t < 40; t++) w[t] = Integer.rotateLeft(w[t - 3] ^ w[t - 4], 5) + w[t - 1];
        out[gid] = w[39];
    }
}
"""
ON_GPU = pytest.param("cuda", marks=pytest.mark.gpu)
IN_SWEEP = pytest.param("cpu", marks=pytest.mark.sweep)


def outcome(launch, arguments):
    copies, thrown = deepcopy(arguments), None
    try:
        launch(*copies)
    except JavaException as error:
        thrown = error.message, error.work_item
    return thrown, [array.tobytes() for array in copies if isinstance(array, np.ndarray)]


@pytest.fixture(params=["sim", IN_SWEEP, ON_GPU])
def verified(request, graal_verify, monkeypatch):
    """Checks specialised code against the JVM. It gives the HSAIL, and what both threw."""
    texts, compile, trial = [], ExecutionEngine.compile, specializer._TRIAL_TILES

    def record(*arguments, **options):
        with verifying():
            code = compile(*arguments, **options)
        texts.append(code.hsail.partition("prog kernel")[2])
        return code

    def run(method, n, *arguments, group=None, **limits):
        target = java_classes(SOURCE) / "Loops.class"
        expected = outcome(partial(graal_verify, target, n, method=method), arguments)
        monkeypatch.setenv(specializer.POLICY_VARIABLE, "always")
        monkeypatch.setattr(specializer, "_TRIAL_TILES", replace(trial, **limits))
        launch = partial(compile_java(SOURCE, method).launch, n, device=request.param, group=group)
        assert outcome(launch, arguments) == expected
        return texts[-1], expected[0]

    monkeypatch.setattr(ExecutionEngine, "compile", record)
    return run


def numbers(length, dtype, low=-100):
    return np.random.default_rng(length).uniform(low, 100, length).astype(dtype)


@pytest.mark.parametrize(
    ("depth", "rows", "group"), [(40, 2, None), (43, 4, 32)], ids=["whole rounds", "and a rest"]
)
def test_a_patch_shares_the_reads_of_a_product(verified, depth, rows, group):
    a, b, c = numbers(8 * depth, "f4"), numbers(16 * depth, "f4"), np.zeros(128, "f4")
    hsail, thrown = verified("product", 128, a, b, c, 16, depth, group=group, patch_rows=rows)
    assert not thrown
    assert f"requiredworkgroupsize {2 * rows}, 1, 1;" in hsail
    assert hsail.count("ld_v2_group") == 2 * rows


def test_staged_reads_may_differ_in_kind_and_depend_on_each_other(verified):
    a, b, c = numbers(4 * 37, "i1"), numbers(8 * 37, "f8"), np.zeros(32, "f8")
    hsail, thrown = verified("mixed", 32, a, b, c, 8, 37)
    assert not thrown
    assert "barrier" in hsail


def test_an_array_that_the_kernel_writes_is_not_staged(verified):
    hsail, thrown = verified("inPlace", 64, numbers(64 + 8 * 40, "f4"), numbers(8, "f4"), 8, 40)
    assert not thrown
    assert "group" not in hsail


def sparse_matrix():
    """Its rows have from 0 to 11 entries, and the last one ends where the arrays do."""
    starts = np.cumsum([0, *range(12)]).astype("i4")
    return [starts, numbers(66, "i4", 0), numbers(66, "f4"), numbers(100, "f4"), np.zeros(12, "f4")]


def test_overlapped_reads_stop_at_the_end_of_each_row(verified):
    hsail, thrown = verified("sparse", 12, *sparse_matrix())
    assert not thrown
    assert hsail.count("mul_f32") == 1 + 4 + 1  # The peeled iteration, the group and the original.


def test_the_first_check_that_fails_in_a_group_throws(verified):
    matrix = sparse_matrix()
    matrix[1][[62, 63]], matrix[2] = (777, -5), matrix[2][:63]
    assert verified("sparse", 12, *matrix)[1] == ("Index 777 out of bounds for length 100", 11)


def test_a_division_in_a_group_waits_for_its_check(verified):
    starts, divisors = np.array([0, 30, 60], "i4"), numbers(60, "i4", 1)
    divisors[[28, 53]] = 0  # The first is never read.
    arguments = starts, divisors, numbers(100, "i4"), np.zeros(2, "i4")
    assert verified("quotients", 2, *arguments)[1] == ("/ by zero", 1)


def test_a_loop_along_an_array_reads_several_elements_at_once(verified):
    hsail, thrown = verified("checksum", 5, numbers(5 * 203, "i1"), np.zeros(5, "i4"), 203)
    assert not thrown
    assert "ld_v4_global" in hsail


def test_work_items_that_loop_unevenly_are_numbered_by_patches(verified):
    hsail, thrown = verified("escape", 96, np.zeros(96, "i4"), 12, patch_columns=8, patch_rows=4)
    assert not thrown
    assert "maxflatgridsize 96;" in hsail
    assert ", 3;" in hsail  # A row has three patches.


def test_a_long_local_array_is_unrolled_into_registers(verified):
    hsail, thrown = verified("schedule", 6, numbers(24, "i4"), np.zeros(6, "i4"))
    assert not thrown
    assert "private" not in hsail
    assert "cbr" not in hsail
