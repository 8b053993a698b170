"""The Python that the interpreter writes means what the nodes mean."""

import itertools
import math

import numpy as np
import pytest

from graal_py import CompileError
from graal_py.interpreter import expressions
from graal_py.interpreter.expressions import Expressions
from graal_py.meta.arithmetic import to_bits, to_float
from graal_py.meta.kinds import BOOLEAN, BYTE, CHAR, DOUBLE, INT, LONG, SHORT
from graal_py.nodes import convert, integer, logic
from graal_py.nodes.values import ParameterNode, UnaryNode
from tests.support.interpreting import interpret
from tests.support.java import compile_java

REALS = (0.0, -0.0, 1.0, -2.5, 5e-324, 1.7e308, math.inf, -math.inf, math.nan)


def edge_values(kind):
    if kind is DOUBLE:
        return [to_bits(DOUBLE, real) for real in REALS]
    edges = (0, 1, -1, 2, -7, 31, 32, 63, 64, 200, 40_000, 1 << 31, kind.min, kind.max)
    return sorted({kind.wrap(value) for value in edges})


def nodes_with_shortcuts():
    for node_class in expressions._DOUBLE_SHORTCUTS:
        yield node_class, DOUBLE, ()
    for node_class in (*expressions._SHORTCUTS, *expressions._WRAPPING_SHORTCUTS):
        for kind in [BOOLEAN] if node_class is logic.LogicNegationNode else [INT, LONG]:
            if node_class is convert.IntegerConvertNode:
                yield from ((node_class, kind, (to,)) for to in (BYTE, CHAR, SHORT, INT, LONG))
            else:
                yield node_class, kind, ()


def test_each_shortcut_agrees_with_its_node():
    heap = compile_java("class K { static void run(int gid) {} }")._vm.heap
    for node_class, kind, fields in nodes_with_shortcuts():
        second = INT if issubclass(node_class, integer.ShiftNode) else kind
        kinds = [kind] if issubclass(node_class, UnaryNode) else [kind, second]
        inputs = [ParameterNode(kind, index) for index, kind in enumerate(kinds)]
        node, writer = node_class(*inputs, *fields), Expressions(heap)
        text = f"lambda {', '.join(map(writer.name, inputs))}: {writer.of(node)}"
        function = eval(text, writer.globals)
        for values in itertools.product(*map(edge_values, kinds)):
            if isinstance(node, integer.DivisionNode) and not values[1]:
                continue
            got = function(*(to_float(kind, v) if kind is DOUBLE else v for v in values))
            wanted = node.compute(*values)
            if node.kind is DOUBLE:  # As text, all NaNs are alike and the two zeros are not.
                got, wanted = repr(got), repr(to_float(DOUBLE, wanted))
            assert got == wanted, (text, values)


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

    kernel._vm.interpreter.natives["graalpy/vm/Host.randomSeed"] = interrupt
    with pytest.raises(KeyboardInterrupt):
        kernel.new("Late")
    with pytest.raises(CompileError, match=r"initialiser of K\$Late was interrupted"):
        kernel.new("Late")
