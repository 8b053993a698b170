"""What all tests share."""

import gc
import signal
import uuid

import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.devices import open_device

pytest_plugins = ["graal_py_hotspot_hsail.testing.plugin"]
pytest.register_assert_rewrite("tests.support")


def pytest_addoption(parser):
    parser.addoption("--sweep", action="store_true", help="run the long form of each test")
    parser.addoption("--rewrite", action="store_true", help="update what the .ir files expect")


def pytest_configure():
    # A job in the background starts with Ctrl-C ignored, and would pass that on to its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("sweep"):
        items[:] = [item for item in items if not item.get_closest_marker("sweep")]


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would search the thousands of tests for garbage.


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        try:
            open_device("cuda")
        except DeviceError as error:
            pytest.skip(str(error))


@pytest.fixture(scope="session", autouse=True)
def _spare_the_users_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finalized")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAAL_PY_CACHE_DIR", str(folder))
        patch.delenv("GRAAL_PY_NO_CACHE", raising=False)
        yield folder


@pytest.fixture(autouse=True)
def cache_folder(_spare_the_users_cache):
    """Each test has its own disk cache, so that none runs code finalized under another's patch."""
    folder = _spare_the_users_cache / uuid.uuid4().hex
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAAL_PY_CACHE_DIR", str(folder))
        yield folder


@pytest.fixture(params=["sim", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    """The name of each device in turn."""
    return request.param
