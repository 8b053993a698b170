"""The agent under a plain `java`: its jar, the classes that it compiles, and its compiler."""

import os
import select
import shutil
import zipfile
from pathlib import Path

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.jvm.jar import agent_jar
from tests.support.command_line import environment, graal_py
from tests.support.java import java_classes
from tests.support.offloading import offload, report, run
from tests.support.tools import require

REQUIRED = "--device sim --require-offload --report"


def with_agent(options, *words, jar=None, **keywords):
    agent = f"-javaagent:{jar or agent_jar()}={options}"
    return run(find_jdk().tool("java"), agent, *words, **keywords)


def test_the_jar_lies_in_the_cache_and_is_made_again_if_it_cannot_be_trusted(cache_folder):
    jar = Path(graal_py("jar").stdout.strip())
    assert jar.is_relative_to(cache_folder)
    with zipfile.ZipFile(jar) as archive:
        assert {name.split("/")[0] for name in archive.namelist()} == {"META-INF", "graal_py"}
    made = jar.stat().st_ino
    assert Path(agent_jar()).stat().st_ino == made
    jar.chmod(0o666)
    assert Path(agent_jar()).stat().st_mode & 0o777 == 0o644
    jar.write_bytes(b"cut short")
    assert zipfile.is_zipfile(agent_jar())


def test_without_a_cache_the_jar_lies_among_temporary_files(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRAAL_PY_CACHE_DIR", str(tmp_path / "file"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert Path(agent_jar()).parent.parent == tmp_path


@pytest.mark.parametrize("options", ["devise=cpu", "device=gpu", "check-races,device=cpu"])
def test_a_wrong_option_stops_the_jvm(classes, options):
    done = with_agent(options, "-cp", classes, "Sources")
    assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith("graal-py: error")


def test_a_program_cannot_tell_that_the_agent_is_there(classes, home):
    done, _ = offload("", "-XX:ActiveProcessorCount=2", "-cp", classes, "Unnoticed", jdk=home)
    assert done.returncode == 0
    assert [line for line in done.stderr.splitlines() if "stays on the JVM" not in line] == []


def test_the_loaded_class_is_compiled_whatever_its_loader_hides(classes, tmp_path):
    plugin = """public class Plugin implements Runnable {{ public void run() {{
        System.out.print(java.util.stream.IntStream.range(0, 5).parallel().map(i -> {} * i).sum());
    }} }}"""
    words = "-cp", classes, "Isolated", *(java_classes(plugin.format(n)) for n in (2, 3))
    done, _ = offload(REQUIRED, *words, cwd=tmp_path, env=environment() | {"LC_ALL": "C.UTF-8"})
    assert done.stdout == "20" and report(done.stderr)["Plugin.java:2"][0] == 1


def test_a_later_agent_s_changes_are_compiled_and_so_are_its_next_ones(classes, tmp_path, home):
    with zipfile.ZipFile(tmp_path / "other.jar", "w") as jar:
        manifest = "Premain-Class: OtherAgent\nCan-Retransform-Classes: true\n"
        jar.writestr("META-INF/MANIFEST.MF", manifest)
    words = f"-javaagent:{tmp_path / 'other.jar'}", "-cp", classes, "OtherAgent"
    done, _ = offload(REQUIRED, *words, jdk=home)
    assert done.stdout == "392\n396\n"
    assert done.stderr.startswith("call site") and report(done.stderr)["OtherAgent.java:27"][0] == 2


def test_a_cold_path_in_a_jar_refuses_nothing_unless_the_jar_is_the_program_s(tmp_path):
    folder = java_classes("""public class Main { public static void main(String[] args) {
        java.util.stream.IntStream.range(0, 9).parallel().forEach(i -> Checks.positive(i)); } }
        class Checks { static void positive(int i) { if (i < 0) System.err.println(i); } }""")
    for name, members in {"main": ["Main"], "lib": ["Checks"], "all": ["Main", "Checks"]}.items():
        with zipfile.ZipFile(tmp_path / f"{name}.jar", "w") as jar:
            for member in members:
                jar.write(folder / f"{member}.class", f"{member}.class")
    options = "device=sim,require-offload"
    assert with_agent(options, "-cp", "main.jar:lib.jar", "Main", cwd=tmp_path).returncode == 0
    assert (
        "no input or output" in with_agent(options, "-cp", "all.jar", "Main", cwd=tmp_path).stderr
    )


@pytest.mark.parametrize(
    ("fact", "value", "reason"),
    [(0, b"old", "run `graal-py jar` again"), (1, b"/nowhere/python", "cannot start the compiler")],
    ids=["dead", "missing"],
)
def test_without_a_compiler_the_program_runs_on_with_one_message(
    classes, tmp_path, fact, value, reason
):
    jar = tmp_path / "graal-py.jar"
    with zipfile.ZipFile(agent_jar()) as good, zipfile.ZipFile(jar, "w") as bad:
        facts = good.read("graal_py/toolchain").split(b"\0")
        facts[fact] = value
        for name in good.namelist():
            bad.writestr(name, b"\0".join(facts) if name.endswith("toolchain") else good.read(name))
    done = with_agent("device=cpu", "-cp", classes, "Sources", jar=jar)
    assert done.stdout == run(find_jdk().tool("java"), "-cp", classes, "Sources").stdout
    (message,) = done.stderr.splitlines()
    assert reason in message


@pytest.mark.skipif(find_jdk().version >= 24, reason="the JDK has no security manager")
def test_under_a_security_manager_streams_stay_on_the_jvm(classes):
    done, _ = offload("--device sim", "-Djava.security.manager", "-cp", classes, "Sources")
    assert done.stderr.count("under a security manager") == 1


def test_a_renamed_jar_says_so(classes, tmp_path):
    jar = shutil.copy(agent_jar(), tmp_path / "agent.jar")
    done = with_agent("require-offload", "-cp", classes, "Sources", jar=jar)
    assert done.returncode == 1 and "must be named graal-py.jar" in done.stderr


def test_the_compiler_dies_with_the_jvm_even_in_a_kernel(classes):
    child = int(with_agent("device=sim", "-cp", classes, "EndlessJob", "halt").stdout)
    try:
        watched = os.pidfd_open(child)
    except ProcessLookupError:
        return
    with os.fdopen(watched) as process:
        assert select.select([process], [], [], 60)[0]


def test_a_kernel_test_runs_under_plain_junit_and_beside_offloaded_streams(home):
    junit = [require(f"/usr/share/java/{name}.jar") for name in ("junit4", "hamcrest")]
    path = os.pathsep.join([agent_jar(), *junit])
    source = """public class WhereTest extends graal_py.testing.KernelTester {
        @Result int[] out = new int[4];
        public static void run(int[] out, int i) { out[i] = 2 * i; }
        public void runTest() { dispatchMethodKernel(out.length, out); }
        @org.junit.Test public void test() {
            testGeneratedHsail();
            int sum = java.util.Arrays.stream(out).parallel().sum();
            System.out.println(sum + " " + strictMathEnabled());
        } }"""
    path += f"{os.pathsep}{java_classes(source, home, '-cp', path)}"
    words = "-cp", path, "org.junit.runner.JUnitCore", "WhereTest"
    runs = [run(find_jdk(home).tool("java"), "-Dgraal_py.options=math=strict", *words)]
    if home == find_jdk().home:
        runs.append(with_agent("math=strict,device=sim,require-offload", *words))
    for done in runs:
        assert "12 true" in done.stdout and "OK (1 test)" in done.stdout and done.stderr == ""
