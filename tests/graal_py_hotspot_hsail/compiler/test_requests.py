"""Whole compilations in the disk cache."""

import pickle
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import graal_py
from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine
from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE
from tests.support.java import JDKS, compile_java, java_classes

KERNEL = """
class K {
    static final java.util.List<String> NAMES = java.util.List.of("a", "bc");
    static int launches;
    static void run(int[] out, int i) {
        java.util.function.IntSupplier length = () -> NAMES.get(i).length();
        out[i] = Helper.scale() * length.getAsInt() + launches;
        if (i == 1) launches++;
    }
}
class Helper { static int scale() { return SCALE; } }
"""


@pytest.fixture
def compilations(monkeypatch):
    """Has the facts of each compilation that really takes place."""
    seen, original = [], ExecutionEngine.compile

    def compile(self, *arguments, **keywords):
        seen.append(keywords.get("facts"))
        return original(self, *arguments, **keywords)

    monkeypatch.setattr(ExecutionEngine, "compile", compile)
    return seen


def source(scale):
    return KERNEL.replace("SCALE", str(scale))


def results(kernel, count=2, dtype=np.int32):
    kernel.launch(count, out := np.zeros(count, dtype))
    return out.tolist()


def test_a_cached_kernel_has_its_own_heap_with_the_first_statics(compilations):
    first = compile_java(source(10))
    assert [results(first), results(first)] == [[10, 20], [11, 21]]
    second = compile_java(source(10))
    assert (results(second), second.hsail, len(compilations)) == ([10, 20], first.hsail, 1)
    assert results(pickle.loads(pickle.dumps(second))) == [11, 21]


def test_a_vectorized_method_is_cached_apart_from_its_namesakes(compilations):
    def apply(scale, method):
        classes = java_classes(f"""class K {{
            static int f(int x) {{ return Helper.of(() -> x); }}
            static long f(long x) {{ return -x; }}
        }}
        class Helper {{ static int of(java.util.function.IntSupplier x) {{
            return {scale} / x.getAsInt();
        }} }}""")
        return graal_py.vectorize(classes / "K.class", method)

    for _ in range(2):
        functions = apply(6, "f(I)I"), apply(6, "f(J)J"), apply(8, "f(I)I")
        assert [function(2, device="sim") for function in functions] == [3, -2, 4]
    count = len(compilations)
    cached = pickle.loads(pickle.dumps(apply(8, "f(I)I")))
    with pytest.raises(graal_py.JavaException, match=r"K\.java:6"):
        cached(0, device="sim")
    assert len(compilations) == count


def test_a_cached_kernel_knows_its_lines():
    errors = []
    for _ in range(2):
        with pytest.raises(graal_py.JavaException) as caught:
            results(compile_java(source(1)), 3)
        errors.append(str(caught.value))
    assert errors[0] == errors[1]
    assert "K.java:6" in errors[1]


@pytest.mark.parametrize("place", ["folder", "jar"])
def test_a_changed_class_is_noticed(place, tmp_path):
    (tmp_path / "main").mkdir()
    main = shutil.copy(java_classes(source(1)) / "K.class", tmp_path / "main")
    for scale in 1, 2, 1:
        helper = java_classes(source(scale)) / "Helper.class"
        shutil.copy(helper, tmp_path)
        with zipfile.ZipFile(tmp_path / "lib.jar", "w") as jar:
            jar.write(helper, helper.name)
        kernel = graal_py.compile(main, classpath=tmp_path / ("lib.jar" if place == "jar" else ""))
        assert results(kernel) == [scale, 2 * scale]


def test_a_class_that_now_hides_another_is_noticed(tmp_path):
    main, path = shutil.copy(java_classes(source(1)) / "K.class", tmp_path), java_classes(source(1))
    assert results(graal_py.compile(main, classpath=path)) == [1, 2]
    shutil.copy(java_classes(source(3)) / "Helper.class", tmp_path)
    assert results(graal_py.compile(main, classpath=path)) == [3, 6]


def test_a_new_subclass_of_a_parameter_is_noticed(tmp_path, compilations):
    classes = java_classes("""
        class K { int f() { return 1; } static void run(K k, int[] a, int i) { a[i] = k.f(); } }
        class Heir extends K { int f() { return 12345; } }""")
    main = shutil.copy(classes / "K.class", tmp_path)
    assert "12345" not in graal_py.compile(main).hsail
    shutil.copy(classes / "Heir.class", tmp_path)
    assert "12345" in graal_py.compile(main).hsail


def test_each_option_and_each_jdk_has_its_own_entry(compilations):
    main = java_classes(source(1)) / "K.class"
    choices = [{"jdk": jdk} for jdk in JDKS] + [{"math": "fast"}, {"disable": ["scheduling"]}]
    for keywords in choices * 2:
        graal_py.compile(main, **keywords)
    assert len(compilations) == len(choices)


@pytest.mark.parametrize(
    ("field", "value", "is_cached"),
    [("static final double DRAWN = Math.random();", "DRAWN", False), ("", "Math.random()", True)],
)
def test_random_numbers_are_not_frozen(field, value, is_cached, compilations):
    text = f"class K {{ {field} static void run(double[] out, int i) {{ out[i] = {value}; }} }}"
    drawn = {results(compile_java(text), 1, np.float64)[0] for _ in range(3)}
    assert (len(drawn), len(compilations)) == (3, 1 if is_cached else 3)


def test_a_warning_comes_each_time():
    text = """class K { static int x; static void run(int[] a, int i) { a[i] = Late.y + x; } }
        class Late { static int y; static { K.x = 5; } }"""
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match="the initialiser of Late sets"):
            compile_java(text)


def test_specialised_code_is_cached_for_its_facts(compilations, monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, "always")
    for count in 2, 1, 2, 1:
        assert results(compile_java(source(5)), count) == [5, 10][:count]
    assert [facts and facts.work_items for facts in compilations] == [None, 2, 1]


def test_specialised_code_does_not_outlive_its_classes(monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, "always")
    assert [results(compile_java(source(scale))) for scale in (1, 2)] == [[1, 2], [2, 4]]


WARM_RUN = """
import sys
from graal_py.meta import access
from graal_py_hotspot_hsail.cli.main import main
read, original = [], access.MetaAccess.read
access.MetaAccess.read = lambda meta, name: read.append(name) or original(meta, name)
main(["run", sys.argv[1], "zeros:2", "--range", "2", "--device", "cpu"], standalone_mode=False)
print(*read, *sys.modules)
"""


def test_a_warm_run_needs_no_compiler_and_reads_few_classes(tmp_path):
    (file := tmp_path / "K.java").write_text(source(10))
    command = [sys.executable, "-c", WARM_RUN, file]
    cold, warm = (subprocess.check_output(command, text=True) for _ in range(2))
    assert cold.splitlines()[0] == warm.splitlines()[0] == "out: int32[2] [10, 20]"
    spared = {
        "java/lang/String",
        "java/util/ImmutableCollections",
        "subprocess",
        "graal_py.graph",
        "graal_py.nodes",
        "graal_py.java",
        "graal_py.phases",
        "graal_py_hsail.lir",
        "graal_py_hsail.asm.parser",
        "graal_py_hsail.asm.assembler",
        "graal_py_hsail.devices.ssa",
        "graal_py_hsail.devices.cpu.finalizer",
    }
    assert spared <= set(cold.split())
    assert not spared & set(warm.split())


def test_a_cached_kernel_can_go_on_to_interpret_and_compile(compilations):
    text = """class K {
        static final java.util.Map<String, Integer> SIZES = java.util.Map.of("big", 7);
        static void run(Object key, int[] out, int i) { out[i] = SIZES.get("" + key); }
        record Key(String name) { public String toString() { return name; } } }"""
    for _ in range(2):
        kernel, out = compile_java(text), np.zeros(1, np.int32)
        kernel.launch(1, kernel.new("Key", "big"), out)
        assert out.tolist() == [7]
    assert len(compilations) == 3
