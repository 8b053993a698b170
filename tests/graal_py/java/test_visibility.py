"""A library that has closed something since its user was compiled is refused, as by a JVM."""

import re
import subprocess

import numpy as np
import pytest

import graal_py
from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.model import FINAL, STATIC, VOLATILE
from tests.support.java import java_classes

LIBRARY = """package lib;
public class Parts {
    public static int count = 1;
    public int size = 2;
    public Parts() {}
    public static int twice(int x) { return 2 * x; }
    public static int half(int x) { return x / 2; }
    public static class Piece {}
}"""

USER = """import lib.Parts;
public class User {
    static int use(Object o) {
        Parts parts = new Parts();
        parts.size = Parts.twice(Parts.count);
        java.util.function.IntUnaryOperator half = Parts::half;
        return o instanceof Parts.Piece ? 0 : half.applyAsInt(10 * parts.size);
    }
    static void run(int[] out, int i) { out[i] = use(out); }
    public static void main(String[] arguments) { use(arguments); }
}"""

CHANGES = [
    ("public Parts", "Parts", "4: User may not use lib.Parts.<init>(), which is package-private"),
    ("public static int c", "private static int c", "5: User may not use lib.Parts.count, which"),
    ("public static int t", "protected static int t", "twice(int), which is protected"),
    ("public int size", "public final int size", "5: User may not set lib.Parts.size, which is"),
    ("public static int h", "static int h", "6: User may not use lib.Parts.half(int)"),
    ("public static class", "static class", "7: User may not use lib.Parts$Piece"),
]


def class_path(library):
    return [java_classes(USER, None, "-cp", str(java_classes(LIBRARY))), java_classes(library)]


def test_the_unchanged_library_is_usable():
    out = np.zeros(1, np.int32)
    graal_py.compile("User", "run", classpath=class_path(LIBRARY)).launch(1, out, device="sim")
    assert out[0] == 10


@pytest.mark.parametrize(("old", "new", "message"), CHANGES)
def test_what_was_hidden_is_refused(old, new, message):
    path = class_path(LIBRARY.replace(old, new))
    with pytest.raises(graal_py.CompileError) as raised:
        graal_py.compile("User", "run", classpath=path)
    assert message in str(raised.value)
    command = [find_jdk().tool("java"), "-cp", ":".join(map(str, path)), "User"]
    assert "IllegalAccessError" in subprocess.run(command, capture_output=True, text=True).stderr


def test_a_kernel_may_not_set_its_own_constant(tmp_path):
    """A JVM allows it in old classes."""
    source = "class Own { static volatile int last; static void run(int i) { last = i; } }"
    one_field = bytes([0, 0, 0, 1, 0])
    data = (java_classes(source) / "Own.class").read_bytes()
    final = data.replace(
        one_field + bytes([STATIC | VOLATILE]), one_field + bytes([STATIC | FINAL])
    )
    (tmp_path / "Own.class").write_bytes(final)
    with pytest.raises(graal_py.CompileError, match=r"cannot set Own\.last after its initialiser"):
        graal_py.compile(tmp_path / "Own.class")


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ("class Base { final int f() { return 1; } }", "Sub overrides Base.f(), which is final"),
        ("class Base {} interface Other { int g(); }", "Other has become an interface"),
    ],
)
def test_a_parent_or_a_receiver_of_another_kind(changed, message):
    source = """class Sub extends Base {
        int f() { return 2; }
        static void run(Other other, int i) { new Sub().f(); other.g(); }
    }"""
    old = java_classes("class Base {} class Other { int g() { return 1; } }")
    path = [java_classes(source, None, "-cp", str(old)), java_classes(changed), old]
    with pytest.raises(graal_py.CompileError, match=re.escape(message)):
        graal_py.compile("Sub", classpath=path)
