"""Every case against the JVM: with the default options, and with others in turn.

A test is named `FOLDER/Name-SETTING-DEVICE`, which `-k` can select by.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from zlib import crc32

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.config import OOP_ENCODINGS
from jtests.cases import CASES
from jtests.comparison import differences
from tests.support import gccbrig
from tests.support.java import JDKS

_DEFAULT_JDK = find_jdk()
_NEWEST_JDK = max(map(find_jdk, JDKS), key=lambda jdk: jdk.version)
_STRICT_MATH_FROM = 25  # Older JDKs have StrictMath as native code.
_DEVICES = ("sim", "cpu", "cuda")


@dataclass(eq=False)
class Setting:
    name: str
    options: dict = field(default_factory=dict)
    min_jdk: int = 0  # If the default JDK is older, the newest is used.


_DEFAULT = Setting("default")
_SPILLING = Setting("spilling", {"max_registers": 24})
_CALLS = Setting("calls", {"inline_everything": False})
_NEWER = Setting("newer", min_jdk=_DEFAULT_JDK.version + 1)
_STRICT = Setting("strict", {"math": "strict"}, _STRICT_MATH_FROM)
_OOPS = [Setting(mode, {"compressed_oops": mode}) for mode in OOP_ENCODINGS if mode != "based"]


def _full_matrix(case):
    settings = [_SPILLING, _CALLS, _NEWER, *_OOPS, *([_STRICT] if case.folder == "math" else [])]
    yield _DEFAULT, (*_DEVICES, "HSAILasm", *(["gccbrig"] if case.folder == "core" else []))
    yield from ((setting, (*_DEVICES, "HSAILasm")) for setting in settings)


def _sample(case):
    """Each case takes one more of the settings that matter to it. Its name decides which."""
    match case.folder:
        case "core":
            yield _DEFAULT, (*_DEVICES, "HSAILasm", "gccbrig")
            yield _SPILLING, (*_DEVICES, "HSAILasm")
            rota = [_CALLS, _NEWER]
        case "math":
            yield _DEFAULT, (*_DEVICES, "HSAILasm")
            rota = [_STRICT, _NEWER, _STRICT, _CALLS]
        case _:
            yield _DEFAULT, (*_DEVICES, "HSAILasm")
            rota = [_CALLS, _NEWER, _CALLS, _NEWER, *_OOPS]
    turn, device = divmod(crc32(case.name.encode()), 2)
    yield rota[turn % len(rota)], (_DEVICES[device], "cuda")


def pytest_generate_tests(metafunc):
    plan = _full_matrix if metafunc.config.getoption("sweep") else _sample
    runs = [
        pytest.param(
            case,
            setting,
            judge,
            id=f"{case}-{setting.name}-{judge}",
            marks=[pytest.mark.gpu] if judge == "cuda" else [],
        )
        for case in CASES.values()
        for setting, judges in plan(case)
        for judge in judges
    ]
    metafunc.parametrize(("case", "setting", "judge"), runs)


@lru_cache(maxsize=1)
def _shared_kernel(case, jdk, setting):
    return case.compile(jdk.home, **setting.options)


def test_case(case, setting, judge):
    needed = max(case.min_jdk, setting.min_jdk)
    jdk = _DEFAULT_JDK if needed <= _DEFAULT_JDK.version else _NEWEST_JDK
    if jdk.version < needed:
        pytest.skip(f"needs JDK {needed} or later")
    if judge == "HSAILasm":
        assert gccbrig.assemble(_shared_kernel(case, jdk, setting).hsail).startswith(b"HSA BRIG")
        return
    recording = case.recording(jdk.home)
    if not recording.repeatable:
        _shared_kernel.cache_clear()  # An earlier launch has changed its static fields.
    kernel = _shared_kernel(case, jdk, setting)
    problems = differences(kernel, recording, judge, exact=setting is _STRICT)
    assert not problems, "\n".join(problems)
