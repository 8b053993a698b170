"""HSAILLIRGenerator on its own: from a graph's text to HSAIL that runs, with no HotSpot in it."""

import re
import subprocess
import sys

import numpy as np
import pytest

from graal_py.errors import CompileError
from graal_py.graph.graph import Parameter
from graal_py.graph.text import parse_graph
from graal_py.lir.allocator import allocate_registers
from graal_py.meta.kinds import LONG
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.instructions import Opcode, Type
from graal_py_hsail.asm.module import Module
from graal_py_hsail.lir.emitter import emit_function
from graal_py_hsail.lir.generator import HSAILLIRGenerator
from graal_py_hsail.lir.ops import HSAILAddressValue
from graal_py_hsail.lir.target import HSAILTargetDescription
from tests.support.launching import launch

# Each kernel goes on from here: `id` is the work-item's, and `slot` the address of its long.
PROLOGUE = """
b0: out = Parameter long 0
    id = WorkItemId
    wide = ZeroExtend id
    slot = Address out wide 8
    six = IntegerConstant int 6
    nine = IntegerConstant int 9
"""
TEST_MOVE = """
    test = IntegerTest id six
    value = Conditional test nine id
    Write int slot 0 value false
    Return []
"""
TEST_BRANCH = """
    test = IntegerTest id six
    If test b1 b2
b1: Write int slot 0 nine false
    Return []
b2: Write int slot 0 id false
    Return []
"""


def hsail(text, generator=HSAILLIRGenerator):
    graph = parse_graph(PROLOGUE + text)
    graph.is_kernel, graph.parameters = True, {0: Parameter("out", LONG)}
    lir = generator(graph, str).generate()
    function = emit_function("run", lir, allocate_registers(lir, HSAILTargetDescription()))
    return HSAILAssembler(Module("test", [], {"run": function})).text()


def opcodes(text):
    return " ".join(re.findall(r"(?m)^\s+([a-z]+)[_ ;]", text))


def results(text, device, count=12):
    launch(device, text, count, out := np.zeros(count, np.int64))
    return out.tolist()


@pytest.mark.parametrize(
    ("text", "code"), [(TEST_MOVE, "and cmp cmov"), (TEST_BRANCH, "and cmp cbr")]
)
def test_integer_tests(text, code, device):
    assert code in opcodes(hsail(text))
    assert results(hsail(text), device) == [9 if id & 6 == 0 else id for id in range(12)]


@pytest.mark.parametrize(
    ("keys", "tables"),
    [((3, 5), 0), ((2, 3, 5, 6), 1), ((-(1 << 31), 1, 7, 9, 1000, 1001, 1002, 1004), 1)],
)
def test_switches(keys, tables, device):
    targets = " ".join(f"b{n}" for n in range(1, len(keys) + 1))
    text = f"IntegerSwitch id [{' '.join(map(str, keys))}] [{targets} b99]\nb99: Return []\n"
    for n in range(1, len(keys) + 1):
        text += f"b{n}: c{n} = IntegerConstant int {n}\nWrite int slot 0 c{n} false\nReturn []\n"
    assert opcodes(hsail(text)).count("sbr") == tables
    expected = [keys.index(id) + 1 if id in keys else 0 for id in range(1010)]
    assert results(hsail(text), device, 1010) == expected


def test_an_address_is_an_arithmetic_operand_through_lda(device):
    class Storing(HSAILLIRGenerator):
        def emit_store(self, kind, address, value, volatile=False):
            further = HSAILAddressValue(address.base, 40)
            distance = self.emit(Opcode.SUB, Type.U64, LONG, further, address.base)
            super().emit_store(LONG, address, distance)

    text = hsail("Write int slot 0 id false\nReturn []", Storing)
    assert re.search(r"lda_global_u64 (\$d\d+), \[\$d\d+ ?\+ ?40\];\s+sub_u64 \$d\d+, \1,", text)
    assert results(text, device) == [40] * 12


def test_what_needs_a_vm_is_refused():
    with pytest.raises(CompileError, match="Raise needs a virtual machine's runtime"):
        hsail("Raise null_pointer []")


def test_no_hotspot_package_is_imported():
    script = f"""
import runpy, sys
sys.modules["graal_py_hotspot_hsail"] = None
import graal_py_hsail.backend
tests = runpy.run_path({__file__!r})
print(tests["results"](tests["hsail"](tests["TEST_MOVE"]), "sim", 4))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[9, 9, 2, 3]\n"
