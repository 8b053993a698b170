import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support.command_line import COMMAND, environment, graal_py

MODULES = Path(__file__).parents[2] / "graal_py_hsail" / "modules"


def run(target, words, **expected):
    return graal_py("run", target, *words.split(), **expected)


def saved(target, words):
    run(target, f"{words} --out out.npz")
    with np.load("out.npz") as arrays:
        return dict(arrays)


def test_each_array_is_summarized(kernels, device):
    result = run(kernels, f"--range 2 -1.5 [1,2] 10,20 --device {device}")
    assert result.stdout == "x: float32[2] [1.0, 2.0]\ny: float32[2] [8.5, 17.0]\n"


def test_a_long_array_is_cut_short(kernels):
    np.save("x.npy", np.arange(100, dtype="f4"))
    last = run(kernels, "--range 100 2 x.npy zeros:100").stdout.splitlines()[-1]
    ends = "[0.0, 2.0, 4.0, ..., 194.0, 196.0, 198.0]"
    assert last == f"y: float32[100] {ends} min 0.0, max 198.0, mean 99"


def test_scalars_are_read_as_java_reads_them(kernels):
    # This float lies just above a midpoint, on which a double would land and then round down.
    words = "true -128 é -0x10 007 9007199254740993L 1.00000005960464477539062500001f -Infinity"
    out = saved(kernels, f"-m scalars --range 9 {words} héllo zeros:9")["out"]
    (infinity,) = struct.unpack("q", struct.pack("d", -np.inf))
    assert out.tolist() == [1, -128, 233, -16, 7, 2**53 + 1, 0x3F800001, infinity, 5]


def test_a_file_is_only_read(kernels):
    np.save("y.npy", np.array([1, 2], ">f4"))
    before = Path("y.npy").read_bytes()
    assert saved(kernels, "--range 2 2 y.npy y.npy")["y"].tolist() == [3, 6]
    assert "is an input" in run(kernels, "--range 2 2 y.npy y.npy --out y.npy", status=2).stderr
    assert Path("y.npy").read_bytes() == before


def test_random_arrays_differ_and_follow_the_seed(kernels):
    first, again, other = (
        saved(kernels, f"--range 0 1 random:50 random:50 --seed {seed}") for seed in (1, 1, 2)
    )
    assert np.array_equal(first["x"], again["x"])
    assert len({array.tobytes() for array in (first["x"], first["y"], other["x"])}) == 3
    assert 0 <= first["x"].min() < first["x"].max() < 1


def test_arrays_of_arrays(kernels):
    ragged = saved(kernels, "-m rows --range 2 [[1,2],[3],null] zeros:2")
    assert {name: array.tolist() for name, array in ragged.items()} == {
        "matrix[0]": [-1, 2],
        "matrix[1]": [-1],
        "file": [3, 3],
    }
    square = saved(kernels, "-m rows --range 1 zeros:2x2 [5]")
    assert square["matrix"].tolist() == [[-1, 0], [0, 0]]


def test_objects_are_constructed_and_their_fields_shown(classes, kernels):
    receiver = run(classes / "Point.class", "--range 2 Point(2,[1,5])")
    assert receiver.stdout == "this.data: int32[2] [3, 7]\nthis.x: 2.0\n"
    items = saved(kernels, "-m move --range [Point(1.5),Point(2)] 10")
    assert items["point.x"].tolist() == [11.5, 8]


def test_the_heap_size_bounds_allocation(kernels):
    words = "-m allocate --range 1 1000000 [Point(0)] --heap-size"
    assert "int32[1x1000000]" in run(kernels, f"{words} 16m").stdout
    assert "OutOfMemoryError" in run(kernels, f"{words} 1m", status=1).stderr


def test_a_warning_is_one_plain_line(kernels):
    result = run(kernels, "-m locked --range 3 [0]")
    assert result.stdout == "count: int32[1] [3]\n"
    assert result.stderr.startswith("warning: ")
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--range 3 1 [1,2] [1,2]", 1, "Index 2 out of bounds for length 2 (in work-item 2)"),
        ("--range 1 1 null [1]", 1, "at Kernels.run(Kernels.java:3)"),
        ("--range 1 1 doubles.npy [1]", 1, "needs a 1-D array of float32"),
        ("--range 1 1 absent.npy [1]", 1, "cannot read absent.npy: No such file"),
        ("--range 1 1 cut.npy [1]", 1, "cannot read cut.npy"),
        ("--range 1 1 objects.npy [1]", 1, "cannot read objects.npy"),
        ("--range 1 -m twice", 1, "is not a kernel"),
        ("--range 1 1 [1]", 2, "takes 3 arguments (float a, float[] x, float[] y), not 2"),
        ("--range 1 one [1] [1]", 2, "a must be a number, not 'one'"),
        ("--range 1 1 [1,,2] [1]", 2, "x[1] must be a number"),
        ("--range 1 1 zeros:-1 [1]", 2, "x must be a list such as"),
        ("--range 1 1 zeros:2x2 [1]", 2, "x must be zeros:N"),
        ("--range 1 -m rows [[1.5]] [1]", 2, "matrix[0][0] must be an integer"),
        ("--range 1 -m rows [[1]] [2147483648]", 2, "to 2147483647"),
        ("--range [Point()] -m move 1", 2, "must call one of Point(double)"),
        ("--range -1 1 [1] [1]", 2, "--range must be"),
        ("1 [1] [1]", 2, "--range"),
        ("--range 1 1 [1] [1] --devise cpu", 2, "--device"),
        ("--range 1 1 [1] [1] --heap-size lots", 2, "512m"),
        ("--range 1 1 [1] [1] --workgroup-size 4", 2, "only for .hsail"),
    ],
)
def test_a_failure_has_a_message_and_leaves_the_old_output(kernels, words, status, message):
    np.save("doubles.npy", np.ones(4))
    np.save("objects.npy", np.array([None]))
    Path("cut.npy").write_bytes(Path("doubles.npy").read_bytes()[:-1])
    Path("old.npz").write_text("old")
    result = run(kernels, f"{words} --out old.npz", status=status)
    assert message in result.stderr
    assert (result.stdout, Path("old.npz").read_text()) == ("", "old")


def test_an_hsail_files_arrays_take_the_type_that_it_accesses(device):
    arrays = saved(MODULES / "call_recursion.hsail", f"--range 8 zeros:8 8 --device {device}")
    explicit = saved(MODULES / "call_recursion.hsail", "--range 8 zeros:8:s64 8")
    assert arrays["out"].any()
    assert arrays["out"].tobytes() == explicit["out"].tobytes()[: arrays["out"].nbytes]


def test_the_workgroup_size_reaches_an_hsail_kernel():
    Path("k.hsail").write_text(
        "module &m:1:0:$full:$large:$near; kernel &size(kernarg_u64 %out, kernarg_u64 %unused) {"
        "ld_kernarg_u64 $d0, [%out]; workgroupsize_u32 $s0, 0; st_global_u32 $s0, [$d0]; ret; };"
    )
    assert run("k.hsail", "--range 4 [0] 0 --workgroup-size 4").stdout == "out: uint32[1] [4]\n"
    assert "as in [0]:f32" in run("k.hsail", "--range 4 [0] [0]", status=2).stderr
    assert "with -m: size" in run("k.hsail", "--range 4 -m absent", status=1).stderr
    assert "compiler option" in run("k.hsail", "--range 4 --math fast", status=2).stderr


def test_compiled_hsail_takes_the_java_arguments(kernels):
    graal_py("compile", kernels, "-o", "k.hsail")
    words = "--range 2 3 [1,2] [10,20]"
    assert run("k.hsail", words).stdout == run(kernels, words).stdout
    assert "work-item 2 threw" in run("k.hsail", "--range 3 3 [1,2] [1,2]", status=1).stderr
    graal_py("compile", kernels, "-m", "allocate", "-o", "k.hsail")
    assert "run its class" in run("k.hsail", "--range 1 1 [0]", status=1).stderr


def test_malformed_hsail_is_refused_with_its_place():
    Path("k.hsail").write_text("module &m:1:0:$full:$large:$near;\nkernel &run() { nonsense; };")
    assert run("k.hsail", "--range 1", status=1).stderr.startswith("k.hsail:2:17")
    assert "absent.hsail: No such file" in run("absent.hsail", "--range 1", status=1).stderr


def test_races_are_reported_on_request(kernels):
    words = "-m rows --range 2 [[1],[2]] [0,0] --check-races"
    assert "file: int32[2] [1, 2]" in run(kernels, words).stdout
    result = run(kernels, "-m spin --range 2 [0,0] --check-races", status=1)
    assert result.stderr.startswith("data race on flag[1]: work-item ")
    assert "need --device sim" in run(kernels, f"{words} --device cpu", status=2).stderr


def test_a_trace_comes_before_the_results(kernels):
    lines = run(kernels, "--range 2 --trace 1 3 [1,2] [10,20]").stdout.splitlines()
    assert any("Kernels.java:3: add_f32" in line and line.endswith("= 26.0") for line in lines)
    assert lines[-1] == "y: float32[2] [13.0, 26.0]"
    assert "no work-item 2" in run(kernels, "--range 2 --trace 2 3 [1] [1]", status=1).stderr


def test_an_hsail_file_is_traced_and_checked(kernels):
    graal_py("compile", kernels, "-m", "spin", "-o", "spin.hsail")
    result = run("spin.hsail", "--range 2 [0,0] --trace 1 --check-races", status=1)
    assert "ld_global" in result.stdout and "data race on offset 4 of" in result.stderr


def test_enums_untyped_values_and_lone_surrogates(kernels):
    words = "run", kernels, "-m", "loose", "--range", "2", "RIGHT", "[0.5,x]", "[null,null]"
    done = subprocess.run([*COMMAND, *words], env=environment(), capture_output=True, text=True)
    assert "out: String[2] [1Double, 1String\\ud800]" in done.stdout, done.stderr


def test_the_classpath_variable_is_the_default(classes, monkeypatch):
    monkeypatch.setenv("CLASSPATH", str(classes))
    assert "[3.0]" in run("Kernels", "--range 1 2 [1] [1]").stdout
    assert "cannot find the class" in run("Kernels", "-cp . --range 1 2 [1] [1]", status=1).stderr


def test_a_target_that_is_not_java_or_is_ambiguous():
    Path("Two.java").write_text("class A { void a() {} } class B { void b() {} }")
    Path("Two.kt").touch()
    assert "name one of A, B" in run("Two.java", "--range 1", status=1).stderr
    assert "neither a .class nor a .java" in run("Two.kt", "--range 1", status=1).stderr


def test_extensions_in_upper_case_and_a_byte_order_mark(kernels):
    Path("K.HSAIL").write_text(graal_py("compile", kernels).stdout, encoding="utf-8-sig")
    np.save("x.npy", np.float32([1, 2]))
    Path("x.npy").rename("X.NPY")
    for target in ("K.HSAIL", kernels):
        graal_py("run", target, "--range", 2, 3, "X.NPY", "X.NPY", "-o", "out.npz")
        assert np.load("out.npz")["y"].tolist() == [4, 8]
    Path("A.JAR").touch()
    assert "is an input" in graal_py("compile", kernels, "-o", "A.JAR", status=2).stderr
