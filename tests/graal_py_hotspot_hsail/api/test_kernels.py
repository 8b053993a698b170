"""Kernels that use `graal_py.api`, launched from Python and judged by the JVM."""

import subprocess
from functools import cache
from math import prod
from pathlib import Path

import numpy as np
import pytest

import graal_py
from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE
from graal_py_hotspot_hsail.testing.fixture import Verifier
from graal_py_hotspot_hsail.testing.session import Session
from graal_py_hsail.devices import open_device
from tests.support.java import api_classes_of
from tests.support.tools import require

SOURCE = (Path(__file__).parent / "Kernels.java").read_text()
ROW = 16
# Whole wavefronts; rows that fill no gang; three dimensions; the default group; and groups of one.
SHAPES = [(128, 64), ((20, 6), (10, 3)), ((8, 6, 4), (4, 3, 2)), ((9, 7), None), (8, 1)]
FAILING = ["failing", "throwing", "badDimension"]
METHODS = [
    *("lanes", "swapping", "places", "everyType", "oneArrayForEachSite", "atomics", "catching"),
    *("diverging", *FAILING),
]


def target():
    return api_classes_of(SOURCE) / "Kernels.class"


@cache
def kernel(method):
    return graal_py.compile(target(), method)


def line_of(comment):
    (number,) = (n for n, line in enumerate(SOURCE.splitlines(), 1) if line.endswith(comment))
    return f"Kernels.java:{number}"


def outcome(launch, n):
    """The rows that a launch leaves, and what it throws."""
    out = np.zeros(prod(np.atleast_1d(n)) * ROW, np.int64)
    try:
        launch(n, out)
    except graal_py.JavaException as error:
        return out.tolist(), error.class_name, error.message, error.work_item
    return (out.tolist(),)


@cache
def on_the_jvm(config, method, n, group):
    """The outcome on sim, which is verified to be the JVM's."""
    verify = Verifier(Session.of(config), "sim")
    return outcome(lambda *given: verify(target(), *given, method=method, group=group), n)


def cases():
    """Each kernel gets one shape and one policy in turn, and all of them in the sweep."""
    for turn, method in enumerate(METHODS):
        for index, (n, group) in enumerate(SHAPES):
            for policy in ("never", "always"):
                is_sampled = index == turn % 4 and (policy == "always") == (turn % 3 == 0)
                marks = () if is_sampled else pytest.mark.sweep
                yield pytest.param(
                    method, n, group, policy, marks=marks, id=f"{method}-{index}-{policy}"
                )


@pytest.mark.parametrize(("method", "n", "group", "policy"), list(cases()))
def test_a_device_gives_what_the_jvm_gives(method, n, group, policy, device, request, monkeypatch):
    expected = on_the_jvm(request.config, method, n, group)
    assert any(expected[0]) and (len(expected) > 1) == (method in FAILING)
    monkeypatch.setenv(POLICY_VARIABLE, policy)
    launch = graal_py.compile(target(), method).launch
    assert outcome(lambda *given: launch(*given, group=group, device=device), n) == expected


@pytest.mark.parametrize("method", ["lanes", "places", "atomics", "swapping"])
def test_hsailasm_accepts_the_code(method, tmp_path):
    (text := tmp_path / "kernel.hsail").write_text(kernel(method).hsail)
    subprocess.run([require("HSAILasm"), text, "-o", tmp_path / "kernel.brig"], check=True)


@pytest.mark.parametrize("method", ["swapping", "atomics", "lanes"])
def test_what_barriers_and_atomics_order_is_no_race(method):
    launch = kernel(method).launch
    checked = outcome(lambda *given: launch(*given, group=32, check_races=True), 64)
    assert checked == outcome(lambda *given: launch(*given, group=32), 64)


def test_a_missing_barrier_is_a_race_between_two_lines():
    with pytest.raises(graal_py.DeviceError, match="data race on element") as raised:
        kernel("racing").launch(8, np.zeros(8 * ROW, np.int64), group=4, check_races=True)
    for part in (f"writes it at {line_of('Writes.')}", f"reads it at {line_of('Reads.')}"):
        assert part in str(raised.value)


def test_a_barrier_does_not_order_two_groups():
    with pytest.raises(graal_py.DeviceError, match=rf"race on out.*{line_of('group writes.')}"):
        kernel("racingGroups").launch(8, np.zeros(8, np.int64), group=4, check_races=True)


@pytest.mark.parametrize(
    ("method", "comment"), [("partialBarrier", "Only some."), ("earlyReturn", "have left.")]
)
def test_a_barrier_that_only_some_reach_is_an_error_on_sim(method, comment):
    with pytest.raises(graal_py.DeviceError, match="3 of the work-group's 8") as raised:
        kernel(method).launch(16, np.zeros(16, np.int64), group=8)
    assert line_of(comment) in str(raised.value)


def test_each_launch_may_size_the_group_arrays_up_to_the_device_s_limit(device):
    limit = open_device(device).capabilities.max_group_memory
    launch, out = kernel("sized").launch, np.zeros(8, np.int64)
    for length in (4, limit // 8):
        launch(8, length, out, group=4, device=device)
        assert out.tolist() == [length] * 4 + [length + 4] * 4
    with pytest.raises(graal_py.DeviceError, match=f"{line_of('an argument.')}.* {limit} bytes"):
        launch(8, limit // 8 + 1, out, group=4, device=device)
    with pytest.raises(graal_py.JavaException, match="NegativeArraySizeException: -1"):
        launch(8, -1, out, group=4, device=device)


def test_too_large_a_group_is_refused_with_the_device_s_limit(device):
    limit = {"sim": 1 << 20, "cpu": 4096, "cuda": 1024}[device]
    with pytest.raises(graal_py.DeviceError, match=rf"\b{limit}\b"):
        kernel("racingGroups").launch(
            limit + 1, np.zeros(1, np.int64), group=limit + 1, device=device
        )


@pytest.mark.parametrize(
    ("n", "group", "message"),
    [
        ((8, 6), (4, 4), "the group 4x4 does not divide the range 8x6"),
        (8, 0, "does not divide"),
        ((8, 6), 4, "as many dimensions"),
        ((1, 1, 1, 1), None, "1 to 3 dimensions"),
        ((1 << 16, 1 << 16), None, "cannot have 65536x65536 work-items"),
    ],
)
def test_a_range_that_makes_no_sense_is_refused(n, group, message):
    with pytest.raises(ValueError, match=message):
        kernel("places").launch(n, np.zeros(1, np.int64), group=group)


@pytest.mark.parametrize(
    ("method", "comment", "reason"),
    [
        ("escaping", "Escapes.", "cannot be used as an object"),
        ("unknownLength", "by memory.", "must be known when the kernel is launched"),
        ("recursive", "In recursion.", "neither a kernel nor inlined into one"),
    ],
)
def test_what_cannot_be_compiled_is_refused_with_its_line(method, comment, reason):
    with pytest.raises(graal_py.CompileError, match=f"{line_of(comment)}: .*{reason}") as raised:
        kernel(method)
    assert raised.value.hint
