from pathlib import Path

import pytest

from graal_py.classfile.jdk import find_jdk
from tests.support import stand_in_driver
from tests.support.java import JDKS
from tests.support.mirroring import stand_in
from tests.support.offloading import HEAPS
from tests.support.tools import require

FIRST_JDK_WITH_SEGMENTS = 22
FIRST_WITH_COMPACT_HEADERS = 25


def needs(jdk, collector, references):
    is_too_old = references == "compact" and find_jdk(jdk).version < FIRST_WITH_COMPACT_HEADERS
    return pytest.mark.skipif(is_too_old, reason="compact headers need a newer JDK")


def pytest_generate_tests(metafunc):
    if "collector" in metafunc.fixturenames:
        oldest, newest = JDKS[0], JDKS[-1]
        runs = [(oldest, "G1", "compressed"), (newest, "G1", "compact"), (newest, "Serial", "wide")]
        runs += [(oldest, "Parallel", "based")]
        if "card" in metafunc.fixturenames:  # A run takes twice as long there.
            runs = runs[1::2]
        if metafunc.config.getoption("sweep"):
            collectors = "G1", "Parallel", "Serial"
            runs = [(jdk, gc, form) for jdk in JDKS for gc in collectors for form in HEAPS]
        named = {f"{find_jdk(jdk).version}-{gc}-{form}": (jdk, gc, form) for jdk, gc, form in runs}
        cases = [pytest.param(*run, marks=needs(*run), id=name) for name, run in named.items()]
        metafunc.parametrize(("jdk", "collector", "references"), cases)


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    """The classes of `programs` and `scenarios`."""
    folder = tmp_path_factory.mktemp("programs")
    sources = sorted(Path(__file__).parent.glob("*/*.java"))
    find_jdk().javac(sources, folder, "--release", "17")
    return folder


@pytest.fixture(scope="session")
def arenas(tmp_path_factory):
    if (jdk := find_jdk(JDKS[-1])).version < FIRST_JDK_WITH_SEGMENTS:
        pytest.skip("needs JDK 22 or later")
    source = Path(__file__).parent / "data/newer/Arenas.java"
    jdk.javac([source], folder := tmp_path_factory.mktemp("arenas"))
    return "-cp", folder, "Arenas"


@pytest.fixture(params=JDKS, ids=lambda home: str(find_jdk(home).version))
def home(request):
    """Each JDK that is installed."""
    return request.param


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    require("gcc")
    return stand_in_driver.build(tmp_path_factory.mktemp("driver"))


@pytest.fixture(params=["stand-in", pytest.param("cuda", marks=pytest.mark.gpu)])
def card(request):
    """The variables that choose a card."""
    return stand_in(request.getfixturevalue("library")) if request.param == "stand-in" else {}
