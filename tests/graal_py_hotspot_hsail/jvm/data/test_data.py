"""Streams over buffers, segments, images and thread-local values, and calls of libraries."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from graal_py.classfile.jdk import find_jdk
from tests.support.java import JDKS
from tests.support.offloading import SMALL_JVM, offload, report

HERE = Path(__file__).parent
HANDED_BACK = "items to the JVM"
both_ways = pytest.mark.parametrize("device", ["cpu", "sim"], ids=["in-place", "copied"])


def pytest_generate_tests(metafunc):
    """What compiles slowly for a copy runs there only in a sweep."""
    if "slow_device" in metafunc.fixturenames:
        devices = ["cpu", "sim"] if metafunc.config.getoption("sweep") else ["cpu"]
        metafunc.parametrize("slow_device", devices)


def launched(device, *words, **keywords):
    """Asserts that the output is that of `java`, and that each site ran as the device should."""
    done, _ = offload(f"--device {device} --require-offload --report", *words, **keywords)
    assert done.returncode == 0, done.stderr
    for launches, where, rest in report(done.stderr).values():
        assert launches and where == device, done.stderr
        assert (rest.split()[2] == "0.0") == (device == "cpu"), done.stderr
    return done.stderr


@pytest.fixture
def sweep(request):
    return request.config.getoption("sweep")


@both_ways
def test_buffers_of_every_kind(classes, device, sweep):
    names = ["views"] + ["types", "rows"] * sweep
    for jdk in JDKS if sweep else JDKS[:1]:
        assert HANDED_BACK not in launched(device, "-cp", classes, "Buffers", *names, jdk=jdk)


def test_buffers_make_their_checks(classes, slow_device):
    launched(slow_device, "-cp", classes, "Buffers", "failures")


def test_a_buffer_is_not_freed_under_a_kernel(classes):
    launched("cpu", "-cp", classes, "Buffers", "cleaner")


@both_ways
def test_segments_of_every_kind(arenas, device):
    assert HANDED_BACK not in launched(device, *arenas, "types", jdk=JDKS[-1])


def test_segments_make_their_checks(arenas, slow_device):
    names = ["checks", "alignment"] if slow_device == "cpu" else ["checks"]
    launched(slow_device, *arenas, *names, jdk=JDKS[-1])


def test_closing_an_arena_ends_the_work_items_that_use_it(arenas):
    launched("cpu", *arenas, "closing", jdk=JDKS[-1])


@both_ways
def test_images_of_the_standard_types(classes, device, sweep):
    names = (
        ["direct", "palettes", "rasters"] if sweep else ["direct" if device == "cpu" else "common"]
    )
    assert HANDED_BACK not in launched(device, "-cp", classes, "Pictures", *names)


def test_work_items_do_not_share_a_thread_local_value(classes, home):
    (row,) = report(launched("cpu", "-cp", classes, "Scratch", jdk=home)).values()
    assert int(row[2].partition("left ")[2].split()[0]) < 1000  # Each thread's first item.


def test_on_a_copy_a_thread_local_is_refused_with_a_way_out(classes):
    done, _ = offload("--device sim", "-cp", classes, "Scratch")
    assert "ThreadLocal" in done.stderr and "allocate scratch space" in done.stderr


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    find_jdk().javac([HERE / "library/Client.java", HERE / "library/Helper.java"], folder)
    with ZipFile(jar := tmp_path_factory.mktemp("jar") / "helper.jar", "w") as archive:
        archive.write(folder / "Helper.class", "Helper.class")
    (folder / "Helper.class").unlink()
    return "-cp", f"{folder}:{jar}", "Client"


@both_ways
def test_cold_paths_in_a_library_neither_refuse_nor_serialise(client, device):
    stderr = launched(device, *client, 500)
    assert "takes a lock" not in stderr and HANDED_BACK not in stderr


@both_ways
def test_a_lock_in_a_library_excludes_once_it_is_reached(client, device):
    launched(device, *client, 100)


def test_a_library_that_the_program_s_jar_bundles_is_still_a_library(tmp_path):
    helper, client = (HERE / "library" / name for name in ("Helper.java", "Client.java"))
    (tmp_path / helper.name).write_text(f"package org.other; {helper.read_text()}")
    (tmp_path / client.name).write_text(
        f"package org.own; import org.other.*; {client.read_text()}"
    )
    find_jdk().javac(list(tmp_path.glob("*.java")), tmp_path)
    with ZipFile(jar := tmp_path / "app.jar", "w") as archive:
        for file in tmp_path.rglob("*.class"):
            archive.write(file, file.relative_to(tmp_path))
    assert "on a copy" not in launched("cpu", "-cp", jar, "org.own.Client", 500)


def test_a_generator_of_the_work_item_needs_no_lock(classes):
    assert HANDED_BACK not in launched("cpu", "-cp", classes, "Gaussians")


def test_the_vector_api_is_named_as_the_reason(tmp_path):
    module = "--add-modules=jdk.incubator.vector"
    find_jdk().javac([HERE / "library/Lanes.java"], tmp_path, module)
    done, _ = offload("--device cpu", "-cp", tmp_path, "Lanes", jvm=[*SMALL_JVM, module])
    assert "Lanes.java:7" in done.stderr and "no Vector API" in done.stderr
