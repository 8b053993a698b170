"""Each class path here is searched by `java` and by us, and both must find the same class."""

import os
import subprocess
import zipfile

import pytest

from graal_py.classfile.classpath import open_class_path
from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.target import class_path_entries
from tests.support.bytecode import class_file
from tests.support.java import java_classes

PROBE = """class Probe {
    public static void main(String[] args) throws Exception {
        try {
            System.out.print(Class.forName("lib.Value").getMethod("get").invoke(null));
        } catch (ClassNotFoundException e) {
            System.out.print(0);
        }
    }
}"""
VALUE = "lib/Value.class"
MANIFEST = "META-INF/MANIFEST.MF"


def value(number):
    return class_file("lib/Value", {"get()I": f"bipush {number}; ireturn"})


def jar(path, entries):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


@pytest.fixture
def root(tmp_path, monkeypatch):
    """The current folder. Each copy of lib.Value in it returns another number."""
    for folder, number in {".": 1, "classes": 2, "folders/a.jar": 3}.items():
        (tmp_path / folder / "lib").mkdir(parents=True)
        (tmp_path / folder / VALUE).write_bytes(value(number))
    jars = {"a.jar": 4, "b.jar": 5, "plain": 6, "upper/A.JAR": 7, "mixed/a.Jar": 8}
    jars |= {"hidden/.a.jar": 9, "real/dep.jar": 10, "link/dep.jar": 11, "a b+c.jar": 12}
    for name, number in jars.items():
        jar(tmp_path / name, {VALUE: value(number)})
    jar(tmp_path / "real/app.jar", {MANIFEST: "Class-Path: dep.jar\n"})
    jar(tmp_path / "real/up.jar", {MANIFEST: "Class-Path: ../b.jar\n"})
    jar(tmp_path / "lower.jar", {MANIFEST.lower(): "Class-Path: a.jar\n"})
    jar(tmp_path / "twice.jar", {MANIFEST: "Class-Path: a.jar\nClass-Path: plain\n"})
    (tmp_path / "link/app.jar").symlink_to("../real/app.jar")
    (tmp_path / "link/folder").symlink_to("../real")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "bom.pom").write_text("<project/>")
    (tmp_path / "empty.jar").touch()
    whole = (tmp_path / "a.jar").read_bytes()
    (tmp_path / "cut.jar").write_bytes(whole[:-30])
    (tmp_path / "script").write_bytes(b'#!/bin/sh\nexec java -jar "$0"\n' + whole)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def found(path):
    """The number of the lib.Value that `java` and we find, or 0."""
    jdk = find_jdk()
    whole = f"{java_classes(PROBE)}{os.pathsep}{path}"
    command = [jdk.tool("java"), "-Xint", "-XX:+UseSerialGC", "-cp", whole, "Probe"]
    number = int(subprocess.check_output(command))
    sources = open_class_path(class_path_entries(path), jdk.version)
    ours = next(filter(None, (source.read("lib/Value") for source in sources)), None)
    assert ours == (value(number) if number else None)
    return number


@pytest.mark.parametrize(
    ("path", "number"),
    [
        ("absent:bom.pom:empty.jar:cut.jar:loop:absent/*:a.jar/*:classes", 2),
        ("absent::a.jar", 1),
        ("absent:", 1),
        ("absent/../classes", 2),
        ("plain", 6),
        ("script", 4),
        ("a.jar/", 4),
        ("mixed/*:upper/*", 7),
        ("hidden/*", 9),
        ("folders/*", 3),
        ("*.jar:upper/*.JAR", 0),
        ("link/app.jar", 10),
        ("link/folder/up.jar", 5),
        ("link/folder/../b.jar", 5),
        ("lower.jar:b.jar", 4),
        ("twice.jar", 6),
    ],
)
def test_entries(root, path, number):
    assert found(path) == number


@pytest.mark.parametrize(
    ("manifest", "number"),
    [
        ("Class-Path: app.jar bom.pom cut.jar absent.jar a.jar\n", 4),
        ("Class-Path: classes a.jar/ upper/*\n", 5),
        ("Class-Path: classes/\n", 2),
        ("Class-Path: .\n", 1),
        ("Class-Path: link/app.jar\n", 11),
        ("Class-Path: link/folder/../dep.jar\n", 11),
        ("Class-Path: a%20b+c.jar\n", 12),
        ("Class-Path: file://{root}/a.jar\n", 4),
        ("Class-Path: FILE:plain\n", 6),
        ("Class-Path: jar:file:{root}/a.jar!/ {root}/plain\n", 6),
        ("A: b\rclass-path: a.\r jar\r", 4),
        ("Class-Path: a.jar", 5),
        ("A: b\n\nName: x\nClass-Path: a.jar\n", 5),
        ("Class-Path: a.jar\nnonsense\n", 5),
    ],
)
def test_a_manifests_class_path(root, manifest, number):
    jar(root / "app.jar", {MANIFEST: manifest.format(root=root)})
    assert found(f"app.jar{os.pathsep}b.jar") == number


@pytest.mark.parametrize(
    ("manifest", "versions", "number"),
    [
        ("Multi-Release: TRUE\r\n", (9, 11, 99), 11),
        ("Multi-Release: true\n", (7, 8), 8),
        ("Multi-Release: truer\n", (9,), 1),
        ("A: b\n\nName: x\nMulti-Release: true\n", (9,), 1),
    ],
)
def test_multi_release_jars(root, manifest, versions, number):
    entries = {f"META-INF/versions/{n}/{VALUE}": value(n) for n in versions}
    jar(root / "app.jar", {MANIFEST: manifest, VALUE: value(1), **entries})
    assert found("app.jar") == number
