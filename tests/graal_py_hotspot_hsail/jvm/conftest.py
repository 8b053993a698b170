from pathlib import Path

import pytest

from graal_py.classfile.jdk import find_jdk
from tests.support.java import JDKS


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    """The classes of `programs` and `scenarios`."""
    folder = tmp_path_factory.mktemp("programs")
    sources = sorted(Path(__file__).parent.glob("*/*.java"))
    find_jdk().javac(sources, folder, "--release", "17", "-J-XX:TieredStopAtLevel=1")
    return folder


@pytest.fixture(params=JDKS, ids=lambda home: str(find_jdk(home).version))
def home(request):
    """Each JDK that is installed."""
    return request.param
