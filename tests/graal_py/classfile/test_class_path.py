"""Classes are found where `java` would find them."""

import os
import shutil
import struct
import subprocess
import zipfile

import numpy as np
import pytest

import graal_py
from graal_py.classfile.classpath import Jar
from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.jimage import JImage
from tests.support.bytecode import class_file, write_class
from tests.support.java import JDKS, java_classes

KERNEL = {"run([II)V": "aload_0; iload_1; invokestatic lib/Value.get:()I; iastore; return"}


def value(number):
    return class_file("lib/Value", {"get()I": f"bipush {number}; ireturn"})


def jar(path, entries, manifest=""):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"META-INF/MANIFEST.MF": manifest, **entries}.items():
            archive.writestr(name, data)
    return path


def result(target, **options):
    out = np.zeros(1, np.int32)
    graal_py.compile(target, **options).launch(1, out)
    return out[0]


@pytest.fixture
def main(tmp_path):
    return write_class(tmp_path / "my classes", "app/deep/Main", KERNEL)


def test_a_class_file_brings_the_root_of_its_package(main, monkeypatch):
    write_class(main.parents[2], "lib/Value", {"get()I": "iconst_4; ireturn"})
    assert result(main) == 4
    monkeypatch.chdir(main.parent)
    assert result("Main.class") == 4
    monkeypatch.chdir(main.parents[2])
    assert result("app.deep.Main") == 4


def test_the_first_entry_wins_and_missing_ones_are_passed_over(main, tmp_path):
    one, two = (jar(tmp_path / f"jar {n}.jar", {"lib/Value.class": value(n)}) for n in (1, 2))
    assert result(main, classpath=[tmp_path / "absent.jar", one, two]) == 1
    assert result("app.deep.Main", classpath=f"{two}{os.pathsep}{main.parents[2]}") == 2


def test_a_star_stands_for_the_jars_of_a_folder(main, tmp_path):
    jar(tmp_path / "lib" / "a.jar", {})
    jar(tmp_path / "lib" / "b.zip", {"lib/Value.class": value(1)})
    jar(tmp_path / "lib" / "c.JAR", {"lib/Value.class": value(2)})
    assert result(main, classpath=f"{tmp_path}/lib/*") == 2


def test_a_source_file_compiles_beside_a_file_that_is_no_jar(tmp_path):
    (tmp_path / "cut.jar").write_text("PK")
    plain = jar(tmp_path / "plain", {"lib/Value.class": value(6)})
    source = "class Main { static void run(int[] a, int i) { a[i] = lib.Value.get(); } }"
    (tmp_path / "Main.JAVA").write_text(source)
    assert result(tmp_path / "Main.JAVA", classpath=[tmp_path / "cut.jar", plain]) == 6


def test_an_extension_in_upper_case_counts_only_for_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    methods = {"run([II)V": "aload_0; iload_1; iconst_3; iastore; return"}
    file = write_class(tmp_path, "demo/Java", methods)
    assert result("demo.Java") == 3
    assert result(file.rename("JAVA.CLASS")) == 3


def test_a_jars_names_are_utf_8_though_it_does_not_say_so(tmp_path):
    path = jar(tmp_path / "a.jar", {"Gr__n.class": "its bytes"})
    path.write_bytes(path.read_bytes().replace(b"Gr__n", "Grün".encode()))
    assert Jar(path, 17).read("Grün") == b"its bytes"


def test_a_manifest_extends_the_class_path(main, tmp_path):
    jar(tmp_path / "more jars" / "value.jar", {"lib/Value.class": value(3)})
    manifest = "Class-Path: app.jar absent.jar more%20ja\r\n rs/value.jar\r\nOther: x\r\n"
    assert result(main, classpath=[jar(tmp_path / "app.jar", {}, manifest)]) == 3


def test_the_class_path_cannot_replace_the_jdks_classes(tmp_path):
    write_class(tmp_path, "java/lang/Integer", {"signum(I)I": "bipush 9; ireturn"})
    code = "aload_0; iload_1; iconst_5; invokestatic java/lang/Integer.signum:(I)I; iastore; return"
    assert result(write_class(tmp_path, "Main", {"run([II)V": code})) == 1


NAMES = """package größe.数;

class Äußere {
    static class Innere𠮷 {
        static void run(int[] 結果, int gid) {
            結果[gid] = "é𠮷".length() / (1 - gid);
        }
    }
}
"""


@pytest.mark.parametrize("as_jar", [False, True])
def test_nested_classes_with_names_beyond_ascii(as_jar, tmp_path):
    classes = java_classes(NAMES)
    if as_jar:
        classes = shutil.make_archive(tmp_path / "names", "zip", classes)
    for name in ("größe.数.Äußere$Innere𠮷", "größe.数.Äußere.Innere𠮷"):
        kernel, out = graal_py.compile(name, classpath=[classes]), np.zeros(2, np.int32)
        with pytest.raises(graal_py.JavaException) as raised:
            kernel.launch(2, out)
        assert str(raised.value.stack_trace[0]) == "größe.数.Äußere$Innere𠮷.run(Äußere.java:6)"
        assert out[0] == 3
        assert kernel.hsail.isascii()


def test_a_source_file_with_crlf_in_a_package_under_a_path_with_spaces(tmp_path):
    folder = tmp_path / "my sources" / "demo"
    folder.mkdir(parents=True)
    (folder / "Helper.java").write_text("package demo; class Helper { static int one = 1; }")
    lines = ["/*", "package not.this.one;", "*/ package demo;", "class Main {"]
    lines += ["static void run(int[] a, int gid) {", "a[Helper.one] = 1; } }"]
    (folder / "Main.java").write_bytes("\r\n".join(lines).encode())
    with pytest.raises(graal_py.JavaException, match=r"demo\.Main\.run\(Main\.java:6\)"):
        result(folder / "Main.java")


@pytest.mark.parametrize("home", JDKS, ids=lambda home: home.name)
def test_the_image_gives_what_the_jdk_itself_reads(home):
    source = """class Dump {
        public static void main(String[] names) throws Exception {
            for (String name : names) ClassLoader.getSystemResourceAsStream(name + ".class")
                .transferTo(System.out);
            System.out.flush();
        }
    }"""
    names = ["java/lang/Object", "java/util/Map$Entry", "javax/tools/Tool", "sun/nio/cs/UTF_8"]
    command = [find_jdk(home).tool("java"), "-cp", java_classes(source, home), "Dump", *names]
    image = JImage(home / "lib" / "modules")
    assert b"".join(map(image.read_class, names)) == subprocess.check_output(command)
    assert not any(image.read_class(f"java/lang/Absent{number}") for number in range(200))
    assert image.read_class("no/such/Package") is None


def test_a_newer_jdks_classes_are_tried(tmp_path, monkeypatch):
    def read_as_newer(image, name, read=JImage.read_class):
        data = read(image, name)
        return data and data[:6] + (71).to_bytes(2) + data[8:]

    monkeypatch.setattr(JImage, "read_class", read_as_newer)
    code = "aload_0; iload_1; iconst_5; invokestatic java/lang/Integer.signum:(I)I; iastore; return"
    assert result(write_class(tmp_path, "Main", {"run([II)V": code})) == 1


def test_an_unknown_image_format_is_named(main, tmp_path):
    (tmp_path / "release").write_text('JAVA_VERSION="28"')
    (tmp_path / "bin").symlink_to(JDKS[0] / "bin")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "modules").write_bytes(struct.pack("=7I", 0xCAFEDADA, 0x10001, *[0] * 5))
    with pytest.raises(graal_py.CompileError, match=r"modules has the image format 1\.1"):
        result(main, jdk=tmp_path)
