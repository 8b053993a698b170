"""Adds kernel tests to pytest. Every run imports this, so the rest waits for such a test."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from graal_py_hotspot_hsail.testing import hooks
from graal_py_hotspot_hsail.testing.discovery import Discovery
from graal_py_hsail.devices import device_name

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.testing.fixture import Verifier

_DISCOVERY = pytest.StashKey[Discovery]()


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hooks)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("graal-py", "kernel tests, with graal-py").addoption
    add("--graal-device", action="append", type=device_name, help="repeatable; sim by default")
    add("--graal-classpath", action="append", metavar="PATH", help="such as JUnit's jars")
    add("--graal-jdk", metavar="HOME", help="by default JAVA_HOME, then java on PATH")
    add("--graal-timeout", type=float, metavar="SECONDS", help="for each case; 60 by default")
    add("--graal-check-races", action="store_true", help="on sim, fail if work-items race")
    add("--graal-heap-size", type=int, metavar="BYTES", help="the most that objects may take")
    inline = "graal_inline_everything"
    add("--graal-inline-everything", dest=inline, action="store_true", default=True)
    add("--graal-no-inline-everything", dest=inline, action="store_false", help="make real calls")
    add("--graal-compressed-oops", metavar="MODE", help="as for graal-py compile")
    add("--graal-math", metavar="MODE", help="portable, strict or fast")
    add("--graal-max-registers", type=int, metavar="N", help="few of them force spills")
    add("--graal-disable", action="append", metavar="PHASE", help="optional phases to skip")
    add(
        "--graal-substitutions",
        action="append",
        metavar="A.m=B.n",
        help="compile B.n in place of A.m",
    )
    parser.addini("graal_classpath", "class path of the kernel tests", type="paths")
    parser.addini("graal_timeout", "seconds that a kernel test may take", default="60")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_DISCOVERY] = Discovery(config)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not (file_path.suffix == ".java" and parent.config.stash[_DISCOVERY].has_tester(file_path)):
        return None
    from graal_py_hotspot_hsail.testing.collection import JavaFile

    return JavaFile.from_parent(parent, path=file_path)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "graal_device" in metafunc.fixturenames:
        metafunc.parametrize("graal_device", metafunc.config.getoption("graal_device") or ["sim"])


@pytest.fixture
def graal_verify(request: pytest.FixtureRequest, graal_device: str) -> Verifier:
    """`graal_verify(target, n, *args, ulps=0)` asserts that a device and the JVM agree."""
    from graal_py_hotspot_hsail.testing.fixture import Verifier
    from graal_py_hotspot_hsail.testing.session import Session

    return Verifier(Session.of(request.config), graal_device)
