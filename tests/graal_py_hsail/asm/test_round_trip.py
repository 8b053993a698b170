"""Printing and parsing undo each other, and mutated text is refused with its place."""

import random
import re
from pathlib import Path

import pytest

from graal_py.errors import CompileError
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


def mutate(text, rng):
    tokens = re.findall(r"\s*(?:[a-zA-Z0-9]+|\S)", re.sub(r"//.*", "", text))
    oddities = ["", "", "-1", "0", "9" * 30, "1e999", '"', "/*", "\0", "\u00e9", "_v4", "_f64"]
    for _ in range(rng.choice([1, 1, 2])):
        tokens[rng.randrange(len(tokens))] = rng.choice(rng.choice([tokens, oddities]))
    return "".join(tokens[: rng.randrange(len(tokens))] if rng.random() < 0.05 else tokens)


@pytest.mark.parametrize("name", MODULES)
def test_mutated_text(name, pytestconfig):
    refused = 0
    for seed in range(count := 4000 if pytestconfig.getoption("sweep") else 150):
        text = mutate(MODULES[name], random.Random(seed))
        try:
            module = parse_module(text, "mutant.hsail")
        except CompileError as error:
            line, column = map(int, re.match(r"mutant\.hsail:(\d+):(\d+): ", str(error)).groups())
            assert column <= len(text.split("\n")[line - 1]) + 1
            refused += 1
        else:
            assert parse_module(HSAILAssembler(module).text()) == module
    assert 0 < refused < count
