"""The Python that the interpreter writes means what the nodes mean."""

import itertools
import math

import numpy as np
import pytest

from graal_py import CompileError
from graal_py.interpreter.expressions import Expressions
from graal_py.meta.arithmetic import to_bits, to_float
from graal_py.meta.kinds import DOUBLE, FLOAT, INT, LONG
from graal_py.nodes import floating, integer, logic
from graal_py.nodes.values import ParameterNode
from tests.support.interpreting import interpret
from tests.support.java import compile_java

REALS = (0.0, -0.0, 1.0, -2.5, 5e-324, 1.7e308, math.inf, -math.inf, math.nan)
DTYPES = {INT: np.int32, LONG: np.int64, FLOAT: np.float32, DOUBLE: np.float64}


def unsigned(x):
    return x.view(f"u{x.itemsize}")


def count(x, y):
    return y & 8 * x.itemsize - 1


# What each formula must give, by NumPy's arithmetic of fixed width.
ON_INTEGERS = {
    integer.IntegerAddNode: np.add,
    integer.IntegerSubNode: np.subtract,
    integer.IntegerMulNode: np.multiply,
    integer.IntegerDivNode: lambda x, y: (x - np.fmod(x, y)) // y,
    integer.IntegerRemNode: np.fmod,
    integer.AndNode: np.bitwise_and,
    integer.OrNode: np.bitwise_or,
    integer.XorNode: np.bitwise_xor,
    integer.LeftShiftNode: lambda x, y: x << count(x, y),
    integer.RightShiftNode: lambda x, y: x >> count(x, y),
    integer.UnsignedRightShiftNode: lambda x, y: (unsigned(x) >> unsigned(count(x, y))).view(
        x.dtype
    ),
    logic.IntegerEqualsNode: np.equal,
    logic.IntegerLessThanNode: np.less,
    logic.IntegerBelowNode: lambda x, y: unsigned(x) < unsigned(y),
    logic.IntegerTestNode: lambda x, y: x & y == 0,
}
ON_FLOATS = {
    floating.FloatAddNode: np.add,
    floating.FloatSubNode: np.subtract,
    floating.FloatMulNode: np.multiply,
    floating.FloatDivNode: np.divide,
    logic.FloatEqualsNode: np.equal,
    logic.FloatLessThanNode: np.less,
    logic.FloatLessEqualNode: np.less_equal,
}


def edge_values(kind):
    if kind.is_float:
        return [to_bits(kind, real) for real in REALS]
    edges = (0, 1, -1, 2, -7, 31, 32, 63, 64, 200, 40_000, 1 << 31, kind.min, kind.max)
    return sorted({kind.wrap(value) for value in edges})


@pytest.mark.parametrize("kind", DTYPES, ids=str)
def test_formulas_fold_and_run_as_numpy_computes(kind):
    heap = compile_java("class K { static void run(int gid) {} }")._vm.heap

    def plain(kind, value):
        return to_float(kind, value) if kind.is_float else int(value)

    for node_class, oracle in (ON_FLOATS if kind.is_float else ON_INTEGERS).items():
        node, writer = node_class(ParameterNode(kind, 0), ParameterNode(kind, 1)), Expressions(heap)
        text = f"lambda {', '.join(map(writer.name, node.inputs()))}: {writer.of(node)}"
        function = eval(text, writer.globals)
        for values in itertools.product(edge_values(kind), repeat=2):
            if isinstance(node, integer.DivisionNode) and not values[1]:
                continue
            with np.errstate(all="ignore"):
                wanted = oracle(*(DTYPES[kind](plain(kind, value)) for value in values)).item()
            ran = function(*(plain(kind, v) if kind is DOUBLE else v for v in values))
            ran = ran if node.kind is DOUBLE else plain(node.kind, ran)
            folded = plain(node.kind, node.compute(*values))
            # As text, all NaNs are alike and the two zeros are not.
            assert repr(ran) == repr(folded) == repr(wanted * 1), (text, values)


def run(body, members=""):
    out = np.zeros(1, np.int64)
    source = f"class K {{ {members} static void run(long[] out, int gid) {{ {body} }} }}"
    interpret(compile_java(source), 1, out)
    return out[0]


def test_loops_nest_deeper_than_pythons():
    loops = "".join(f"for (int i{n} = 0; i{n} < {1 + n % 3 // 2}; i{n}++) " for n in range(30))
    assert run(f"{loops} out[0]++;") == 2**10


def test_a_method_may_have_many_blocks():
    cases = "".join(f"case {n}: sum += {n * n}; if (i > {n}) break;" for n in range(300))
    body = f"long sum = 0; for (int i = 0; i < 300; i++) switch (i) {{ {cases} }} out[0] = sum;"
    assert run(body) == sum((n + 1) * n * n for n in range(300))


def test_calls_nest_deeper_than_pythons():
    down = "static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }"
    assert run("out[0] = down(9000);", down) == 9000


def test_an_interrupted_initialiser_does_not_pass_for_finished():
    source = """class K {
        static class Late { static int value = 1; static { value += Math.random() < 2 ? 1 : 0; } }
        static void run(int gid) {}
    }"""
    kernel = compile_java(source)

    def interrupt():
        raise KeyboardInterrupt

    kernel._vm.engine.interpreter.natives["graalpy/vm/Host.randomSeed"] = interrupt
    with pytest.raises(KeyboardInterrupt):
        kernel.new("Late")
    with pytest.raises(CompileError, match=r"initialiser of K\$Late was interrupted"):
        kernel.new("Late")
