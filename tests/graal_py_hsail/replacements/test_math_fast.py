"""math="fast". The simulator also faults on an nsin or ncos whose argument was not reduced."""

import math

import numpy as np
import pytest

from scripts.math_inputs import floats
from scripts.measure_math_accuracy import FAST, fast_errors, kernel, launch

INSTRUCTIONS = {"sin": "nsin_f32", "cos": "ncos_f32", "exp": "nexp2_f32", "log": "nlog2_f32"}


def evaluate(name, x, device):
    return launch(f"{name}Float", "fast", device, np.array(x, np.float32))


def seams():
    """Floats around multiples of pi/2, the end of the short reduction, and the limits of exp."""
    right_angles = np.rint(np.geomspace(1, 2**23, 300)) * math.pi / 2
    limits = np.log([np.finfo(np.float32).max, 2.0**126, 2.0**150])
    centres = np.array([*right_angles, *limits, 2**22, 2**-126, math.sqrt(2), 1], np.float32)
    x = (centres.view(np.int32)[:, None] + np.arange(-8, 9, dtype=np.int32)).view(np.float32)
    return np.concatenate([x, -x]).ravel()


@pytest.mark.parametrize("name", FAST)
def test_only_fast_mode_uses_the_native_instruction(name):
    assert INSTRUCTIONS[name] in kernel(f"{name}Float", "fast").hsail
    assert INSTRUCTIONS[name] not in kernel(f"{name}Float", "portable").hsail


@pytest.mark.parametrize("name", FAST)
def test_a_double_result_stays_portable(name):
    assert kernel(name, "fast").hsail == kernel(name, "portable").hsail


@pytest.mark.parametrize("name", FAST)
def test_error_from_the_smallest_float_to_the_largest(name, device):
    x = np.concatenate([floats(100_000), seams()])
    errors = fast_errors(name, x, evaluate(name, x, device))
    assert errors.max() <= 1e-5, x[errors.argmax()]


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("sin", {math.inf: math.nan, -math.inf: math.nan}),
        ("cos", {math.inf: math.nan, -math.inf: math.nan}),
        ("exp", {math.inf: math.inf, -math.inf: 0, 0: 1, 89: math.inf, -200: 0}),
        ("log", {math.inf: math.inf, -math.inf: math.nan, 0: -math.inf, 1: 0, -1e-45: math.nan}),
        ("log", {-0.0: -math.inf}),
    ],
)
def test_special_cases(name, cases, device):
    results = evaluate(name, [*cases, math.nan], device)
    np.testing.assert_array_equal(results, [*cases.values(), math.nan])
