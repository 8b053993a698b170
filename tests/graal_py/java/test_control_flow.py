"""Control flow that javac does not write, against the JVM: irreducible loops and subroutines."""

import random

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py.classfile.reader import read_class
from graal_py.graph.cfg import ControlFlowGraph
from graal_py.java.blocks import map_blocks
from tests.fuzzer.judge import examine
from tests.support.bytecode import class_file
from tests.support.oracle import record

CASE = """
public class NAME {
    public static final int RANGE = 40;
    public static void run(int[] a, int[] out, int gid) { out[gid] = NAMECode.f(a, gid); }
    public static Object[] args() { return new Object[] {new int[] {3, 0, -7, 9, 1}, new int[40]}; }
}
"""

# f(int[] a, int x) has `a` in local 0 and `x` in local 1.
WRITTEN = {
    "TwoEntries": """
        iconst_0; istore_2; iload_1; iconst_1; iand; ifeq b
        a: iinc 2 3; iinc 1 -2
        b: iload_2; iconst_3; imul; istore_2; iinc 1 -1; iload_1; ifgt a
        iload_2; ireturn""",
    "FirstEntryFolds": """
        iconst_5; istore_2; iconst_0; ifeq b
        a: iinc 2 7
        b: iinc 1 -3; iload_1; ifgt a
        iload_2; ireturn""",
    "LoopAtEntry": "top: iinc 1 -7; iload_1; ifgt top; iload_1; ireturn",
    "StackRoundALoop": """
        lconst_1; iload_1
        top: dup_x2; i2l; ladd; dup2_x1; pop2; iconst_2; isub; dup; ifgt top
        pop; l2i; ireturn""",
    "HandlerEnteredByFallingThrough": """
        a: aload_0; iload_1; iaload; istore_1; b: aconst_null
        h: ifnull end; iinc 1 100
        end: iload_1; ireturn; catch a b h""",
    "HandlerLoopsBack": """
        a: aload_0; iload_1; iaload; iload_1; iadd; b: ireturn
        h: pop; iinc 1 -3; goto a; catch a b h""",
    "WideForms": "goto_w a; a: 0xc4 0x84 0x00 0x01 0xfc 0x18; 0xc4 0x15 0x00 0x01; ireturn",
    "Subroutine": """
        fconst_2; fstore_3; jsr s; fload_3; f2i; istore_3; jsr_w s; iload_1; iload_3; iadd; ireturn
        s: astore_2; iload_1; iconst_3; imul; istore_1; ret 2""",
    "NestedSubroutines": """
        jsr outer; jsr outer; iload_1; ireturn
        outer: astore_2; jsr inner; iload_1; bipush 30; if_icmpgt done; jsr inner; done: ret 2
        inner: astore_3; iinc 1 5; ret 3""",
    "SubroutineLeftByAJump": """
        top: jsr s; iload_1; ireturn
        s: astore_2; iinc 1 -4; iload_1; ifgt top; ret 2""",
    "FinallySubroutine": """
        a: aload_0; iload_1; iaload; istore_3; b: jsr s; iload_3; iload_1; iadd; ireturn
        h: astore 4; jsr s; aload 4; athrow
        s: astore_2; iload_1; bipush 38; if_icmpeq back; iload_1; iconst_4; if_icmple back
        iconst_m1; ireturn; back: iinc 1 1; ret 2; catch a b h""",
}


def tangle(seed):
    """Blocks that jump anywhere, until local 5 runs out."""
    rng, lines = random.Random(seed), ["iload_1; istore_2; iconst_1; istore_3; iconst_2; istore 4"]
    lines.append("bipush 30; istore 5")
    for block in range(count := rng.randint(4, 8)):
        x, y, z = (rng.randint(1, 4) for _ in range(3))
        operation = rng.choice(["iadd", "ixor", "isub", "imul", "pop", "iconst_1; ior; irem"])
        test = rng.choice([f"iload {y}; iconst_3; iand", f"iload {x}", "iconst_0", "iconst_1"])
        lines += [
            f"b{block}: iinc 5 -1; iload 5; iflt end",
            f"iload {x}; iload {y}; {operation}; istore {z}; iinc {x} {block}",
            f"aload_0; iload {z}; bipush 7; iand; iaload; istore {y}" * (rng.random() < 0.3),
            f"{test}; ifeq b{rng.randrange(count)}",
            f"goto b{rng.randrange(count)}" * (rng.random() < 0.4),
        ]
    lines.append("end: iload_1; iload_2; ixor; iload_3; iadd; iload 4; isub; ireturn")
    return "\n".join([*lines, f"h: pop; iinc 3 9; goto b{rng.randrange(count)}; catch b1 b3 h"])


@pytest.fixture(scope="module")
def codes(pytestconfig):
    count = 300 if pytestconfig.getoption("sweep") else 8
    return WRITTEN | {f"Tangle{seed}": tangle(seed) for seed in range(count)}


@pytest.fixture(scope="module")
def folder(codes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("control_flow")
    for name, code in codes.items():
        (folder / f"{name}Code.class").write_bytes(class_file(f"{name}Code", {"f([II)I": code}))
        (folder / f"{name}.java").write_text(CASE.replace("NAME", name))
    record(find_jdk(), [folder / f"{name}.java" for name in codes], folder, "-cp", folder)
    return folder


def test_results_are_the_jvms(codes, folder, device):
    options = [{"specialize": "always"}, {"inline_everything": False}, {"max_registers": 16}]
    faults = {
        name: examine(folder, name, options[number % 3], [device])
        for number, name in enumerate(codes)
    }
    report = [f"{name}: {fault.details}" for name, fault in faults.items() if fault]
    assert not report, "\n".join(report)


def test_many_tangles_are_irreducible():
    def is_irreducible(code):
        (method,) = read_class(class_file("C", {"f([II)I": code}), "C").methods
        loops = ControlFlowGraph(map_blocks(method.read_code())).loops
        return any(loop.irreducible for loop in loops)

    assert is_irreducible(WRITTEN["TwoEntries"])
    assert sum(is_irreducible(tangle(seed)) for seed in range(8)) >= 4
