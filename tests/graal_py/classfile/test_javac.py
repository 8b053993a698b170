"""javac's output in the disk cache."""

import os
import shutil
import zipfile

import pytest

from graal_py.classfile.jdk import JDK, find_jdk
from graal_py.classfile.target import find_target
from graal_py.errors import CompileError
from tests.support.java import JDKS, java_classes

MAIN = "import lib.*; import extra.*; class Main { static final String S = Text.VALUE + '!'; }"


def text_class(value, package="package lib;"):
    return f'{package} public class Text {{ public static final String VALUE = "{value}"; }}'


class Project:
    """Has Main.java, which builds in a constant from lib.Text, and counts the runs of javac."""

    def __init__(self, folder):
        self.folder, self.runs, self.during_javac = folder, 0, lambda: None
        self.write("src/Main.java", MAIN)
        self.write("src/extra/Unused.java", "package extra; public class Unused {}")
        self.write_jar("from-jar")
        (folder / "classes").mkdir()

    def write(self, name, text):
        (file := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def write_jar(self, value):
        with zipfile.ZipFile(self.folder / "lib.jar", "w") as jar:
            jar.writestr("lib/Text.class", self.compiled(value).read_bytes())

    def compiled(self, value):
        return java_classes(text_class(value), None, "--release", "17") / "lib/Text.class"

    def main(self, jdk=None):
        class_path = [self.folder / "classes", self.folder / "lib.jar"]
        target = find_target(self.folder / "src/Main.java", class_path, find_jdk(jdk))
        return target.sources[0].read("Main")


@pytest.fixture
def project(tmp_path, monkeypatch):
    project, javac = Project(tmp_path), JDK.javac

    def counted(jdk, sources, output, *options):
        log = javac(jdk, sources, output, *options)
        if "-verbose" in options:
            project.runs += 1
            project.during_javac()
        return log

    monkeypatch.setattr(JDK, "javac", counted)
    return project


def test_each_jdk_compiles_once_whatever_else_is_in_the_folder(project):
    first = [project.main(jdk) for jdk in JDKS]
    project.write("src/Other.java", "class Other {}")
    project.write("src/unrelated/Text.java", "not Java")
    assert ([project.main(jdk) for jdk in JDKS], project.runs) == (first, len(JDKS))


def test_whatever_changes_or_hides_a_class_is_noticed(project):
    assert b"from-jar!" in project.main()
    before = (project.folder / "lib.jar").stat()
    project.write_jar("same-len")
    os.utime(project.folder / "lib.jar", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert b"same-len!" in project.main()
    (project.folder / "classes/lib").mkdir()
    shutil.copy(project.compiled("from-class"), project.folder / "classes/lib")
    assert b"from-class!" in project.main()
    project.write("src/lib/Text.java", text_class("from-source"))
    assert b"from-source!" in project.main()
    os.utime(project.folder / "src/lib/Text.java", (0, 0))  # javac takes the newer one.
    assert b"from-class!" in project.main()
    project.write("src/Text.java", text_class("own-package", ""))
    assert b"own-package!" in project.main()
    project.write("src/Main.java", MAIN.replace("!", "?"))
    assert b"own-package?" in project.main()
    assert (project.main(), project.runs) == (project.main(), 7)


def test_a_name_is_watched_if_only_another_source_spells_it_and_oddly(project):
    project.write("src/Main.java", "class Main { static final String S = Middle.M + '!'; }")
    middle = "import lib.*; class Middle { static final String M = T\\u0065\u200bxt.VALUE; }"
    project.write("src/Middle.java", middle)
    assert b"from-jar!" in project.main()
    project.write("src/Text.java", text_class("own-package", ""))
    assert b"own-package!" in project.main()


@pytest.mark.parametrize("problem", ["is ambiguous", "package extra does not exist"])
def test_a_change_that_breaks_the_build_is_noticed(problem, project):
    project.main()
    if problem == "is ambiguous":
        project.write("src/extra/Text.java", text_class("rival", "package extra;"))
    else:
        (project.folder / "src/extra/Unused.java").unlink()
    with pytest.raises(CompileError, match=problem) as caught:
        project.main()
    assert "[loading" not in str(caught.value)


def test_a_change_while_javac_runs_is_not_missed(project):
    project.during_javac = lambda: project.write("src/Main.java", MAIN.replace("!", "?"))
    assert b"from-jar!" in project.main()
    assert b"from-jar?" in project.main()


def test_options_from_the_environment_turn_the_cache_off(project, monkeypatch):
    plain = project.main()
    monkeypatch.setenv("JDK_JAVAC_OPTIONS", "--release 11")
    assert project.main() != plain
    monkeypatch.delenv("JDK_JAVAC_OPTIONS")
    assert (project.main(), project.runs) == (plain, 2)
