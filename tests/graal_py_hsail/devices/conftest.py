import pytest


@pytest.fixture(params=["gccbrig", "sim", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def target(request):
    """Each device in turn, and gccbrig as a second opinion on what the test expects."""
    return request.param
