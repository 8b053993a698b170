"""Fixtures that run a test on a `cuda` device that needs no GPU, too."""

from collections import deque
from dataclasses import replace

import pytest

from graal_py_hotspot_hsail import kernel
from graal_py_hotspot_hsail.python import heap_arguments
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.cuda.device import CudaDevice
from graal_py_hsail.devices.cuda.driver import Driver
from graal_py_hsail.devices.gpu import arrays
from graal_py_hsail.devices.interface import Executable
from tests.support.cuda_driver import FakeDriver

_ON_GPU = pytest.param("cuda", marks=pytest.mark.gpu)


class _OnCpu(Executable):
    """Repeats any dispatch, with the copies that a card makes."""

    def __init__(self, executable):
        self._executable = executable

    def launch(self, dispatch):
        self._executable.launch(dispatch)

    def repeater(self, dispatch):
        def repeat(arguments):
            for buffer in dispatch.refilled:
                buffer.push()
            self.launch(replace(dispatch, arguments=list(arguments)))
            for buffer in dispatch.buffers:
                buffer.pull()

        return repeat


class _FakeCard(CudaDevice):
    """Its memory is apart from the arrays' own, and full of junk. The CPU runs its kernels."""

    def load(self, module):
        return _OnCpu(open_device("cpu").load(module))

    def load_text(self, text):
        return _OnCpu(open_device("cpu").load_text(text))


_API = FakeDriver(memory_size=1 << 30)
_API.copies = _API.awaited = deque(maxlen=0)  # Its logs would look like leaks.
_FAKE_CARD = _FakeCard(Driver(_API))


def _open(name, monkeypatch):
    if name != "fake-cuda":
        return name
    for module in (kernel, arrays):
        monkeypatch.setattr(
            module, "open_device", lambda name: _FAKE_CARD if name == "cuda" else open_device(name)
        )
    monkeypatch.setattr(heap_arguments, "DEFAULT_HEAP_SIZE", 16 << 20)
    return "cuda"


@pytest.fixture(params=["sim", "cpu", "fake-cuda", _ON_GPU])
def device(request, monkeypatch):
    return _open(request.param, monkeypatch)


@pytest.fixture(params=["fake-cuda", _ON_GPU])
def cuda(request, monkeypatch):
    return _open(request.param, monkeypatch)
