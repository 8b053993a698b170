"""Programs that call `Range.forEach`, under `java` and under the agent."""

import os
from pathlib import Path

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.jvm.libraries import api_classes
from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE
from tests.support.command_line import graal_py
from tests.support.java import JDKS, api_classes_of
from tests.support.offloading import offload, report

HERE = Path(__file__).parent
EXAMPLES = sorted((HERE.parents[2] / "examples" / "groups").glob("*.java"))
ALL = f"""class All {{ public static void main(String[] args) {{
    {" ".join(f"{example.stem}.main(args);" for example in EXAMPLES)}
}} }}"""
GPU, SWEEP = pytest.mark.gpu, pytest.mark.sweep


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """The class path of the examples, which are compiled as the docs say."""
    folder, jar = tmp_path_factory.mktemp("examples"), graal_py("jar").stdout.strip()
    (main := folder / "All.java").write_text(ALL)
    find_jdk().javac([main, *EXAMPLES], folder, "-cp", jar)
    return f"{folder}{os.pathsep}{jar}"


@pytest.mark.parametrize(
    ("flags", "policy"),
    [
        ("--device sim", "never"),
        ("--device cpu", "always"),
        pytest.param("--device cuda", "always", marks=GPU),
        pytest.param("--device cuda:0", "never", marks=GPU),
        pytest.param("--check-races", "never", marks=SWEEP),
        pytest.param("--device sim", "always", marks=SWEEP),
        pytest.param("--device cpu", "never", marks=SWEEP),
    ],
)
def test_the_examples_equal_plain_java(examples, flags, policy, monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, policy)
    done, _ = offload(f"{flags} --require-offload --report", "-cp", examples, "All", jdk=JDKS[-1])
    assert done.stdout == "equal to plain loops: true\n" * 5
    assert [launches for launches, *_ in report(done.stderr).values()] == [1] * 7


@pytest.mark.parametrize(
    "device", ["sim", pytest.param("cpu", marks=SWEEP), pytest.param("cuda", marks=GPU)]
)
def test_exceptions_refusals_and_other_threads_leave_the_output_as_it_is(device):
    source = (HERE / "Launches.java").read_text()
    classes = f"{api_classes_of(source)}{os.pathsep}{api_classes(find_jdk())}"
    done, _ = offload(f"--device {device} --report", "-cp", classes, "Launches")
    lines = {line.rpartition("// ")[2]: n for n, line in enumerate(source.splitlines(), 1)}
    rows = {mark: report(done.stderr).get(f"Launches.java:{n}") for mark, n in lines.items()}
    assert rows["Throws."][:2] == (1, device) and rows["Adds."][:2] == (30, device)
    assert "no way to launch a range" in rows["Nests."][2]
    assert device == "cpu" or "calls Work" in rows["Has no range."][2]


def test_the_command_line_takes_a_range_and_a_group():
    (transpose,) = (example for example in EXAMPLES if example.stem == "Transpose")
    words = "run", transpose, "random:2048", "zeros:2048", 64, 32, "--range"
    done = graal_py(*words, "64x8", "--group", "32x8", "--check-races")
    first, second = (line.partition("min")[2] for line in done.stdout.splitlines())
    assert first == second != ""
    assert "does not divide" in graal_py(*words, "64x8", "--group", "32x3", status=1).stderr
    assert "such as 64x48" in graal_py(*words, "64x", status=2).stderr
