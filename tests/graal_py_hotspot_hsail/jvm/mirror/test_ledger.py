"""The account by which sites choose the card together, played with made-up launches."""

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.jvm.libraries import bridge_classes
from tests.support.java import java_classes
from tests.support.offloading import run

# Each step is a new kernel, or a launch as "spared,cost,gigabytes". It prints whether sites rest.
PLAY = """package graal_py.streams;
public class Book { public static void main(String[] steps) {
    CardLedger.beginTrial();
    for (String step : steps) {
        double[] v = step.equals("kernel") ? null
                : java.util.Arrays.stream(step.split(",")).mapToDouble(Double::valueOf).toArray();
        if (v == null) CardLedger.beginTrial();
        else CardLedger.book(v[0], v[1], (long) (1e9 * v[2]));
        System.out.print(CardLedger.trial() == 0 ? "rest " : "go ");
    }
} }"""


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        pytest.param("0,0.1,0 0,9,0 kernel", "go rest go", id="a new kernel ends a rest"),
        pytest.param("0,9,36 0,9,36", "go rest", id="only the first copy is excused"),
        pytest.param("1,0,0 0,1.1,0", "go go", id="a gain pays for a loss"),
        pytest.param("99,0,0 0,9,0", "go rest", id="old gains are forgotten"),
    ],
)
def test_sites_rest_while_the_account_is_overdrawn(steps, expected):
    bridge = bridge_classes(find_jdk())
    path = f"{bridge}:{java_classes(PLAY, None, '-cp', str(bridge))}"
    done = run(find_jdk().tool("java"), "-cp", path, "graal_py.streams.Book", *steps.split())
    assert done.stdout.split() == expected.split(), done.stderr
