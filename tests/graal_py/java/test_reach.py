"""How much of the JDK's library a kernel brings with it."""

import re
from pathlib import Path

import numpy as np
import pytest

from graal_py import JavaException
from graal_py.graph.node import Node
from graal_py.java.parser import parse_method
from graal_py_hotspot_hsail.compiler.methods import select_method
from graal_py_hsail.backend import EntryPoint
from tests.support.graphs import backend_for, virtual_machine
from tests.support.java import JDKS, compile_java

KERNELS = Path(__file__).parents[3] / "benchmarks" / "library_kernels"

# The most functions that each may have, and a part of the library that it must do without.
BUDGETS = {
    "WordCounts": (90, "regex|StringBuilder"),
    "BuiltText": (95, "Formats"),
    "HashedCounts": (55, "AbstractMap.equals"),
    "SortedList": (85, "StringBuilder"),
    "MatchedGroups": (115, "Pattern.sequence"),
}

CALLS = """import java.util.*;
class Calls {
    static void two(int[] out, int gid) {
        out[gid] = 10 * ("a,b c" + gid).split(" ").length + ("a,b,c " + gid).split(",").length;
    }
    static void late(int[] out, int gid) {
        Map<Object, Integer> counts = new HashMap<>();
        counts.merge(gid, 1, Integer::sum);
        Runnable[] steps = {() -> {}, () -> add(counts, 3)};
        steps[gid].run();
        out[gid] = counts.getOrDefault("k1", 0) + 10 * counts.size();
    }
    static void add(Map<Object, Integer> counts, int times) {
        if (times > 1) add(counts, times - 1);
        if (times < 3) counts.merge("k" + counts.size() / 9 + 1, 5, Math::max);
        else add(counts, new StringBuilder("k1"));
    }
    static void add(Map<Object, Integer> counts, Object key) {
        counts.merge(key.toString(), 7, Integer::sum);
    }
    static void message(int[] out, int gid) {
        new ArrayList<>(List.of(1, 2, 3)).subList(2 + gid, 1);
    }
    static void malformed(int[] out, int gid) {
        out[gid] = gid == 0 ? 1 : new java.math.BigInteger("12x").signum();
    }
}
"""


@pytest.mark.parametrize("jdk", JDKS, ids=lambda home: home.name)
@pytest.mark.parametrize("name", BUDGETS)
def test_kernel_reaches_little_of_the_library(name, jdk):
    most, absent = BUDGETS[name]
    vm = virtual_machine((KERNELS / f"{name}.java").read_text(), jdk=jdk)
    graphs = vm.engine.graphs([EntryPoint(select_method(vm.main_class, "run"), True)])
    names = [graph.name for graph in graphs]
    assert 20 < len(names) <= most
    assert [function for function in names if re.search(absent, function)] == []


def test_each_constant_pattern_has_its_own_split_even_without_inlining():
    kernel, out = compile_java(CALLS, "two", inline_everything=False), np.zeros(1, np.int32)
    assert "java.util.regex" not in kernel.hsail
    kernel.launch(1, out)
    assert out[0] == 23


def test_method_is_parsed_again_for_a_call_that_is_found_later():
    out = np.zeros(2, np.int32)
    compile_java(CALLS, "late").launch(2, out)
    assert out.tolist() == [10, 37]


def test_constant_call_that_throws_does_so_only_when_it_is_reached():
    kernel, out = compile_java(CALLS, "malformed"), np.zeros(2, np.int32)
    with pytest.raises(JavaException, match=r'NumberFormatException.*"12x"'):
        kernel.launch(2, out)
    assert out[0] == 1


def test_message_of_a_library_check_is_built_without_string_builder():
    kernel = compile_java(CALLS, "message")
    assert "StringBuilder" not in kernel.hsail
    with pytest.raises(JavaException, match=r"IllegalArgument.*: fromIndex\(2\) > toIndex\(1\)"):
        kernel.launch(1, np.zeros(1, np.int32))


def test_one_call_into_the_library_inlines_only_so_much_of_it():
    vm = virtual_machine((KERNELS / "BigFactorial.java").read_text())
    method = select_method(vm.main_class, "run")
    graph, _ = parse_method(backend_for(vm, EntryPoint(method, True)).context, method, True)
    assert 500 < sum(1 for _ in graph.nodes(Node)) < 2000
