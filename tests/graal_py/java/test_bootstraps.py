"""Call sites of LambdaMetafactory that javac would never write, made by changing a descriptor."""

import shutil
import subprocess

import pytest

import graal_py
from graal_py.classfile.jdk import find_jdk
from tests.support.java import java_classes

SOURCE = """public class Site {
    interface Face { long apply(int x); }

    static long ignore(float x) { return 7; }

    static void run(long[] out, int gid) {
        out[0] = ((Face) Site::ignore).apply(5);
    }

    public static void main(String[] args) {
        run(new long[1], 0);
    }
}"""


def constant(text):
    return len(text).to_bytes(2) + text.encode()


@pytest.mark.parametrize("parameter", ["S", "Z", "Ljava/lang/Long;"])
def test_a_conversion_that_a_jvm_does_not_link_is_refused(tmp_path, parameter):
    shutil.copytree(java_classes(SOURCE), tmp_path, dirs_exist_ok=True)
    file = tmp_path / "Site.class"
    file.write_bytes(file.read_bytes().replace(constant("(F)J"), constant(f"({parameter})J")))
    command = [find_jdk().tool("java"), "-cp", tmp_path, "Site"]
    on_the_jvm = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "LambdaConversionException" in on_the_jvm.stderr
    with pytest.raises(graal_py.CompileError, match=r"Site\.java:7: a lambda cannot convert int"):
        graal_py.compile(file)
