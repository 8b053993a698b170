"""The parser and HSAILasm judge mutations of our modules, and must agree.

What HSAILasm rejects we must refuse. What it accepts we must parse, or call unsupported.
"""

import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from graal_py.errors import CompileError
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.parser import parse_module
from tests.support import gccbrig

HERE = Path(__file__).parent
FILES = [HERE / "every_construct.hsail", *sorted((HERE.parent / "modules").glob("*.hsail"))]
# Words and signs that the files lack, most of them HSAIL's own.
FOREIGN = """
    b1 b8 b16 b128 f16 u8x4 sig64 v3 ftz up zero zeroi pp sat flat wave wi nt sne wrapinc
    WAVESIZE q0 c127 s2047 base small alloc fbarrier signature indirect scall icall
    0 3 256 09 4294967296 0H3c00 1.0h 1e999 1e-60f " \\ . + - { } // /* /**/ \f é
""".replace("\n", " ").split(" ")


def mutate_token(text, random):
    """Replace, drop, repeat or swap a token or a part of a mnemonic, or the space before it."""
    tokens = re.findall(r"\s*(?:_?[a-zA-Z0-9]+(?:\(\w+\)(?=_))?|\S)", re.sub(r"//.*", "", text))
    at, other = random.randrange(len(tokens) - 1), random.choice(tokens)
    token, following = tokens[at : at + 2]
    lead = re.match(r"\s*_?", token)[0]
    alike = [t for t in tokens if t.startswith("_") == (lead == "_") and t[-1].isalnum()]
    tokens[at : at + 2] = random.choice(
        [
            [lead + random.choice(alike).lstrip("_ \n"), following],
            [lead + random.choice([word for word in FOREIGN if word]), following],
            [other, following],
            [other, token, following],
            [following],
            [following, token],
            [token.lstrip() if token[0].isspace() else f" {token}", following],
        ]
    )
    return "".join(tokens)


def mutate_line(text, random):
    """Drop, move or copy a line, or bring one in from the first file."""
    lines = text.splitlines()
    at = random.randrange(len(lines))
    match random.randrange(4):
        case 0:
            lines.pop(at)
        case 1:
            lines.insert(random.randrange(len(lines)), lines.pop(at))
        case 2:
            lines.insert(random.randrange(len(lines)), lines[at])
        case 3:
            lines.insert(at, random.choice(FILES[0].read_text().splitlines()))
    return "\n".join(lines)


def hsailasm_error(text):
    try:
        gccbrig.assemble(text)
    except gccbrig.BuildError as error:
        return str(error)
    return None


def judge(text):
    """Return our verdict on a text, having checked it against HSAILasm's."""
    theirs = hsailasm_error(text)
    try:
        module = parse_module(text, "m")
    except CompileError as error:
        line, column = map(int, re.match(r"m:(\d+):(\d+): ", str(error)).groups())
        place = text.split("\n")[line - 1]
        assert column <= len(place) + 1
        if ": unsupported: " in str(error):
            return "unsupported"
        assert theirs, f"HSAILasm accepts {place!r}, but: {error}"
        return "invalid"
    # The one departure: a function may have its module's name.
    assert not theirs or module.name in module.functions, theirs
    assert parse_module(HSAILAssembler(module).text()) == module
    return "valid"


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
@pytest.mark.parametrize("mutate", [mutate_token, mutate_line])
def test_mutations(file, mutate, pytestconfig):
    text = file.read_text()
    assert judge(text) == "valid"
    count = (150 if file is FILES[0] else 25) * (40 if pytestconfig.getoption("sweep") else 1)
    verdicts = Counter(judge(mutate(text, Random(seed))) for seed in range(count))
    assert verdicts["valid"] and verdicts["invalid"] > verdicts["unsupported"]
