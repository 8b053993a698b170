import pytest

from tests.support import stand_in_driver
from tests.support.mirroring import stand_in
from tests.support.tools import require


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    require("gcc")
    return stand_in_driver.build(tmp_path_factory.mktemp("driver"))


@pytest.fixture(params=["stand-in", pytest.param("cuda", marks=pytest.mark.gpu)])
def card(request):
    """The variables that choose a card."""
    return stand_in(request.getfixturevalue("library")) if request.param == "stand-in" else {}
