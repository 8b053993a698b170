"""The bytecode verifier refuses what a JVM refuses, and nothing else."""

import subprocess

import numpy as np
import pytest

import graal_py
from graal_py.classfile.jdk import find_jdk
from graal_py.java.blocks import map_blocks
from graal_py.java.verifier import verify_bytecode
from tests.support.bytecode import write_class
from tests.support.graphs import virtual_machine
from tests.support.java import JDKS, compile_java, java_classes

SIGNATURE = "run([FJLjava/lang/Object;I)V"  # The locals are 0, 1 and 2, 3, 4.
NEW = "new java/lang/Object"
INIT = "invokespecial java/lang/Object.<init>:()V"
LENGTH = "invokevirtual java/lang/String.length:()I"

REFUSED = {
    "iadd; return": "the operand stack underflows",
    "iconst_0; " * 9 + "return": "the operand stack overflows",
    "fconst_0; iconst_0; iadd; return": "expected int, found float",
    "lload_1; pop; return": "a long or double is split",
    "lload_1; iconst_0; swap; return": "a long or double is split",
    "iload 5; return": "expected int, found no value",
    "iload_0; return": "expected int, found float[]",
    "iinc 0 1; return": "expected int, found float[]",
    "iconst_0; istore_2; lload_1; return": "expected long, found no value",
    "lconst_0; lstore_3; iload 4; return": "expected int, found no value",
    "iconst_0; istore 8; return": "no room for local variable 8",
    "iconst_0; ireturn": "ireturn in a method that returns void",
    "nop": "control leaves the instructions",
    "goto 1": "control leaves the instructions",
    "goto 100; return": "control leaves the instructions",
    "iload 4; ifeq end; iconst_0; end: return": "paths meet with different operand stacks",
    "top: iconst_0; goto top": "paths meet with different operand stacks",
    "iconst_0; iload 4; ifeq end; i2f; end: pop; return": "different operand stacks",
    "iload 4; ifeq end; fconst_0; fstore 4; end: iload 4; return": "expected int, found no value",
    "aload_0; iconst_0; iaload; return": "expected int[], found float[]",
    "aload_3; iconst_0; iconst_0; iastore; return": "expected int[], found java.lang.Object",
    "aload_3; arraylength; return": "expected an array, found java.lang.Object",
    "aload_0; iconst_0; aaload; return": "expected java.lang.Object[], found float[]",
    f"aload_3; {LENGTH}; return": "expected java.lang.String, found java.lang.Object",
    f"ldc a; iload 4; ifeq x; pop; aload_0; x: {LENGTH}; return": "found float[] or java.lang.Str",
    "aload_0; getfield java/lang/Integer.value:I; return": "expected java.lang.Integer",
    "aload_0; invokestatic java/util/Arrays.sort:([J)V; return": "expected long[], found float[]",
    "aload_3; athrow": "expected java.lang.Throwable",
    "a: nop; b: return; catch a b b java/lang/String": "expected java.lang.Throwable",
    f"{NEW}; monitorenter; return": "found an unconstructed java.lang.Object",
    f"aload_3; {INIT}; return": "a constructor of java.lang.Object gets java.lang.Object",
    f"new java/lang/Error; {INIT}; return": "gets an unconstructed java.lang.Error",
    "invokestatic java/lang/Math.<clinit>:()V; return": "may not call <clinit>",
    "new [I; return": "this new is malformed",
    "iconst_1; iconst_1; multianewarray [I 2; return": "this multianewarray is malformed",
    "ret 4": "a ret has no single return address",
    "jsr s; return; s: astore 5; aload 5; return": "found a return address",
    "jsr s; return; s: istore 5; return": "expected int, found a return address",
    "0xfe; return": "malformed",
    "0xe0; return": "not a valid class file",
    "iconst_0; iconst_0; 0xc4 0x60 0x00 0x00; return": "not a valid class file",
    "0x11 0x00": "not a valid class file",
    "a: nop; b: return; catch b a b": "not a valid class file",
    "": "not a valid class file",
}
ACCEPTED = [
    "aconst_null; iconst_0; aaload; arraylength; return",
    "lload_1; iconst_0; dup_x2; pop; dup2_x1; pop2; pop; pop2; return",
    "iload 4; ifeq end; fconst_0; fstore 4; end: return",
    "iconst_0; istore_1; fconst_0; fstore_2; iload_1; fload_2; return",
    f"{NEW}; astore 5; aload 5; {INIT}; aload 5; aload_3; if_acmpeq end; end: return",
    f"aload_3; checkcast java/lang/String; {LENGTH}; return",
    "aload_0; checkcast [I; iconst_0; iaload; return",
    "jsr s; jsr s; return; s: astore 5; iinc 4 1; ret 5",
    "return; iadd",
]

LOADER = """
class Loader {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            try {
                Class.forName(name);
                System.out.println("accepted");
            } catch (VerifyError | ClassFormatError error) {
                System.out.println("refused");
            }
        }
    }
}
"""


@pytest.mark.parametrize(("code", "problem"), REFUSED.items())
def test_refused(code, problem, tmp_path):
    with pytest.raises(graal_py.CompileError) as raised:
        graal_py.compile(write_class(tmp_path, "Bad", {SIGNATURE: code}))
    assert problem in str(raised.value)
    assert str(raised.value).startswith(("Bad.run: the bytecode does not verify", "Bad.class"))


@pytest.mark.parametrize("code", ACCEPTED)
def test_accepted(code, tmp_path):
    assert "kernel &run" in graal_py.compile(write_class(tmp_path, "Good", {SIGNATURE: code})).hsail


def test_the_jvm_agrees(tmp_path):
    codes = [*REFUSED, *ACCEPTED]
    names = [write_class(tmp_path, f"C{i}", {SIGNATURE: c}).stem for i, c in enumerate(codes)]
    command = [find_jdk().tool("java"), "-cp", f"{java_classes(LOADER)}:{tmp_path}", "Loader"]
    verdicts = subprocess.check_output([*command, *names], text=True).split()
    expected = dict.fromkeys(REFUSED, "refused") | dict.fromkeys(ACCEPTED, "accepted")
    assert dict(zip(codes, verdicts, strict=True)) == expected


def test_a_callee_is_named_with_its_caller(tmp_path):
    methods = {"run(I)V": "invokestatic Bad.f:()V; return", "f()V": "pop; return"}
    with pytest.raises(graal_py.CompileError, match=r"in Bad\.f, called from Bad\.run"):
        graal_py.compile(write_class(tmp_path, "Bad", methods))


def test_an_array_cast_that_can_only_fail_is_valid():
    source = """class Casts {
        static void run(Object[] objects, int[] out, int gid) {
            Object any = objects;
            out[0] = any instanceof int[] ints ? ints[0] : 5;
            out[1] = (int) ((float[]) (Object) out)[0];
        }
    }"""
    out = np.zeros(2, np.int32)
    with pytest.raises(graal_py.JavaException, match="ClassCastException"):
        compile_java(source).launch(1, None, out)
    assert out.tolist() == [5, 0]


@pytest.mark.parametrize("jdk", JDKS, ids=lambda home: home.name)
def test_the_jdks_own_code_verifies(jdk):
    meta = virtual_machine("class Empty {}", jdk).meta
    names = "util/Formatter util/concurrent/ConcurrentHashMap util/stream/Collectors io/File"
    methods = [m for name in names.split() for m in meta.lookup(f"java/{name}").methods.values()]
    assert len(methods) > 300
    for method in filter(lambda method: method.code, methods):
        verify_bytecode(method, map_blocks(method.code))
