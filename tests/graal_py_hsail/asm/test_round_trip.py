from pathlib import Path

import pytest

from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.parser import parse_module
from tests.support import gccbrig

MODULES = sorted((Path(__file__).parents[1] / "modules").glob("*.hsail"))


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)
def test_printed_module_parses_back_and_assembles(path):
    module = parse_module(path.read_text())
    text = HSAILAssembler(module).text()
    assert parse_module(text) == module
    assert gccbrig.assemble(text).startswith(b"HSA BRIG")
