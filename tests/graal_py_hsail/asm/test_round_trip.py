"""Printing and parsing undo each other."""

import random
from pathlib import Path

import pytest

from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.parser import parse_module
from tests.graal_py_hsail.devices.test_instructions import FORMS, source_types, store_result
from tests.support import gccbrig
from tests.support.launching import HEADER

MODULES = {
    path.stem: path.read_text()
    for path in sorted((Path(__file__).parents[1] / "modules").glob("*.hsail"))
}


def every_form():
    """Each computing instruction once, on constants with random bits."""
    rng, code = random.Random(0), ""
    for mnemonic, form in FORMS.items():
        sources = []
        for type in source_types(form):
            prefix = {"f32": "0F", "f64": "0D"}.get(type, "0x")
            sources.append(f"{prefix}{rng.getrandbits(type.bits):0{type.bits // 4}x}")
        code += store_result(mnemonic, sources, 0)
    return f"{HEADER}prog kernel &run() {{\n{code} ret; }};"


@pytest.mark.parametrize("name", [*MODULES, "every form"])
def test_printed_module_parses_back_also_through_the_disassembler(name):
    module = parse_module(MODULES.get(name) or every_form())
    text = HSAILAssembler(module).text()
    assert parse_module(text) == module
    assert parse_module(gccbrig.disassemble(gccbrig.assemble(text))) == module
