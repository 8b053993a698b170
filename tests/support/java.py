"""Java for tests, written inline and compiled once."""

import hashlib
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import graal_py
from graal_py.classfile.jdk import JAVAC_OPTIONS, find_jdk
from graal_py.errors import CompileError
from graal_py_hotspot_hsail.jvm.libraries import api_classes

_CACHE = Path(__file__).parents[2] / ".pytest_cache" / "java"


def _installed_jdks():
    default = find_jdk()
    by_version = {default.version: default.home}
    for home in sorted(default.home.parent.iterdir()):
        try:
            jdk = find_jdk(home)
            jdk.tool("javac")
        except CompileError:
            continue
        by_version.setdefault(jdk.version, jdk.home)
    return list(by_version.values())


# The default one first, then one of each other version that lies beside it.
JDKS = _installed_jdks()


def class_name(source):
    """That of the first class in a source text."""
    return re.search(r"\b(?:class|interface|record|enum) (\w+)", source)[1]


@cache
def _warm_javac(jdk):
    """A javac that stays running, since starting one takes ten times as long as a small class."""
    source = Path(__file__).with_name("WarmJavac.java")
    command = [jdk.tool("java"), "-XX:TieredStopAtLevel=1", "-Xmx256m", source]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, text=True, bufsize=1, start_new_session=True, **pipes)


@cache
def java_classes(source, jdk=None, *options):
    """The folder of a source text's classes. The file is named after its first class."""
    jdk = find_jdk(jdk)
    folder = _CACHE / hashlib.sha256(repr((source, jdk, options)).encode()).hexdigest()[:20]
    if not folder.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=_CACHE))
        file = draft / f"{class_name(source)}.java"
        file.write_text(source, encoding="utf-8")
        javac = _warm_javac(jdk)
        print(*JAVAC_OPTIONS, *options, "-d", draft, file, sep="\t", file=javac.stdin)
        if javac.stdout.readline() != "0\n":
            jdk.javac([file], draft, *options)  # This raises with javac's message.
        try:
            draft.rename(folder)
        except OSError:
            assert folder.exists()  # Another worker got there first.
    return folder


def api_classes_of(source):
    """As `java_classes`, for a source text that uses `graal_py.api`."""
    return java_classes(source, None, "-cp", str(api_classes(find_jdk())))


def compile_java(source, method="run", **options):
    """A Kernel for a method of the first class in a source text."""
    folder = java_classes(source, options.get("jdk"))
    return graal_py.compile(folder / f"{class_name(source)}.class", method, **options)
