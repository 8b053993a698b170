"""`graal-py java` starts the real `java`, and the program gets what it would have got."""

import subprocess
import sys
import zipfile

import click
import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.cli import java_launch
from graal_py_hotspot_hsail.cli.java import command
from graal_py_hotspot_hsail.jvm.jar import agent_jar
from tests.support.command_line import environment, graal_py
from tests.support.offloading import offload


@pytest.mark.parametrize("ending", ["exit", "throw", "return"])
def test_a_program_starts_and_ends_as_under_java(classes, tmp_path, ending):
    with zipfile.ZipFile(tmp_path / "app.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Launching\n")
        jar.write(classes / "Launching.class", "Launching.class")
    program = ["-jar", "app.jar"] if ending == "exit" else ["--class-path", classes, "Launching"]
    words = "-ea", "-showversion", "-Dcolour=red", *program, ending, "--device", "--help", ""
    done, expected = offload("", *words, cwd=tmp_path)
    assert done.stderr == expected.stderr


def test_a_missing_main_class_is_reported_as_by_java(classes):
    done, expected = offload("", "-cp", classes, "Absent")
    assert done.stderr == expected.stderr


def test_argument_files_and_bytes_reach_java_as_they_are(classes, tmp_path):
    (tmp_path / "options").write_bytes(b'-Dcolour="caf\xe9\\tb\\\n   c" # A comment.\nLaunching')
    words = "-cp", classes, "@options", "exit", "--report", b"caf\xe9"
    done, _ = offload("--math strict --disable predication,unrolling", *words, cwd=tmp_path)
    assert "--report" in done.stdout and done.stderr == ""


def test_the_c_locale_stays_as_it_is(classes):
    plain = {k: v for k, v in environment().items() if not k.startswith(("LC_", "LANG"))}
    done, _ = offload("", "-cp", classes, "Unnoticed", env=plain)
    assert "UTF-8" not in done.stdout


@pytest.mark.parametrize(
    ("words", "ours"),
    [
        ("-cp --report --device cpu Main --report", "--device=cpu"),
        ("--add-opens a/b=c --report -m app/Main --jdk x", "--report"),
        ("--module=app/Main --report", ""),
        ("-jar --heap-size=1g app.jar -h", "--heap-size=1g"),
    ],
)
def test_our_options_end_at_the_program(words, ours):
    assert java_launch.split_words(words.split())[0] == ours.split()


def test_the_quick_start_knows_every_option():
    options = command.get_params(click.Context(command, help_option_names=["-h", "--help"]))
    for is_flag, known in ((True, java_launch.SWITCHES), (False, java_launch.WITH_VALUE)):
        names = {n for o in options if o.is_flag == is_flag for n in (*o.opts, *o.secondary_opts)}
        assert names == set(known)


def test_the_quick_start_imports_next_to_nothing():
    agent_jar()
    script = """import os, sys
from graal_py_hotspot_hsail.cli.__main__ import start
before = set(sys.modules)
os.execve = lambda *words: sys.exit(print(*set(sys.modules) - before))
sys.argv[1:] = ["java", "--report", "--device", "cpu", "Main"]
start()"""
    imported = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True)
    assert "graal_py_hotspot_hsail.jvm.jar" in imported.split()
    assert not {"click", "graal_py", "dataclasses", "subprocess"} & set(imported.split())


@pytest.mark.parametrize(
    "words", [[], ["-cp"], ["--math", "odd", "Main"], ["--check-races", "--device", "cpu", "Main"]]
)
def test_a_wrong_command_line(words):
    assert "Usage" in graal_py("java", *words, status=2).stderr


def test_a_module_runs_though_it_requires_nothing(tmp_path):
    (tmp_path / "module-info.java").write_text("module app {}")
    (tmp_path / "Main.java").write_text("""package app; public class Main {
        public static void main(String[] args) {
            System.out.print(java.util.stream.IntStream.range(0, 9).parallel().map(i -> -i).sum());
        } }""")
    find_jdk().javac(list(tmp_path.glob("*.java")), tmp_path / "app")
    done, _ = offload("--device sim --require-offload", "-p", tmp_path, "-m", "app/app.Main")
    assert done.stdout == "-36"
