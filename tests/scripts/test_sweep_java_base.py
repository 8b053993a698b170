"""A sample of the sweep; with `--sweep`, all of it."""

from collections import Counter
from dataclasses import replace

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.compiler.engine import ExecutionEngine
from scripts.sweep_java_base import Method, find_methods, sample, sweep
from tests.support.tools import require


def test_each_method_is_compiled_or_refused(request):
    require("HSAILasm")
    methods = find_methods(find_jdk())
    assert Method("java/util/Arrays", "fill", "([JIIJ)V") in methods
    if not request.config.getoption("sweep"):
        methods = sample(methods, 20, seed=1)
    outcomes = list(sweep(find_jdk(), methods))
    assert [outcome for outcome in outcomes if outcome.verdict == "FAULT"] == []
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    assert verdicts["compiled"] > verdicts["refused"] > 0


@pytest.mark.parametrize("mistake", [lambda code: 1 / 0, lambda code: code.hsail + "nonsense"])
def test_a_crash_and_invalid_hsail_are_faults(mistake, monkeypatch):
    require("HSAILasm")
    compile = ExecutionEngine.compile
    monkeypatch.setattr(
        ExecutionEngine,
        "compile",
        lambda *arguments: replace(code := compile(*arguments), hsail=mistake(code)),
    )
    (outcome,) = sweep(find_jdk(), [Method("java/lang/Math", "max", "(JJ)J")])
    assert outcome.verdict == "FAULT"
