"""Java and Python agree on the bytes of plain values."""

import math

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.jvm.libraries import bridge_classes
from graal_py_hotspot_hsail.jvm.wire import decode, encode
from tests.support.java import java_classes
from tests.support.offloading import run

ECHO = """public class Echo { public static void main(String[] args) {
    java.util.HexFormat hex = java.util.HexFormat.of();
    Object value = graal_py.bridge.Wire.decode(hex.parseHex(args[0]));
    Object text = ((java.util.List<?>) value).get(0);
    byte[] echo = graal_py.bridge.Wire.encode(java.util.List.of(value, text.hashCode()));
    System.out.println(hex.formatHex(echo));
} }"""


def test_plain_values_come_back_from_java_unchanged():
    values = ["\ud800\0", "\U0001f600", None, True, False, -(1 << 63), -0.0, b"\xff", [[], ""]]
    bridge = bridge_classes(find_jdk())
    path = f"{bridge}:{java_classes(ECHO, None, '-cp', str(bridge))}"
    done = run(find_jdk().tool("java"), "-cp", path, "Echo", encode(values).hex())
    echoed, string_hash = decode(bytes.fromhex(done.stdout))
    assert repr(echoed) == repr(values) and string_hash == 31 * 0xD800


def test_other_values_are_refused():
    with pytest.raises(TypeError, match="not a plain value"):
        encode([{math.pi}])
