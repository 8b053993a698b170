"""Gives each Java case its settings: the default options, and others in turn.

A case is named `FOLDER/NameTest.java::METHOD[SETTING-DEVICE]`, which `-k` can select by. Whatever
runs on sim must also pass HSAILasm.
"""

import re
from dataclasses import dataclass, field, replace
from zlib import crc32

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.testing.session import Session
from graal_py_hotspot_hsail.testing.setting import Setting
from jtests.judges import open_judge
from tests.support.java import JDKS
from tests.support.tools import require

_DEFAULT_JDK = find_jdk()
_NEWEST_JDK = max(map(find_jdk, JDKS), key=lambda jdk: jdk.version)
_STRICT_MATH_FROM = 25  # Older JDKs have StrictMath as native code.
_DEVICES = ("sim", "cpu", "cuda")
# Elsewhere the interpreter initialises the classes, as it does for `graal_py.compile`.
_WITH_THE_JVM_S_STATICS = ("bridge", "dispatch")
# Programs over the JDK's classes that take too long to compile for anything but the sweep.
_LARGE = re.compile(
    "CalendarDates|CaughtTraces|Checksums|ClassQueries|CollectedStreams|ConcurrentCollections|"
    "DecimalInterest|EnumCollections|ModularPowers|NumberText|SortedArrays|SortedRanges|"
    "SplitFields|TextUtilities|MemoryStreams|FormattedText|PrimitiveStreams"
)


@dataclass(frozen=True)
class Variant:
    name: str
    options: dict = field(default_factory=dict)
    min_jdk: int = 0  # If the default JDK is older, the newest is used.


_DEFAULT = Variant("default")
_SPILLING = Variant("spilling", {"max_registers": 24})
_CALLS = Variant("calls", {"inline_everything": False})
_NEWER = Variant("newer", min_jdk=_DEFAULT_JDK.version + 1)
_STRICT = Variant("strict", {"math": "strict"}, _STRICT_MATH_FROM)
_OOPS = [Variant(mode, {"compressed_oops": mode}) for mode in OOP_ENCODINGS if mode != "based"]


def _full_matrix(path):
    folder = path.parent.name
    yield _DEFAULT, (*_DEVICES, *(["gccbrig"] if folder == "core" else []))
    for variant in (_SPILLING, _CALLS, _NEWER, *_OOPS, *([_STRICT] if folder == "math" else [])):
        yield variant, _DEVICES


def _sample(path):
    """Yield the variants and devices of a case in the default run, as the case's name decides.

    Every variant runs on sim or cpu as well as on the GPU, since most machines have no GPU.
    """
    turn, coin = divmod(crc32(path.stem.encode()), 2)
    if path.parent.name == "jdk" or path.stem == "ReferenceWideningTest":  # Slow to compile.
        takes_newer = coin and _NEWEST_JDK.version >= _NEWER.min_jdk
        yield _NEWER if takes_newer else _DEFAULT, ("cpu", "cuda") if turn % 3 else _DEVICES
        return
    yield _DEFAULT, _DEVICES
    match path.parent.name:
        case "core":
            yield _DEFAULT, ["gccbrig"]
            yield _SPILLING, (_DEVICES[1 - coin], "cuda")
            rota = [_CALLS, _NEWER]
        case "math":
            rota = [_STRICT, _NEWER, _STRICT, _CALLS]
        case "dispatch":
            yield _CALLS, _DEVICES if "Call" in path.stem else ["sim"]
            return
        case _:
            rota = [_CALLS, _NEWER, _CALLS, _NEWER, *_OOPS]
    if (turn := turn % (2 * len(rota))) < len(rota):  # Every second case has a turn.
        yield rota[turn], (_DEVICES[coin], "cuda")


def pytest_ignore_collect(collection_path, config):
    """Leave the large cases to the sweep. Naming one on the command line still runs it."""
    return True if _LARGE.match(collection_path.name) and not config.getoption("sweep") else None


def pytest_graal_settings(config, path):
    """Return the settings of a file's cases. With --graal-device, the command line's hold."""
    declared = re.search(r"\bint MIN_JDK = (\d+)", path.read_text(encoding="utf-8"))
    least = int(declared[1]) if declared else 0
    if least > _NEWEST_JDK.version:
        pytest.skip(f"needs JDK {least} or later")
    shares_statics, settings = path.parent.name in _WITH_THE_JVM_S_STATICS, []
    if config.getoption("graal_device"):
        jdk = {"jdk": _NEWEST_JDK} if least > _DEFAULT_JDK.version else {}
        chosen = Session.of(config).settings()
        return [replace(setting, shares_statics=shares_statics, **jdk) for setting in chosen]
    for variant, devices in (_full_matrix if config.getoption("sweep") else _sample)(path):
        needed = max(least, variant.min_jdk)
        jdk = _DEFAULT_JDK if needed <= _DEFAULT_JDK.version else _NEWEST_JDK
        common = {"shares_statics": shares_statics, "open_device": open_judge}
        settings += [
            Setting(f"{variant.name}-{device}", device, jdk, Options(**variant.options), **common)
            for device in devices
            if jdk.version >= needed
        ]
    return settings


def pytest_itemcollected(item):
    if hasattr(item, "setting") and item.setting.device == "cuda":
        item.add_marker(pytest.mark.gpu)


def pytest_runtest_setup(item):
    device = item.setting.device if hasattr(item, "setting") else None
    for tool in {"sim": ["HSAILasm"], "gccbrig": ["HSAILasm", "gccbrig-11"]}.get(device, ()):
        require(tool)
