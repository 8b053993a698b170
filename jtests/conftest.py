import pytest

from graal_py_hotspot_hsail import kernel
from graal_py_hsail.devices import open_device
from jtests.gccbrig_device import GccbrigDevice


@pytest.fixture(autouse=True)
def _with_gccbrig(monkeypatch, gccbrig=GccbrigDevice()):  # noqa: B008
    """Makes "gccbrig" the name of a device."""
    monkeypatch.setattr(
        kernel, "open_device", lambda name: gccbrig if name == "gccbrig" else open_device(name)
    )
