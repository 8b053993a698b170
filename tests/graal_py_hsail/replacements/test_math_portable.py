"""math="portable" against mpmath, Math's documentation and the same Java on a real JVM."""

import itertools
import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from scripts.math_inputs import (
    LN_2,
    TAN_EIGHTH_PI,
    arguments,
    both_signs,
    nearest_to_right_angles,
    seams,
    step,
)
from scripts.measure_math_accuracy import PORTABLE, launch, portable_errors

ROOT = Path(__file__).parents[3]
LIBRARY = [
    *ROOT.glob("graal_py_hsail/replacements/src/graalpy/math/*.java"),
    ROOT / "graal_py/replacements/src/graalpy/lang/Remainder.java",
    ROOT / "graal_py/replacements/src/graalpy/api/OutOfLine.java",
]
BINARY = ["atan2", "pow", "hypot", "IEEEremainder"]
EDGES = [0, 5e-324, sys.float_info.min, 0.5, 1, 2, 2.5, 3, 2**53 - 1, 2**53, sys.float_info.max]
SPECIALS = np.append(both_signs([*EDGES, math.inf]), math.nan)

# Maps the rows of standard input through the first of the classes that has the method.
ON_JVM = """
import java.lang.reflect.Method;
import java.nio.*;
import java.util.Arrays;

public class OnJvm {
    public static void main(String[] names) throws Exception {
        DoubleBuffer in = ByteBuffer.wrap(System.in.readAllBytes()).asDoubleBuffer();
        for (int i = 1; i < names.length; i++) {
            for (Method method : Class.forName(names[i]).getMethods()) {
                if (method.getName().equals(names[0])) {
                    Object[] row = new Object[method.getParameterCount()];
                    ByteBuffer out = ByteBuffer.allocate(8 * in.remaining() / row.length);
                    while (in.hasRemaining()) {
                        Arrays.setAll(row, column -> in.get());
                        out.putDouble((Double) method.invoke(null, row));
                    }
                    System.out.write(out.array());
                    System.out.flush();
                    return;
                }
            }
        }
    }
}
"""
OURS = [f"graalpy.math.{path.stem}" for path in LIBRARY if path.parent.name == "math"]
OURS.remove("graalpy.math.Fast")


@pytest.fixture(scope="module")
def on_jvm(tmp_path_factory):
    classes = tmp_path_factory.mktemp("classes")
    (driver := classes / "OnJvm.java").write_text(ON_JVM)
    subprocess.run(["javac", "-d", classes, driver, *LIBRARY], check=True)

    def call(owners, name, columns):
        rows = np.column_stack(columns).astype(">f8").tobytes()
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", classes, "OnJvm", name, *owners]
        output = subprocess.run(command, input=rows, stdout=subprocess.PIPE, check=True).stdout
        return np.frombuffer(output, ">f8").astype(np.float64)

    return call


def evaluate(name, *columns, device="cpu"):
    columns = np.broadcast_arrays(*columns)
    flat = [np.array(column, np.float64).ravel() for column in columns]
    return launch(name, "portable", device, *flat).reshape(columns[0].shape)


def bits(x):
    """Tells the zeros apart, but not the NaNs."""
    return np.where(np.isnan(x), np.nan, x).view(np.int64)


def special_arguments(name):
    return np.array([*itertools.product(SPECIALS, repeat=2 if name in BINARY else 1)]).T


def runs(centres):
    """A row of consecutive doubles around each centre, in ascending order."""
    return np.sort(step(np.asarray(centres, np.float64)[:, None], np.arange(-200, 200)))


def assert_monotonic(results, direction):
    """Each result equals the one before it, or has moved in the direction's sign."""
    before, after = results[:, :-1], results[:, 1:]
    backwards = np.where(direction > 0, after < before, (direction < 0) & (after > before))
    assert not backwards.any(), np.argwhere(backwards)[:5]
    assert (after > before).any() or (after < before).any()


@pytest.mark.parametrize("name", PORTABLE)
def test_accuracy(name):
    columns = arguments(name, 2000)
    errors = portable_errors(name, columns, evaluate(name, *columns))
    assert errors.max() <= (0 if name == "IEEEremainder" else 0.85)


@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_the_worst_cases_of_range_reduction(name):
    x = nearest_to_right_angles()
    assert float.fromhex("0x1.6ac5b262ca1ffp849") in x  # The worst of all doubles.
    assert portable_errors(name, [x], evaluate(name, x)).max() < 0.55


@pytest.mark.parametrize("name", PORTABLE)
def test_each_device_gives_the_bits_of_a_jvm(name, device, on_jvm):
    columns = np.hstack([arguments(name, 1000), special_arguments(name)])
    results = evaluate(name, *columns, device=device)
    np.testing.assert_array_equal(bits(results), bits(on_jvm(OURS, name, columns)))


@pytest.mark.parametrize("name", PORTABLE)
def test_special_cases_are_those_of_strict_math(name, on_jvm):
    columns = special_arguments(name)
    results, expected = evaluate(name, *columns), on_jvm(["java.lang.StrictMath"], name, columns)
    values = np.vstack([columns, expected])
    fixed = (~np.isfinite(values) | (values == 0)).any(axis=0)
    np.testing.assert_array_equal(bits(results[fixed]), bits(expected[fixed]))
    assert abs(bits(results) - bits(expected)).max() <= 1


def test_log10_of_a_power_of_ten_is_exact():
    assert evaluate("log10", [float(10**n) for n in range(23)]).tolist() == [*range(23)]


def test_pow_of_integers_is_exact_where_a_double_can_be():
    pairs = [
        *itertools.product(range(-200, 200), range(1, 60)),
        *((2, n) for n in range(-1074, 1024)),
    ]
    exact = {(x, y): Fraction(x) ** y for x, y in pairs}
    exact = {pair: power for pair, power in exact.items() if float(power) == power}
    assert evaluate("pow", *np.array([*exact]).T).tolist() == [*exact.values()]


def test_pow_to_the_first_is_the_base():
    x = np.concatenate([*arguments("atan", 5000), SPECIALS])
    np.testing.assert_array_equal(bits(evaluate("pow", x, 1)), bits(x))


def test_roots_are_exact_where_a_double_can_be():
    n = np.arange(1.0, 5000)
    np.testing.assert_array_equal(evaluate("cbrt", -n * n * n), -n)
    np.testing.assert_array_equal(evaluate("hypot", n * n - 1, 2 * n), n * n + 1)


def test_limits_are_reached_and_not_passed():
    x = np.geomspace(38, 1e308, 2000)
    assert (evaluate("expm1", -x) == -1).all()
    assert (evaluate("tanh", x / 1.9) == 1).all()


@pytest.mark.parametrize(
    "name", sorted(PORTABLE.keys() - {*BINARY, "cbrt", "sinh", "cosh", "tanh"})
)
def test_monotonic_around_seams_and_elsewhere(name):
    (sample,) = arguments(name, 2000)
    x = runs([*seams(name), *sample[(abs(sample) > 1e-300) & (abs(sample) < 1e12)]])
    slope = {
        "sin": np.cos,
        "cos": lambda x: -np.sin(x),
        "tan": lambda x: np.sign(np.cos(x)),
        "acos": lambda x: -np.ones_like(x),
    }.get(name, np.ones_like)(x)
    # A pair with a turning point or a pole between its two arguments may go either way.
    same_piece = slope[:, :-1] * slope[:, 1:] > 0
    direction = 1 if name == "tan" else slope[:, 1:]
    assert_monotonic(evaluate(name, x), direction * same_piece)


def test_atan2_is_monotonic_in_each_argument():
    random = np.random.default_rng(1)
    slopes = [*[1, TAN_EIGHTH_PI, 1 / TAN_EIGHTH_PI] * 100, *np.geomspace(1e-18, 1e18, 700)]
    x = random.uniform(-4, 4, len(slopes))
    y = abs(x) * slopes
    assert_monotonic(evaluate("atan2", runs(y), x[:, None]), x[:, None])
    assert_monotonic(evaluate("atan2", y[:, None], runs(x)), -1)


def test_hypot_is_monotonic_in_each_argument():
    ratios = [*[1] * 100, *np.geomspace(1e-9, 1e9, 900)]
    x = np.random.default_rng(2).uniform(1, 4, len(ratios))
    assert_monotonic(evaluate("hypot", runs(x * ratios), x[:, None]), 1)
    assert_monotonic(evaluate("hypot", x[:, None], runs(x * ratios)), 1)


def test_pow_is_monotonic_in_each_argument():
    random = np.random.default_rng(3)
    x = np.concatenate([seams("log"), 2.0 ** random.uniform(-1000, 1000, 2000)])
    x = x[x != 1]
    # Results on the exponential's seams and between them, with a y so small that they hardly move.
    halvings = np.where(random.random(len(x)) < 0.5, 0.5, random.uniform(-1, 1, len(x)))
    y = (halvings + random.integers(-2, 2, len(x))) * LN_2 / np.log(x)
    assert_monotonic(evaluate("pow", runs(x), y[:, None]), y[:, None])
    assert_monotonic(evaluate("pow", x[:, None], runs(y)), np.log(x)[:, None])


def around_next_jump(function, x, reach):
    """Consecutive doubles where a flat function next changes, within 2^reach ulps above each x."""
    start = function(x)
    for bit in reversed(range(reach)):
        further = step(x, 1 << bit)
        x = np.where(function(further) == start, further, x)
    return step(x[:, None], np.arange(-8, 24))


def test_pow_is_monotonic_where_it_is_nearly_flat():
    random = np.random.default_rng(4)
    x = 2.0 ** random.uniform(20, 200, 100_000)
    y = random.uniform(0.25, 0.45, len(x)) / np.log(x)
    x = around_next_jump(lambda x: evaluate("pow", x, y), x, reach=10)
    assert_monotonic(evaluate("pow", x, y[:, None]), 1)


@pytest.mark.parametrize(
    ("name", "low", "high", "direction"),
    [
        ("cos", 1e-7, 0.5, -1),
        ("acos", 1e-15, 0.5, -1),
        ("atan", 2, 1e14, 1),
        ("exp", 1e-15, 0.5, 1),
    ],
)
def test_monotonic_where_nearly_flat(name, low, high, direction):
    x = around_next_jump(lambda x: evaluate(name, x), np.geomspace(low, high, 5000), reach=52)
    assert_monotonic(evaluate(name, x), direction)
