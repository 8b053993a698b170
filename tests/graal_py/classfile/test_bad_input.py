"""Bad input gets one CompileError that says what is wrong, and never another exception."""

import random
import zipfile

import pytest

import graal_py
from graal_py.classfile.classpath import MAX_CLASS_SIZE
from graal_py.classfile.model import ABSTRACT, FINAL, INTERFACE
from graal_py.java.blocks import MAX_HANDLERS
from tests.support.bytecode import class_file, write_class
from tests.support.graphs import verifying
from tests.support.java import java_classes

EMPTY = {"run(I)V": "return"}


def refusal(target, method="run", **options):
    with pytest.raises(graal_py.CompileError) as raised:
        graal_py.compile(target, method, **options)
    return str(raised.value)


@pytest.mark.parametrize("data", [b"", b"hello", b"PK\3\4" + bytes(60), b"\xca\xfe\xba\xbe"])
def test_not_a_class_and_not_a_jar(data, tmp_path):
    for name in ("Foo.class", "foo.jar"):
        (tmp_path / name).write_bytes(data)
    assert "Foo.class is not a valid class file" in refusal(tmp_path / "Foo.class")
    assert "cannot read the jar" in refusal("Foo", classpath=[tmp_path / "foo.jar"])


@pytest.mark.parametrize("name", ["Absent.class", "Absent.java", "Folder.class"])
def test_no_such_file(name, tmp_path):
    (tmp_path / "Folder.class").mkdir()
    assert refusal(tmp_path / name).startswith(f"cannot read {tmp_path / name}: ")


def test_a_jar_in_the_place_of_a_class():
    assert "class path (-cp)" in refusal("app.jar")


@pytest.mark.parametrize("link", ["superclass", "interfaces"])
def test_cyclic_inheritance(link, tmp_path):
    for name, parent in ("AB", "BC", "CB"):
        parents = {"superclass": parent} if link == "superclass" else {"interfaces": [parent]}
        write_class(tmp_path, name, EMPTY, **parents)
    assert refusal(tmp_path / "A.class") == "the inheritance of B is cyclic or too deep"


@pytest.mark.parametrize(
    ("link", "flags", "problem"),
    [
        ({"superclass": "B"}, INTERFACE | ABSTRACT, "A extends B, which is an interface"),
        ({"superclass": "B"}, FINAL, "A extends B, which is final"),
        ({"interfaces": ["B"]}, 0, "A implements B, which is not an interface"),
    ],
)
def test_a_parent_that_has_changed(link, flags, problem, tmp_path):
    write_class(tmp_path, "B", flags=flags)
    assert problem in refusal(write_class(tmp_path, "A", EMPTY, **link))


def test_a_lattice_of_interfaces_is_searched_once(tmp_path):
    for level in range(40):
        parents = [f"{side}{level - 1}" for side in "LR" if level]
        for side in "LR":
            write_class(tmp_path, f"{side}{level}", interfaces=parents, flags=INTERFACE | ABSTRACT)
    file = write_class(tmp_path, "A", {"run(I)V": "getstatic L39.absent:I; return"})
    assert "L39 has no field absent" in refusal(file)


USES = """class User {
    static void run(int[] a, int gid) {
        a[gid] = Helper.twice(gid);
    }
    static void overloaded(int gid) {}
    static void overloaded(long[] a, int gid) {}
}
class Helper { static int twice(int x) { return 2 * x; } }
"""


@pytest.fixture
def user(tmp_path):
    (tmp_path / "User.class").write_bytes((java_classes(USES) / "User.class").read_bytes())
    return tmp_path / "User.class"


def test_a_missing_class_says_who_needs_it(user, tmp_path):
    assert refusal(user).startswith("User.java:3: cannot find the class Helper\n")
    assert "-cp" in refusal(user)
    write_class(tmp_path, "Helper", superclass="lib/Base")
    assert refusal(user).startswith("User.java:3: cannot find the class lib.Base, which Helper")


def test_a_stale_or_misplaced_class(user, tmp_path):
    write_class(tmp_path, "Helper")
    assert refusal(user).startswith("User.java:3: Helper has no method twice(I)I")
    (tmp_path / "Helper.class").write_bytes(class_file("lib/Helper"))
    assert "holds the class lib.Helper" in refusal(user)


def test_a_missing_or_overloaded_method_lists_the_candidates(user):
    assert "has no method named walk" in refusal(user, "walk")
    assert "run([II)V, overloaded(I)V, overloaded([JI)V" in refusal(user, "walk")
    assert refusal(user, "overloaded").endswith(": overloaded(I)V, overloaded([JI)V")
    assert "kernel &overloaded" in graal_py.compile(user, "overloaded([JI)V").hsail


def test_no_jdk(user, tmp_path, monkeypatch):
    assert "is not the home of a JDK" in refusal(user, jdk=tmp_path)
    (tmp_path / "release").write_text('JAVA_VERSION="1.8.0_402"')
    assert "too old" in refusal(user, jdk=tmp_path)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert refusal(user).startswith("cannot find a JDK\n    hint: install a JDK 17 or later")


def test_a_name_cannot_lead_out_of_the_class_path(tmp_path):
    write_class(tmp_path, "Outside", {"f()V": "return"})
    file = write_class(tmp_path / "in", "A", {"run(I)V": "invokestatic ../Outside.f:()V; return"})
    assert "not a valid class name" in refusal(file)


def test_the_limit_on_a_classs_size(tmp_path):
    with (tmp_path / "Big.class").open("wb") as file:
        file.truncate(MAX_CLASS_SIZE + 1)
    assert "larger than the limit of 64 MiB" in refusal(tmp_path / "Big.class")
    with zipfile.ZipFile(tmp_path / "bomb.jar", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as jar:
        jar.write(tmp_path / "Big.class", "Big.class")
    assert "larger than the limit of 64 MiB" in refusal("Big", classpath=[tmp_path / "bomb.jar"])


def test_the_limit_on_handlers(tmp_path):
    code = "a: nop; b: return" + "; catch a b b" * (MAX_HANDLERS + 1)
    assert "exception handlers" in refusal(write_class(tmp_path, "A", {"run(I)V": code}))


def test_the_limit_on_subroutines(tmp_path):
    levels = [f"s{n}: astore {n + 1}; jsr s{n + 1}; jsr s{n + 1}; ret {n + 1}" for n in range(30)]
    code = "\n".join(["jsr s0; return", *levels, "s30: astore 31; ret 31"])
    assert "subroutines" in refusal(write_class(tmp_path, "A", {"run(I)V": code}, max_locals=40))


def test_the_limit_on_initialisers_that_start_one_another(tmp_path):
    for n in range(300):
        call = f"invokestatic I{n + 1}.f:()V; return"
        write_class(tmp_path, f"I{n}", {"<clinit>()V": call, "f()V": "return", **EMPTY})
    assert "initialisers nest more than 64 deep" in refusal(tmp_path / "I0.class")


def call_tree(folder, depth):
    """Each level calls the next one twice."""
    twice = "iload_0; invokestatic A.f{0}:(I)I; invokestatic A.f{0}:(I)I; iload_0; ixor; ireturn"
    methods = {f"f{n}(I)I": twice.format(n + 1) for n in range(depth)}
    methods[f"f{depth}(I)I"] = "iload_0; iload_0; imul; ireturn"
    run = "aload_0; iload_1; iload_1; invokestatic A.f0:(I)I; iastore; return"
    return write_class(folder, "A", methods | {"run([II)V": run})


def test_inlining_a_tree_of_calls_stays_within_a_few_budgets(tmp_path, monkeypatch):
    monkeypatch.setattr("graal_py.java.inlining.NODE_BUDGET", 500)
    monkeypatch.setattr("graal_py.java.inlining._LEAST_NODE_BUDGET", 5)
    assert graal_py.compile(call_tree(tmp_path, 40)).hsail.count("\n") < 8000


def test_inlining_that_adds_no_nodes_ends_too(tmp_path, monkeypatch):
    monkeypatch.setattr("graal_py.java.inlining.NODE_BUDGET", 500)
    call = "invokestatic A.f{}:()V; "
    methods = {f"f{n}()V": call.format(n + 1) * 2 + "return" for n in range(40)}
    methods |= {"f40()V": "return", "run(I)V": call.format(0) + "return"}
    assert "call &" in graal_py.compile(write_class(tmp_path, "A", methods)).hsail


@pytest.mark.parametrize(("limit", "problem"), [("NODES", "nodes"), ("FUNCTIONS", "methods")])
def test_the_limits_on_a_program(limit, problem, tmp_path, monkeypatch):
    monkeypatch.setattr(f"graal_py.program.MAX_{limit}", 30)
    assert f"more than 30 {problem}" in refusal(call_tree(tmp_path, 40), inline_everything=False)


VICTIM = """
import java.util.function.IntUnaryOperator;

class Victim {
    static final long SCALE = 1L << 40;
    static int[] table = {1, 2, 3};
    float weight;
    Victim next;

    double weigh(char c) { return weight * c + (next == null ? 0.5 : next.weight); }

    static void run(int[] a, byte[][] b, Victim v, int gid) {
        IntUnaryOperator step = x -> x + gid;
        for (int i = 0; i < a.length; i += 2) {
            switch (a[i]) {
                case 0, 1, 2 -> a[gid] = step.applyAsInt(table[i]);
                case 3 -> b[i][gid] = (byte) (SCALE / a[i] >>> 3);
                default -> v.next = new Victim();
            }
            try {
                a[i] %= (int) v.weigh('x');
            } catch (ArithmeticException e) {
                a[i] = switch (gid) { case 7 -> 1; case 7000 -> 2; default -> 3; };
            }
        }
    }
}
"""


def mutate(data, rng, start=0):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.randrange(start, len(data))
        nearby = (data[at] + rng.choice([-1, 1])) % 256
        data[at] = rng.choice([0, 255, nearby, nearby, rng.randrange(256), rng.choice(data)])
    return bytes(data)


def survives(target, **options):
    try:
        with verifying():
            graal_py.compile(target, **options)
    except graal_py.CompileError:
        return False
    return True


def test_mutated_classes(tmp_path, pytestconfig):
    data = (java_classes(VICTIM, None, "-g:none") / "Victim.class").read_bytes()
    outcomes = set()
    for seed in range(5000 if pytestconfig.getoption("sweep") else 30):
        rng = random.Random(seed)
        # Half of them spare the constant pool, and so get further.
        mutant = mutate(data, rng, rng.choice([0, data.rindex(b"Lookup")]))
        (tmp_path / "Victim.class").write_bytes(mutant)
        outcomes.add(survives(tmp_path / "Victim.class"))
    assert outcomes == {True, False}


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_mutated_jars(method, tmp_path, pytestconfig):
    with zipfile.ZipFile(path := tmp_path / "a.jar", "w", method) as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Multi-Release: true\nClass-Path: b.jar\n")
        jar.writestr("A.class", class_file("A", EMPTY))
    data, outcomes = path.read_bytes(), set()
    for seed in range(2000 if pytestconfig.getoption("sweep") else 40):
        path.write_bytes(mutate(data, random.Random(seed)))
        outcomes.add(survives("A", classpath=[path]))
    assert outcomes == {True, False}
