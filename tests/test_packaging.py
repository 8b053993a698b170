"""The wheel, built from the sdist as `pip install` would build it, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from configparser import ConfigParser
from pathlib import Path

import pytest

import graal_py
from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.library import library_classes
from tests.support.java import java_classes

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("packaging")
    built = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    shutil.copytree(ROOT, scratch / "source", ignore=built)
    build = [sys.executable, "-m", "build", "--no-isolation", "--skip-dependency-check"]
    subprocess.run([*build, "--outdir", scratch], cwd=scratch / "source", check=True)
    (wheel,) = scratch.glob(f"graal_py-{graal_py.__version__}-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch / "site")
    return scratch / "site"


def test_the_wheel_is_complete_and_its_command_needs_no_javac(installed, tmp_path):
    for package in ROOT.glob("graal_py*/__init__.py"):
        for file in package.parent.rglob("*.*"):
            path = file.relative_to(ROOT)
            if "src" in path.parts:
                assert not (installed / path).exists()
                assert any(
                    (installed / Path(*path.parts[: path.parts.index("src")])).rglob("*.class")
                )
            elif "__pycache__" not in path.parts:
                assert (installed / path).is_file()

    (jre := tmp_path / "jre").mkdir()
    for name in ("release", "lib"):
        (jre / name).symlink_to(find_jdk().home / name)
    entry_points = ConfigParser()
    entry_points.read(installed.glob("*.dist-info/entry_points.txt"))
    module, function = entry_points["console_scripts"]["graal-py"].split(":")
    script = f"import {module} as m; assert {str(installed)!r} in m.__file__; m.{function}()"
    target = java_classes((ROOT / "examples" / "NBody.java").read_text()) / "NBody.class"
    done = subprocess.run(
        [sys.executable, "-c", script, "compile", target],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(installed), "JAVA_HOME": str(jre)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    assert done.stdout == graal_py.compile(target).hsail


def test_the_wheel_s_plugin_runs_a_kernel_test_on_install(installed, tmp_path):
    shutil.copy(ROOT / "tests/graal_py_hotspot_hsail/testing/project/PlainTest.java", tmp_path)
    environment = os.environ | {"PYTHONPATH": str(installed)}
    for command in (
        ["pytest"],
        ["graal_py_hotspot_hsail.cli", "test", "--co", "-Werror"],
    ):
        subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, env=environment, check=True)


def test_a_checkout_never_runs_stale_classes(tmp_path):
    (tmp_path / "src").mkdir()
    for text in ("before", "after"):
        (tmp_path / "src" / "A.java").write_text(f'class A {{ String s = "{text}"; }}')
        assert text.encode() in (library_classes(tmp_path, find_jdk()) / "A.class").read_bytes()
