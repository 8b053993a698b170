"""Kernels on a mirror that store references, or copy arrays of them."""

from tests.support import gccbrig
from tests.support.mirroring import assert_all_on_mirror, compare, stand_in
from tests.support.offloading import HEAPS, VERIFYING, checking, report


def test_the_jvm_makes_the_stores_into_its_own_objects(
    classes, card, jdk, collector, references, request
):
    rounds = 40 if request.config.getoption("sweep") else 2
    jvm = "-Xmx64m", f"-XX:+Use{collector}GC", HEAPS[references], *VERIFYING, "-Xlog:disable"
    stderr = compare(card, "-cp", classes, "References", rounds, "readingBack", jdk=jdk, jvm=jvm)
    assert_all_on_mirror(stderr, [rounds])


def test_arrays_and_lists_are_filled_grown_and_sorted(classes, card, tmp_path):
    names = "setAll", "rows", "growing", "localCopies", "sorting"
    stderr = compare(checking(tmp_path) | card, "-cp", classes, "References", 3, *names)
    assert_all_on_mirror(stderr, [3] * len(names))
    modules = [file.read_text() for file in tmp_path.iterdir()]
    assert sum("rows are spread" in module for module in modules) == 1
    if gccbrig.available():
        assert all(map(gccbrig.assemble, modules))


def test_what_the_mirror_cannot_order_or_name_is_left_to_the_host(classes, library):
    stderr = compare(stand_in(library), "-cp", classes, "References", 1, "counted", "covariant")
    assert [row[:2] for row in report(stderr).values()] == [(0, "JVM")] * 2
