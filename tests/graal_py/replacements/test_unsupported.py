"""What needs the host is refused in the user's code, and is a trap on a library's cold path."""

import numpy as np
import pytest

from graal_py import CompileError, DeviceError
from tests.support.java import compile_java

REFUSED = {
    "System.out.println(gid)": ("no input or output", "store the values in an array"),
    "new RuntimeException().printStackTrace()": ("no input or output", "store the values"),
    'new java.io.File("data").length()': ("no input or output", "store the values"),
    "new Thread().start()": ("no threads", "let the work-items be the threads"),
    "new ThreadLocal<int[]>().get()": ("no value of a ThreadLocal", "allocate scratch space"),
    "out.notify()": ("no threads", "let the work-items be the threads"),
    "out.getClass().getFields()": ("no reflection", "name the class or member"),
    "out.getClass().getClassLoader()": ("no reflection", "name the class or member"),
    'System.getProperty("user.name")': ("no operating system", "pass it as an argument"),
    'Integer.getInteger("size")': ("no operating system", "pass it as an argument"),
    "Runtime.getRuntime()": ("no operating system", "pass it as an argument"),
    "System.exit(1)": ("no operating system", "pass it as an argument"),
    "out[gid] = System.nanoTime()": ("native method java.lang.System.nanoTime", "pass it as"),
    "out[gid] = own()": ("native method Refused.own", "pass it as an argument"),
    "out[gid] = new java.util.Date().getTime()": ("Date.<init>.. cannot run on a", "pass it as"),
    "java.text.Normalizer.isNormalized(null, null)": ("no tables of Unicode", "pass it as"),
    "new java.text.DecimalFormat()": ("no locales", "format it outside"),
    "java.util.Locale.GERMANY.hashCode()": ("Locale.GERMANY, which a JVM sets up", "pass it as"),
}
REFUSED_SOURCE = "class Refused { static native long own();\n{}}".replace(
    "{}",
    "".join(
        f"static void run{index}(long[] out, int gid) {{ if (gid == 9) {statement}; }}\n"
        for index, statement in enumerate(REFUSED)
    ),
)

COLD = """class Cold {
    static void sigma(int[] out, int gid) {
        out[gid] = ("A" + (char) out[gid]).toLowerCase().charAt(1);
    }
    static void format(int[] out, int gid) {
        out[gid] = String.format(out[gid] == 'B' ? "%c" : "%tY", 'b').charAt(0);
    }
}
"""


@pytest.mark.parametrize(("index", "statement"), list(enumerate(REFUSED)))
def test_refusal_has_the_line_and_a_way_out(index, statement):
    reason, hint = REFUSED[statement]
    with pytest.raises(CompileError, match=reason) as caught:
        compile_java(REFUSED_SOURCE, f"run{index}")
    assert str(caught.value).startswith(f"Refused.java:{index + 2}: ")
    assert hint in caught.value.hint


@pytest.mark.parametrize(
    ("method", "line", "reason"),
    [("sigma", 3, "no locales"), ("format", 6, "beyond what a device can format")],
)
def test_cold_library_path_traps_only_if_reached(method, line, reason):
    kernel = compile_java(COLD, method)
    letters = np.full(3, ord("B"), np.int32)
    kernel.launch(3, letters)
    assert letters.tolist() == [ord("b")] * 3
    letters[:] = ord("B"), ord("\N{GREEK CAPITAL LETTER SIGMA}"), ord("B")
    with pytest.raises(DeviceError, match=rf"(?s)work-item 1 .*{reason}.*Cold.java:{line}.*hint"):
        kernel.launch(3, letters)
