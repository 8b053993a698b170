"""Programs that were written for graal-py 0.1.0 still work, and the files that it wrote still open.

The folder `0.1.0` is frozen, and no change to graal-py may need a change there:

    pages/          the runnable blocks of its README and docs. Register numbers, and the later
                    columns of `--report`, may change and are `...`.
    examples/       the files that those use.
    interface.json  what interface.py printed with that release.
    files/          what that release wrote, with the commands that these tests repeat.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from graal_py_hotspot_hsail.options import OPTIONAL_PHASES
from tests.released.interface import flags, python_names
from tests.support.command_line import graal_py
from tests.support.java import java_classes
from tests.support.pages import enter_scratch_folder, run_page

RELEASE = Path(__file__).parent / "0.1.0"
FILES = RELEASE / "files"
INTERFACE = json.loads((RELEASE / "interface.json").read_text())
QUICK_PAGES = ("README.md", "python-api.md")
PHASES = """value-numbering guard-elimination escape-analysis predication scheduling private-arrays
read-elimination specialization unrolling peeling tiling vector-merging"""


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(
            page, id=page.name, marks=() if page.name in QUICK_PAGES else pytest.mark.sweep
        )
        for page in sorted((RELEASE / "pages").iterdir())
    ],
)
def test_its_examples_run(page, tmp_path, monkeypatch):
    enter_scratch_folder(RELEASE / "examples", tmp_path, monkeypatch)
    run_page(page.read_text(encoding="utf-8"), str(page))


def takes_the_same_calls(old, new):
    """Old parameters keep their kinds and defaults, and their places. New ones are optional."""
    positional = [parameter for parameter in old if "POSITIONAL" in parameter[1]]
    added = [parameter for parameter in new if parameter not in old]
    return (
        new[: len(positional)] == positional
        and all(parameter in new for parameter in old)
        and all(default is not None or kind.startswith("VAR") for _, kind, default in added)
    )


def test_its_names_and_signatures_remain():
    now = python_names()
    assert not INTERFACE["python"].keys() - now.keys()
    assert not [
        n for n, old in INTERFACE["python"].items() if not takes_the_same_calls(old, now[n])
    ]


def test_its_commands_and_flags_remain():
    now, old = flags(), INTERFACE["flags"]
    assert not old.keys() - now.keys()
    assert not {flag: lost for flag in old if (lost := {*old[flag]} - {*now[flag]})}
    assert not [
        flag for flag in now.keys() - old.keys() if now[flag] and "optional" not in now[flag]
    ]
    assert set(PHASES.split()) <= set(OPTIONAL_PHASES)


@pytest.mark.parametrize(
    ("module", "words", "result"),
    [
        ("saxpy", "2 3 [1,2] [10,20]", "y: float32[2] [13.0, 26.0]"),
        (
            "narrow",
            "4 [1,0,2,-3] [7,8,9,10] [4,5,6,7] zeros:4",
            "out: int64[4] [4, 8, 6917529027641081856, 63]",
        ),
        ("spills", "3 [1,2,3]:f64", "x: float64[3] [1.0, 0.0682671038751721, -231.2901924006471]"),
        ("fast-math", "2 [0,0.5]", "x: float32[2] [0.0, 0.4794"),  # Devices differ further on.
        ("calls", "3 zeros:3", "out: int32[3] [1, 3, 5]"),
    ],
)
def test_its_modules_run(module, words, result, device):
    done = graal_py("run", FILES / f"{module}.hsail", "--device", device, "--range", *words.split())
    assert done.stdout.splitlines()[-1].startswith(result)


def test_its_modules_report_a_failure(device):
    words = "--range", 3, 3, "[1,2]", "[10,20]", "--device", device
    done = graal_py("run", FILES / "saxpy.hsail", *words, status=1)
    assert "work-item 2 threw an exception" in done.stderr


@pytest.mark.parametrize(
    ("module", "stage", "sign"),
    [("objects", "ptx", "atom."), ("objects", "llvm", "atomicrmw"), ("function", "llvm", "shl")],
)
def test_its_modules_that_cannot_run_alone_are_finalized(module, stage, sign):
    assert sign in graal_py("compile", FILES / f"{module}.hsail", "--emit", stage).stdout


@pytest.fixture
def kinds():
    return java_classes((FILES / "Kinds.java").read_text()) / "Kinds.class"


def test_its_json_has_the_keys_and_values_that_are_written_now(kinds, tmp_path):
    def holds(new, old):
        if isinstance(old, dict):
            return all(key in new and holds(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    for name, method, status in ("refused", "now", 1), ("compiled", "twice", 0):
        old = json.loads((FILES / f"{name}.json").read_text())
        new = json.loads(graal_py("compile", kinds, "-m", method, "--json", status=status).stdout)
        assert holds(new, old | {"hsail": old["hsail"] and new["hsail"]})
    (module := tmp_path / "twice.hsail").write_text(old["hsail"])
    assert "Kinds.twice" in graal_py("compile", module, "--emit", "llvm").stdout


@pytest.mark.parametrize("name", ["narrow", "particles"])
def test_its_arrays_are_those_that_are_saved_now(name, kinds, tmp_path):
    if name == "narrow":
        words = ["-m", "narrow", "--range", 4, "--seed", 3]
        words += "[1,0,2,-3]", "[7,8,9,10]", "random:4", "zeros:4"
        target = kinds
    else:
        words = ["--range", "[Particle(1,10), Particle(2,0)]", "Particles(10)", 2]
        target = java_classes((RELEASE / "examples/Particles.java").read_text()) / "Particles.class"
    graal_py("run", target, *words, "--out", tmp_path / "now.npz")
    with np.load(FILES / f"{name}.npz") as old, np.load(tmp_path / "now.npz") as new:
        assert old.files == new.files
        for key in old.files:
            np.testing.assert_array_equal(new[key], old[key], strict=True)
