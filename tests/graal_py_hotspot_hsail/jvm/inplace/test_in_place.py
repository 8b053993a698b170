"""Kernels that work on a JVM's own heap, against `java`."""

import re
import sys

import pytest

from graal_py.classfile.jdk import find_jdk
from tests.support import gccbrig
from tests.support.command_line import COMMAND
from tests.support.java import JDKS
from tests.support.offloading import HEAPS, VERIFYING, checking, offload, report, run

FLAGS = "--device cpu --require-offload --report"
STOPS = [
    ["referenceStores", "garbage", "largeArrays", "recursion", "lateClass", "identities"],
    ["caughtExceptions", "escapingExceptions", "newClasses", "sharedState", "math", "locks"],
]


def assert_all_in_place(stderr, sites):
    """Each site has launched, and has copied nothing."""
    rows = report(stderr).values()
    assert len(rows) == sites
    for launches, device, rest in rows:
        assert launches and device == "cpu" and re.match(r"[\d.]+ ms +0\.0 ms", rest), stderr


@pytest.mark.parametrize("group", range(len(STOPS)))
def test_work_items_that_stop_go_on_where_they_were(classes, group, request, tmp_path):
    names, env = STOPS[group], checking(tmp_path)
    jdks = [JDKS[-group]]
    if request.config.getoption("sweep"):
        jdks, names = JDKS, [*names, *["library"] * group]
    for jdk in jdks:
        words = "-cp", classes, "Stopping", *names
        done, _ = offload(FLAGS, *words, jdk=jdk, jvm=["-Xmx256m"], env=env)
        assert done.returncode == 0
        assert "Traceback" not in done.stderr, done.stderr
        assert_all_in_place(done.stderr, len(names))
    modules = [file.read_text() for file in tmp_path.iterdir()]
    assert len(modules) >= len(names)
    if gccbrig.available():
        assert all(map(gccbrig.assemble, modules))


def test_the_heap_stays_whole_while_other_threads_force_collections(
    classes, jdk, collector, references, request
):
    launches = 10_000 if request.config.getoption("sweep") else 500
    jvm = "-Xmx64m", f"-XX:+Use{collector}GC", HEAPS[references], *VERIFYING
    ours = *COMMAND, "java", "--jdk", find_jdk(jdk).home, *FLAGS.split()
    done = run(*ours, *jvm, "-cp", classes, "HeapStress", launches)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(rf"{launches} launches, (\d+) collections", done.stdout)[1]) > 0
    assert_all_in_place(done.stderr, 1)


@pytest.mark.parametrize("option", ["-XX:+UseZGC", "-XX:ObjectAlignmentInBytes=32"])
def test_a_heap_that_is_not_understood_is_copied(classes, option):
    done, _ = offload(FLAGS, "-cp", classes, "HeatSteps", jvm=["-Xmx256m", option])
    launches, device, rest = report(done.stderr)["HeatSteps.java:18"]
    assert (launches, device) == (60, "cpu")
    assert float(rest.split()[2]) > 0


def test_long_items_run_side_by_side_and_hold_up_neither_collection_nor_exit(
    classes, jdk, collector, references
):
    jvm = "-Xmx64m", f"-XX:+Use{collector}GC"
    done, _ = offload(FLAGS, "-cp", classes, "Neighbours", jdk=jdk, jvm=jvm)
    assert (done.returncode, done.stdout) == (7, "each began 1 time\n")
    assert_all_in_place(done.stderr, 1)


def test_work_items_for_which_a_guess_fails_give_the_same_results(classes, tmp_path):
    words, env = ("-cp", classes, "Speculating"), checking(tmp_path)
    done, _ = offload(FLAGS, *words, jdk=JDKS[-1], jvm=["-Xmx256m"], env=env)
    assert done.returncode == 0
    assert_all_in_place(done.stderr, 7)
    modules = [file.read_text() for file in tmp_path.iterdir()]
    assert len(modules) >= 6
    assert not any(re.search(r"function &\S*graalpy\.streams", module) for module in modules)
    assert not any(re.search(r"function &\S*wander", module) for module in modules)


def test_strict_math_is_used_though_the_program_never_calls_it(classes, home):
    words = "-cp", classes, "Sines"
    ours = *COMMAND, "java", "--jdk", find_jdk(home).home, *FLAGS.split(), "--math", "strict"
    done = run(*ours, *words)
    assert (done.stdout, run(find_jdk(home).tool("java"), *words).stdout) == ("true\n", "false\n")


def test_a_kernel_clones_by_itself_unless_the_class_is_not_the_declared_one(classes):
    done, _ = offload(FLAGS, "-cp", classes, "References", 1, "localCopies", "covariant")
    own, others = (rest for _, _, rest in report(done.stderr).values())
    assert "to the JVM" not in own and "left 200 of 300 items" in others


def test_the_compiler_starts_without_numpy():
    module = "graal_py_hotspot_hsail.jvm.inplace.requests"
    done = run(sys.executable, "-c", f"import sys, {module}; print('numpy' in sys.modules)")
    assert done.stdout == "False\n"
