"""Class initialisers run at compile time, in a JVM's order, or give a clear error."""

import subprocess

import numpy as np
import pytest

from graal_py import CompileError
from graal_py.classfile.jdk import find_jdk
from graal_py.interpreter import interpreter
from tests.support.java import compile_java, java_classes

ORDERS = """
class Orders {
    static class Log {
        static long digits;
        static int note(int digit) { digits = 10 * digits + digit; return digit; }
    }
    interface Bare { int B = Log.note(9); }
    interface Root { int R = Log.note(2); default void root() {} }
    interface Branch extends Root, Bare { int C = Log.note(3); default void branch() {} }
    static class Base { static int inherited = Log.note(1); }
    static class Leaf extends Base implements Bare, Branch { static { Log.note(4); } }
    static void hierarchy(long[] out, int gid) { new Leaf(); out[0] = Log.digits; }
    static void inheritedField(long[] out, int gid) { out[0] = Leaf.inherited + 10 * Log.digits; }

    static class Lazy { static final int CONSTANT = 7; static { Log.note(5); } }
    static void noUse(long[] out, int gid) {
        Object array = new Lazy[Lazy.CONSTANT];
        out[0] = Log.digits + (array instanceof Lazy || array == Lazy.class ? 1 : 100);
    }

    static class Hen { static int early = 1, eggs = Egg.hens + 10, late = 2; }
    static class Egg { static int hens = 100 * Hen.early + 1000 * Hen.late + 5; }
    static void cycleFromHen(long[] out, int gid) { out[0] = Hen.eggs * 10000L + Egg.hens; }
    static void cycleFromEgg(long[] out, int gid) { out[0] = Egg.hens * 10000L + Hen.eggs; }

    static class Parent { static final Child FIRST = new Child(); static int size = 3; }
    static class Child extends Parent { static int own = 4; int seen = 10 * size + own; }
    static void parentMakesChild(long[] out, int gid) {
        out[0] = Parent.FIRST.seen * 100 + new Child().seen;
    }

    static class Careful {
        static int value;
        static {
            try { value = Integer.parseInt("x"); }
            catch (NumberFormatException error) { value = error.getMessage().hashCode(); }
            finally { value++; }
        }
    }
    static void catching(long[] out, int gid) { out[0] = Careful.value; }

    public static void main(String[] arguments) throws Exception {
        long[] out = new long[1];
        Orders.class.getDeclaredMethod(arguments[0], long[].class, int.class).invoke(null, out, 0);
        System.out.print(out[0]);
    }
}
"""

FAILURES = """class Failures {
    static class Throws { static int[] table = new int[2];
        static { table[2] = 1; } }
    static void throwing(int[] out, int gid) { out[gid] = Throws.table[0]; }
    static class Spins { static int n; static { while (n >= 0) n ^= 1; } }
    static void spinning(int[] out, int gid) { out[gid] = Spins.n; }
    static class Recurses { static int n = deeper(); static int deeper() { return deeper() + 1; } }
    static void recursing(int[] out, int gid) { out[gid] = Recurses.n; }
    static class Prints { static int n = 1; static { System.out.println("hello"); }
        static int twice(int x) { return 2 * x; } }
    static void printing(int[] out, int gid) { out[gid] = Prints.n; }
    static void withoutStatics(int[] out, int gid) { out[gid] = Prints.twice(gid); }
    static class Writes { static boolean made;
        static { try { new java.io.FileOutputStream("made.txt"); } catch (Exception e) {} } }
    static void writing(int[] out, int gid) { out[gid] = Writes.made ? 1 : 0; }
    static class Huge { static long[] table = new long[1 << 30]; }
    static void allocating(int[] out, int gid) { out[gid] = Huge.table.length; }
    static class Rethrows { static int n; static { try { if (n == 0) throw new Error(); }
        finally { n++; } } }
    static void rethrowing(int[] out, int gid) { out[gid] = Rethrows.n; }
}
"""


@pytest.mark.parametrize(
    "method",
    [
        "hierarchy",
        "inheritedField",
        "noUse",
        "cycleFromHen",
        "cycleFromEgg",
        "parentMakesChild",
        "catching",
    ],
)
@pytest.mark.filterwarnings("ignore:the initialiser")
def test_order_is_a_jvms(method):
    java = [find_jdk().tool("java"), "-Xshare:auto", "-cp", java_classes(ORDERS), "Orders", method]
    out = np.zeros(1, np.int64)
    compile_java(ORDERS, method).launch(1, out)
    assert out[0] == int(subprocess.check_output(java))


@pytest.mark.parametrize(
    ("method", "lines", "reason"),
    [
        ("throwing", [3, 4], r"Failures\$Throws throws .*: Index 2 out of bounds for length 2"),
        ("spinning", [5, 6], r"initialiser of Failures\$Spins: it has not finished after"),
        ("recursing", [7, 8], r"initialiser of Failures\$Recurses: its calls nest more than"),
        ("printing", [9, 11], r"initialiser of Failures\$Prints: .*System.out: .* no input or"),
        ("writing", [14, 15], r"initialiser of Failures\$Writes: .*FileOutputStream: .* no input"),
        ("allocating", [16, 17], r"initialiser of Failures\$Huge: the heap .* has no room"),
        ("rethrowing", [18, 20], r"Failures\$Rethrows throws java.lang.Error"),
    ],
)
def test_failure_names_the_initialiser_and_its_user(method, lines, reason, monkeypatch, tmp_path):
    monkeypatch.setattr(interpreter, "MAX_STEPS", 200_000)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CompileError, match=reason) as caught:
        compile_java(FAILURES, method)
    frames = caught.value.stack_trace
    assert [frames[0].line, frames[-1].line] == lines
    assert caught.value.hint
    assert not list(tmp_path.iterdir())


def test_output_in_an_initialiser_does_not_matter_without_statics(capfd):
    out = np.zeros(3, np.int32)
    compile_java(FAILURES, "withoutStatics").launch(3, out)
    assert out.tolist() == [0, 2, 4]
    assert capfd.readouterr().out == ""


HAZARDS = """class Hazards {
    static int shared = 1, own;
    static { Certain.touch(); }
    static class Certain { static { own = 2; } static void touch() {} }
    static class Setter { static { shared = 5; } static void touch() {} }
    static class Reader { static int copy = next(); static int next() { return copy++ + shared; } }
    static void sets(int[] out, int gid) { out[gid] = shared; if (gid == 7) Setter.touch(); }
    static void readsFirst(int[] out, int gid) { out[0] = Reader.copy; shared = 3; }
    static void readsLater(int[] out, int gid) { shared = 3; out[0] = Reader.copy; }
    static void harmless(int[] out, int gid) { out[0] = Reader.copy + own++; }
}"""


@pytest.mark.parametrize("method", ["sets", "readsFirst", "readsLater"])
def test_an_initialiser_whose_moment_matters_draws_a_warning(method):
    with pytest.warns(RuntimeWarning, match=r"(Setter sets|Reader reads) Hazards\.shared"):
        compile_java(HAZARDS, method)


def test_other_initialisers_draw_none(recwarn):
    compile_java(HAZARDS, "harmless")
    assert not recwarn
