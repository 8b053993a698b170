"""The arrays that work-items make for themselves leave the heap, and give the JVM's results."""

import re

import pytest

from tests.support.java import JDKS
from tests.support.offloading import checking, offload, report

SWEEP = pytest.mark.sweep


def run_kernel(classes, folder, name, flags=""):
    """Returns the report's remarks, and the types of the kernel's private arrays."""
    flags += " --device cpu --require-offload --report"
    words = "-cp", classes, "LocalArrays", name
    jdk = JDKS[len(name) % len(JDKS)]
    done, _ = offload(flags, *words, jdk=jdk, jvm=["-Xmx8g"], env=checking(folder))
    ((launches, _, remarks),) = report(done.stderr).values()
    assert (done.returncode, launches) == (0, 4)
    (module,) = folder.iterdir()
    return remarks, re.findall(r"private_(\w+) %array\d+\[\d\d+\]", module.read_text())


@pytest.mark.parametrize(
    ("name", "types"),
    [("tables", ["s32", "u8"]), ("firstArrays", ["f32"]), ("tracebacks", ["s16", "f32", "f32"])],
)
def test_they_lie_in_private_memory_unless_they_are_too_large(classes, tmp_path, name, types):
    remarks, found = run_kernel(classes, tmp_path, name)
    assert found == types
    assert re.search(r"left \d\d? of \d{3,} items", remarks)  # An exception cuts a job short.


@SWEEP
@pytest.mark.parametrize("name", ["tables", "firstArrays"])
def test_that_can_be_disabled(classes, tmp_path, name):
    assert run_kernel(classes, tmp_path, name, "--disable private-arrays")[1] == []


@pytest.mark.parametrize(
    "name",
    [
        "tablesAcrossStops",
        "copies",
        *(
            pytest.param(name, marks=SWEEP)
            for name in ("sharedRows", "garbageBesideTables", "firstArraysThatChange")
        ),
    ],
)
def test_the_others_stay_on_the_heap(classes, tmp_path, name):
    remarks, found = run_kernel(classes, tmp_path, name)
    assert found == [] and "to the JVM" not in remarks


def test_clones_of_a_constant_length_become_values(classes, tmp_path):
    remarks, found = run_kernel(classes, tmp_path, "constantLengths")
    assert found == [] and "to the JVM" not in remarks
    assert "atomic_add" not in next(tmp_path.iterdir()).read_text().partition("kernel &")[2]


def test_a_small_heap_is_left_to_the_program(classes):
    words = "-cp", classes, "LocalArrays", "tables"
    done, _ = offload("--device cpu --report", *words, jvm=["-Xmx16m"])
    assert done.returncode == 0
    ((_, _, remarks),) = report(done.stderr).values()
    assert int(re.search(r"left (\d+) of", remarks)[1]) >= 300  # A job that throws is not counted.
