"""Whatever a class file calls things, its names stay names and its text stays text."""

import pytest

from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.instructions import Opcode, Segment, Type
from graal_py_hsail.asm.module import (
    Address,
    Call,
    Comment,
    Function,
    Immediate,
    Instruction,
    Label,
    Location,
    Module,
    Namespace,
    Variable,
)
from graal_py_hsail.asm.parser import parse_module
from tests.support import gccbrig

TEXTS = [
    "",
    "lambda$main$0",
    "lambda_main_0",
    "<init>",
    "1st",
    ".hidden",
    "trailing.",
    "__hsa_reserved",
    "ret",
    "größe 数 \U0001f600",
    "\ud800",
    "nul\0byte",
    "one\nret;\n",
    "one\rret;\x0b\x0c\x85\u2028ret;",
    "backslash\\",
    "\\n \\101 \\u0041",
    '"; ret; loc 1 "',
    "*/ ret; /*",
    "trigraph??/",
    "0F00000000",
    "x" * 2000,
]


def test_a_namespace_never_repeats_itself():
    names = Namespace()
    claimed = [names.claim(text) for text in ["a", "a_2", "a", "a", "a_3", *TEXTS, *TEXTS]]
    assert len(set(claimed)) == len(claimed)


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: ascii(text[:20]))
def test_names_comments_and_file_names(text):
    names = Namespace()
    table = Variable(f"&{names.claim(text)}", Segment.GLOBAL, Type.U32)
    callee = Function(names.claim(text), False, [], body=[Instruction(Opcode.RET)], comments=[text])
    parameter = Variable(f"%{names.claim(text)}", Segment.KERNARG, Type.U32)
    label = Label(names.claim(text))
    store = Instruction(
        Opcode.ST, Type.U32, (Immediate(1), Address(table.name)), segment=Segment.GLOBAL
    )
    code = [
        Instruction(Opcode.BR, operands=(label,)),
        label,
        store,
        Call(callee.name, None, (), (), ()),
    ]
    body = [Location(1, text), Comment(text), *code, Instruction(Opcode.RET)]
    kernel = Function(names.claim(text), True, [parameter], body=body, comments=[text])
    functions = {function.name: function for function in (callee, kernel)}
    printed = HSAILAssembler(Module(names.claim(text), [table], functions, [text])).text()

    assert printed.isascii()
    file = text.encode("utf-8", "backslashreplace")
    assert file in gccbrig.assemble(printed)
    parsed = parse_module(printed).functions[kernel.name]
    assert parsed.body == [Location(1, file.decode()), *code, Instruction(Opcode.RET)]
    assert parsed.parameters == [parameter]
