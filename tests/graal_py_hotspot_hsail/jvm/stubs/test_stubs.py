"""The translations of HotSpot's math stubs, against the stubs themselves."""

import re

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.jvm.stubs.decoder import decode_function
from graal_py_hotspot_hsail.jvm.stubs.lifter import _usual_path
from tests.support.mirroring import assert_all_on_mirror, compare
from tests.support.offloading import checking, offload

FIRST_WITH_STRICT_MATH_IN_JAVA = 21
ROUTINES = {"exp", "log", "log10", "sin", "cos", "tan", "pow"}


@pytest.fixture
def arguments(classes, home, request):
    count = 3_000_000 if request.config.getoption("sweep") else 50_000
    has_more = find_jdk(home).version >= FIRST_WITH_STRICT_MATH_IN_JAVA
    return "-cp", classes, "MathBits", count, *["more"] * has_more


def test_a_card_has_the_bits_of_the_jvms_own_math(arguments, card, home):
    stderr = compare(card, *arguments, jdk=home)
    assert_all_on_mirror(stderr, [7, *[2] * ("more" in arguments)])


def test_lanes_have_the_bits_of_the_jvms_own_math(arguments, home, tmp_path):
    flags = "--device cpu --require-offload"
    done, _ = offload(flags, *arguments, jdk=home, env=checking(tmp_path))
    assert set(re.findall(r"twin of Math_(\w+)", done.stderr)) >= ROUTINES


def test_the_usual_path_goes_round_a_shortcut_at_its_first_branch():
    to_body, ret, push = (lambda distance: bytes([0x75, distance])), b"\xc3", b"\x50"
    code = to_body(3) + to_body(1) + ret + push * 50 + to_body(1) + ret + ret
    path = _usual_path(decode_function(code, 0), 0)
    assert [each.start for each in path] == [0, *range(5, 56), 57]
