import numpy as np
import pytest

import graal_py
from tests.support.java import compile_java

SOURCE = """
class K {
    static void run(Object thing, int[] out, int i) { out[i] = thing.hashCode(); }
    static class Good { public int hashCode() { return 1; } }
    static class Better { public int hashCode() { return 2; } }
    static class Bad { public int hashCode() { return (int) System.nanoTime(); } }
}
"""


def test_an_object_that_cannot_be_compiled_spoils_only_its_own_launches():
    kernel, out = compile_java(SOURCE), np.zeros(1, np.int32)

    def result(thing):
        kernel.launch(1, thing, out)
        return out[0]

    good, bad = kernel.new("Good"), kernel.new("Bad")
    assert result(good) == 1
    for name, expected in ("Better", 2), ("Good", 1):
        with pytest.raises(graal_py.CompileError, match="nanoTime"):
            result(bad)
        assert result(kernel.new(name)) == expected
        assert result(good) == 1
