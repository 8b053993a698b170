"""What jawa misreads as shipped, class file versions, and damaged files."""

import struct

import numpy as np
import pytest

import graal_py
from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.model import Dynamic, Number
from graal_py.classfile.reader import read_class
from tests.support.bytecode import class_file, write_class
from tests.support.java import JDKS, java_classes

SAMPLE = r"""
class Sample {
    static final float NAN = Float.NaN, TINY = Float.MIN_VALUE;
    static final double NEGATIVE_ZERO = -0.0;
    static final long LOWEST = Long.MIN_VALUE;
    static final char LETTER = '\uffff';
    static final String TEXT = "\u00e9\0\ud83d\ude00\ud800\u20ac";

    static void steps(int i) { i--; i += 127; i -= 128; i -= 1000; i += 32767; }
    static int dense(int i) {
        switch (i) { case -1: case 1: return 5; case 0: return 6; default: return 7; }
    }
    static int sparse(int i) { switch (i) { case 9999: return 5; case -70: return 6; } return 7; }
}
"""


@pytest.fixture(scope="module")
def data():
    return (java_classes(SAMPLE) / "Sample.class").read_bytes()


def constants(data):
    return {field.name: field.constant for field in read_class(data, "Sample").fields}


def instructions(data, name):
    (method,) = (m for m in read_class(data, "Sample").methods if m.name == name)
    return method.read_code().instructions


def test_increments_are_signed(data):
    steps = [i.operand[1] for i in instructions(data, "steps") if i.mnemonic == "iinc"]
    assert steps == [-1, 127, -128, -1000, 32767]


def test_constant_values_are_exact(data):
    assert constants(data) == {
        "NAN": Number("F", 0x7FC00000),
        "TINY": Number("F", 1),
        "NEGATIVE_ZERO": Number("D", 1 << 63),
        "LOWEST": Number("J", -1 << 63),
        "LETTER": Number("I", 0xFFFF),
        "TEXT": "\u00e9\0\ud83d\ude00\ud800\u20ac",
    }


def test_a_signalling_nan_keeps_its_bits(data):
    changed = data.replace(struct.pack(">BI", 4, 0x7FC00000), struct.pack(">BI", 4, 0x7F800001))
    assert constants(changed)["NAN"] == Number("F", 0x7F800001)


@pytest.mark.parametrize(
    ("method", "results"), [("dense", {-1: 5, 0: 6, 1: 5}), ("sparse", {-70: 6, 9999: 5})]
)
def test_switches(data, method, results):
    code = {instruction.bci: instruction for instruction in instructions(data, method)}
    (switch,) = (each for each in code.values() if each.mnemonic == "switch")
    assert switch.operand == tuple(results)
    assert [code[target].operand.value for target in switch.targets] == [*results.values(), 7]


def test_dynamic_constants():
    newest = max(JDKS, key=lambda home: find_jdk(home).version)
    if find_jdk(newest).version < 21:
        pytest.skip("needs JDK 21 or later")
    source = """class Sample {
        sealed interface Shape {}
        enum Fixed implements Shape { A }
        static int f(Shape shape) { return switch (shape) { case Fixed.A -> 1; }; }
    }"""
    code = instructions((java_classes(source, newest) / "Sample.class").read_bytes(), "f")
    (site,) = (each.operand for each in code if each.mnemonic == "invokedynamic")
    assert isinstance(site.arguments[0], Dynamic)
    assert site.arguments[0].arguments[-1] == "A"


def test_every_prefix_is_refused(data):
    for length in range(len(data)):
        with pytest.raises(
            graal_py.CompileError, match=r"^Sample\.class is not a valid class file"
        ):
            read_class(data[:length], "Sample.class")


def test_bytes_after_the_end_are_refused(data):
    with pytest.raises(graal_py.CompileError, match="goes on after its end"):
        read_class(data + b"\0", "Sample.class")


def test_a_constant_of_the_wrong_type_is_refused(data):
    changed = data.replace(struct.pack(">BI", 4, 0x7FC00000), struct.pack(">BI", 3, 1))
    with pytest.raises(graal_py.CompileError, match="the constant of NAN has the wrong type"):
        read_class(changed, "Sample.class")


@pytest.mark.parametrize("version", [45, 46, 50, 51, 55, 61, 65, 69, 70])
def test_versions_from_java_1_1_on(version, tmp_path):
    methods = {"run([II)V": "aload_0; iload_1; iload_1; ineg; iastore; return"}
    out = np.zeros(3, np.int32)
    graal_py.compile(write_class(tmp_path, "Old", methods, version=version)).launch(3, out)
    assert out.tolist() == [0, -1, -2]


@pytest.mark.parametrize(
    ("minor", "major", "end", "problem"),
    [
        (0, 44, b"", "no class file version 44"),
        (0xFFFF, 70, b"", "preview features of Java 26"),
        (0, 71, b"?", "of Java 27; graal-py knows 25"),
    ],
)
def test_a_version_that_cannot_be_read_is_named(minor, major, end, problem):
    data = class_file("Odd", version=major)
    with pytest.raises(graal_py.CompileError, match=problem):
        read_class(data[:4] + minor.to_bytes(2) + data[6:] + end, "Odd.class")
