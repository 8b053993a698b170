"""Class files from older javac releases, from ecj, and from Kotlin and Scala."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import graal_py
from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.reader import read_class
from tests.fuzzer.judge import examine
from tests.support.java import JDKS
from tests.support.oracle import record
from tests.support.tools import require

EXAMPLES = Path(__file__).parents[3] / "examples"
NEWEST = max(map(find_jdk, JDKS), key=lambda jdk: jdk.version)

# Java 1.3, which each release compiles in its own way: private members of nested classes, string
# concatenation and finally.
OLD = """
public class Old {
    private static int secret = 3;
    private int own = 2;

    private class Inner {
        private int sum(int x) { return own + secret + x; }
    }

    static int settle(int[] a, int i) {
        int total = 0;
        for (int k = i; k >= 0; k--) {
            try {
                try {
                    if (k == 2) continue;
                    total += 60 / a[k];
                } finally {
                    for (int j = 0; j < k; j++) total++;
                    if (total > 70) return -total;
                }
            } catch (ArithmeticException e) {
                total *= 2;
            } finally {
                total += 3;
            }
        }
        return total;
    }

    public static void run(int[] a, int[] out, int gid) {
        out[gid] = new Old().new Inner().sum(gid) + ("#" + gid * 5).length();
        out[gid] += 100 * settle(a, gid);
    }
}
"""
CASE = """
public class Case {
    public static final int RANGE = 8;
    public static void run(int[] a, int[] out, int gid) { Old.run(a, out, gid); }
    public static Object[] args() {
        return new Object[] {new int[] {4, 0, 1, 9, 2, 0}, new int[8]};
    }
}
"""


def check(folder, jdk):
    """Old.class is there. Its results and its stack trace must be the JVM's."""
    (folder / "Old.java").unlink()
    (folder / "Case.java").write_text(CASE)
    record(jdk, [folder / "Case.java"], folder, "-cp", folder)
    fault = examine(folder, "Case", {"jdk": jdk.home}, ["sim"])
    assert not fault, fault.details


def pytest_generate_tests(metafunc):
    if "release" in metafunc.fixturenames:
        metafunc.parametrize("release", range(8, 26) if metafunc.config.option.sweep else (8, 25))


def test_javac_releases(release, tmp_path):
    if release > NEWEST.version:
        pytest.skip(f"needs JDK {release}")
    jdk = find_jdk() if release <= find_jdk().version else NEWEST
    (tmp_path / "Old.java").write_text(OLD)
    debug = "-g" if release % 2 else "-g:none"
    options = ["-J-XX:TieredStopAtLevel=1", "-Xlint:none", debug, "--release", str(release)]
    subprocess.run([jdk.tool("javac"), *options, "Old.java"], cwd=tmp_path, check=True)
    check(tmp_path, jdk)


@pytest.mark.parametrize("level", ["-1.3", pytest.param("-17", marks=pytest.mark.sweep)])
def test_ecj(level, tmp_path):
    (tmp_path / "Old.java").write_text(OLD)
    options = level, "-nowarn", "-proc:none"
    subprocess.run([require("ecj"), *options, "Old.java"], cwd=tmp_path, check=True)
    methods = read_class((tmp_path / "Old.class").read_bytes(), "Old").methods
    used = {i.mnemonic for method in methods for i in method.read_code().instructions}
    assert ("jsr" in used) == (level == "-1.3")
    check(tmp_path, find_jdk())


def compile_example(compiler, file, library, folder):
    if not (path := shutil.which(compiler)):
        pytest.skip(f"needs {compiler}")
    subprocess.run([path, EXAMPLES / file, "-d", folder], check=True)
    jars = sorted(Path(path).resolve().parents[1].glob(library))
    return graal_py.compile(folder / Path(file).with_suffix(".class"), classpath=jars)


def test_kotlin(tmp_path):
    kernel = compile_example("kotlinc", "Collatz.kt", "**/kotlin-stdlib.jar", tmp_path)
    starts, lengths = np.zeros((2, 3), np.int32)
    kernel.launch(3, starts, lengths, device="cpu")
    assert (starts.tolist(), lengths.tolist()) == ([97, 171, 231], [118, 124, 127])


@pytest.mark.sweep
def test_scala(tmp_path):
    kernel = compile_example("scalac", "Integrate.scala", "**/scala*-library*.jar", tmp_path)
    kernel.launch(3, areas := np.zeros(3), 4, device="cpu")
    assert areas.tolist() == [1, 1 / 2, 21 / 64]
