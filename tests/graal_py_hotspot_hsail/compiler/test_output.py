"""The HSAIL of whole kernels: what it says to a reader, and that it is always the same."""

import os
import re
import subprocess
import sys

import pytest

from graal_py_hotspot_hsail.compiler.methods import entry_point, select_method
from tests.support.graphs import compile_verified, kernel_text, mnemonics, virtual_machine
from tests.support.java import java_classes

SOURCE = """class Shown {
    static float halve(float x) {
        return x * 0.5f;
    }

    static void run(float[] samples, int count, int gid) {
        float x = samples[gid / count];
        samples[gid] = halve(x)
            + Float.NEGATIVE_INFINITY;
    }

    static void mask(long[] a, long m, int gid) { a[gid] = (a[gid] & m) == 0 ? 5 : m; }
    static void truncate(int[] a, double x, int gid) { a[gid] = (int) x; }
    static void card(Shown[] all, int gid) { all[gid].next = all[0]; }
    static void sized(int[][] rows, int gid) { rows[gid] = new int[gid - 1]; }
    Shown next;

    static void busy(Object[] all, int[] out, int gid) {
        var list = new java.util.ArrayList<Object>();
        try {
            for (Object each : all) if (each instanceof Shown || gid > 3) list.add(each);
        } finally {
            out[gid] = list.size() + (gid > 2 ? "x" + gid : "").length();
        }
    }
}
"""


@pytest.fixture(scope="module")
def text():
    return kernel_text(compile_verified(SOURCE))


def test_arguments_have_their_java_names(text):
    assert re.findall(r"kernarg_\w+ (%[\w.]+)", text)[:3] == [
        "%samples",
        "%samples.length",
        "%count",
    ]


def test_each_instruction_follows_its_java_line(text):
    lines, line = {}, None
    for word, number in re.findall(r"(?m)^\s+([a-z]\w+) (\d*)", text):
        line = int(number) if word == "loc" else line
        lines.setdefault(word, line)
    assert [lines[word] for word in ("div_s32", "mul_f32", "add_f32")] == [7, 3, 8]
    assert '"Shown.java"' in text
    assert "// Shown.halve, inlined at Shown.java:8" in text


def test_float_constants_are_exact_and_explained(text):
    assert re.search(r"0F3f000000;\s+// 0\.5", text, re.IGNORECASE)
    assert re.search(r"0Fff800000;\s+// -inf", text, re.IGNORECASE)


def test_a_mask_test_selects():
    assert "and_b64 cmp_eq_b1_s64 cmov_b64" in " ".join(
        word for word in mnemonics(compile_verified(SOURCE, "mask")) if word != "loc"
    )


def test_a_cast_to_int_saturates():
    assert "cvt_zeroi_sat_s32_f64" in mnemonics(compile_verified(SOURCE, "truncate"))


def test_a_card_is_found_by_shifting_an_address():
    text = kernel_text(compile_verified(SOURCE, "card"))
    assert re.search(r"lda_global_u64 (\$d\d+), .*\s+shr_u64 \$d\d+, \1, 9;", text)


@pytest.mark.parametrize(
    ("method", "call"),
    [
        ("run", "ForeignCallNoArg createDivisionByZeroException"),
        ("card", "ForeignCallNoArg createNullPointerException"),
        ("sized", "ForeignCall1Arg createNegativeArraySizeException"),
        ("run", "ForeignCall2Arg createOutOfBoundsException"),
    ],
)
def test_foreign_calls(method, call):
    vm = virtual_machine(SOURCE)
    code = vm.engine.compile([entry_point(select_method(vm.main_class, method))])
    assert call in str(code.lir[-1])
    assert f"function &{call.split()[1]}(" in code.hsail


def test_the_output_does_not_depend_on_hashes_or_addresses():
    script = "import graal_py, sys; print(graal_py.compile(sys.argv[1], 'busy').hsail, end='')"
    command = [sys.executable, "-c", script, java_classes(SOURCE) / "Shown.class"]
    other = subprocess.check_output(command, text=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert other == compile_verified(SOURCE, "busy").hsail
