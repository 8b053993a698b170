"""The pytest plugin and KernelTester, on a project of tests that pass, fail, crash and hang."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.command_line import COMMAND, environment, graal_py
from tests.support.tools import require

PROJECT = Path(__file__).parent / "project"
PLUGIN = "graal_py_hotspot_hsail.testing.plugin"
FOLDERS = "demo", "broken", "ported", "cases", "deep"
JARS = "junit4", "hamcrest", "junit-jupiter-api", "junit-platform-commons", "opentest4j"

# How each case ends, and a part of its message.
EXPECTED = {
    "PlainTest.testGeneratedHsail": ("passed", ""),
    "IncapableTest.testGeneratedHsail": ("skipped", "supportsRequiredCapabilities"),
    "BrokenTest": ("error", "cannot find symbol"),
    "FourTest.agrees": ("passed", ""),
    "FourTest.throwsAsExpected": ("passed", ""),
    "FourTest.throwsNothing": ("failure", "expected java.lang.ArithmeticException, but nothing"),
    "FourTest.ignored": ("skipped", "not today"),
    "FourTest.assumesHardware": ("skipped", ""),
    "FourTest.crashes": ("failure", "crashed, with exit status 3"),
    "FourTest.hangs": ("failure", "timed out"),
    "FiveTest.agrees": ("passed", ""),
    "FiveTest.disabled": ("skipped", "@Disabled"),
    "FiveTest.assumesInlining": ("skipped", "calls are real"),
    "WrongTest.element": ("failure", "ints[3] is 1 on sim, and 0 on the JVM"),
    "WrongTest.staticElement": ("failure", "SHARED[1] is 1 on sim, and 0 on the JVM"),
    "WrongTest.field": ("failure", "cells[0].next.value is 1 on sim, and 0 on the JVM"),
    "WrongTest.ownEquals": ("passed", ""),
    "WrongTest.oneUlp": ("passed", ""),
    "WrongTest.twoUlps": (
        "failure",
        "[2] is 1.0000002 on sim, and 1.0 on the JVM (2 ulps apart; 1",
    ),
    "WrongTest.withinDelta": ("passed", ""),
    "WrongTest.signOfZero": ("failure", "is -0.0 on sim, and 0.0 on the JVM"),
    "WrongTest.missingException": (
        "failure",
        "sim threw nothing, and the JVM threw java.lang.Arith",
    ),
    "WrongTest.otherWorkItem": ("failure", "in work-item 1, and the JVM threw"),
    "WrongTest.refusalIsCaught": ("failure", "a device has no input or output"),
    "WrongTest.races": ("failure", "race"),
    "Squares.test": ("passed", ""),
    "Squares.Squares.Incapable.test": ("skipped", "supportsRequiredCapabilities"),
    "Squares.Mistaken.test": ("failure", "value[0] is 0, and 1 was expected"),
    "Squares.Different.test": ("failure", "out[3] is 5 on sim, and 3 on the JVM"),
    "Squares.Fussy.test": ("failure", "rejects out: java.lang.AssertionError: never good enough"),
}


def run(folder, *command):
    return subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=900,
    )


def outcomes(report):
    found = {}
    for case in ElementTree.parse(report).iter("testcase"):
        parts = f"{case.get('classname')}.{case.get('name')}".removesuffix("[sim]").split(".")
        name = ".".join(part for part in parts if part not in ("", "java", *FOLDERS))
        endings = [(e.tag, f"{e.get('message')} {e.text}") for e in case if "system" not in e.tag]
        found[name] = endings[0] if endings else ("passed", "")
    return found


def test_each_case_ends_as_it_should(tmp_path):
    jars = os.pathsep.join(require(f"/usr/share/java/{name}.jar") for name in JARS)
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    flags = "--no-inline-everything", "--check-races", "--continue-on-collection-errors"
    done = run(tmp_path, *COMMAND, "test", ".", "-cp", jars, *flags, "--junitxml=report.xml")
    assert done.returncode == 1, done.stdout + done.stderr
    found = outcomes(tmp_path / "report.xml")
    assert {name: ending for name, (ending, _) in found.items()} == {
        name: ending for name, (ending, _) in EXPECTED.items()
    }, done.stdout
    for name, (_, text) in EXPECTED.items():
        assert text in found[name][1], name
    offered = found["WrongTest.element"][1].split()[-1]
    assert "kernel &" in Path(offered).read_text()
    assert "last words" in done.stdout


def test_selection_devices_xdist_and_the_cache(tmp_path):
    shutil.copy(PROJECT / "PlainTest.java", tmp_path)
    command = (
        sys.executable,
        "-m",
        "pytest",
        "-p",
        PLUGIN,
        "--graal-device=sim",
        "--graal-device=cpu",
        "-ocache_dir=.pytest_cache",  # Under tox it would lie elsewhere.
    )
    done = run(tmp_path, *command, "-n", 2, "-v")
    assert "2 passed" in done.stdout and "testGeneratedHsail[cpu]" in done.stdout, done.stdout
    (built,) = tmp_path.glob(".pytest_cache/**/PlainTest.class")
    stamp = built.stat().st_mtime_ns
    assert "1/2 tests collected" in run(tmp_path, *command, "--co", "-k", "cpu").stdout
    assert built.stat().st_mtime_ns == stamp
    source = tmp_path / "PlainTest.java"
    source.write_text(source.read_text().replace("dispatchMethodKernel", "misspelt"))
    assert "cannot find symbol" in run(tmp_path, *command).stdout


def test_a_base_class_may_be_compiled_and_a_missing_one_is_reported(tmp_path):
    tester = graal_py("test", "--print-classpath").stdout.strip()
    run(tmp_path, "javac", "-cp", tester, "-d", "lib", PROJECT / "PlainTest.java")
    (tmp_path / "Heir.java").write_text(
        "class Heir extends PlainTest { public void runTest() { dispatchMethodKernel(2); } }"
    )
    done = run(tmp_path, *COMMAND, "test", "--co", "-q")
    assert "Heir.java is not run: PlainTest is not known to extend KernelTester" in done.stdout
    done = run(tmp_path, *COMMAND, "test", "--co", "-q", "-cp", "lib")
    assert "Heir.java::testGeneratedHsail[sim]" in done.stdout, done.stdout


def test_the_plugin_is_inert_without_kernel_tests(tmp_path):
    (tmp_path / "OtherTest.java").write_text("class OtherTest extends Other {} // KernelTester")
    (tmp_path / "Other.java").write_text(
        "class Other extends OtherTest {} // extends graal_py.testing.KernelTester"
    )
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_nothing_heavy_is_loaded():\n"
        "    assert not {'jpype', 'numpy', 'jawa', 'llvmlite', 'click'} & set(sys.modules)\n"
    )
    done = run(tmp_path, sys.executable, "-m", "pytest", "-p", PLUGIN, "--graal-jdk=/nowhere")
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout


def test_the_printed_class_path_has_the_tester():
    with zipfile.ZipFile(graal_py("test", "--print-classpath").stdout.strip()) as jar:
        assert "graal_py/testing/KernelTester.class" in jar.namelist()


@pytest.mark.parametrize(("ending", "status"), [("KeyboardInterrupt", 130), ("ImportError", 1)])
def test_ctrl_c_has_a_status_of_its_own(tmp_path, ending, status):
    (tmp_path / "test_stop.py").write_text(f"raise {ending}")
    assert run(tmp_path, *COMMAND, "test").returncode == status
