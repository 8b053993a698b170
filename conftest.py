"""What all tests share."""

import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.devices import open_device

pytest.register_assert_rewrite("tests.support")


def pytest_addoption(parser):
    parser.addoption("--sweep", action="store_true", help="run the long form of each test")
    parser.addoption("--rewrite", action="store_true", help="update what the .ir files expect")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        try:
            open_device("cuda")
        except DeviceError as error:
            pytest.skip(str(error))


@pytest.fixture(params=["sim", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    """The name of each device in turn."""
    return request.param
