"""The graphs of inline Java, verified after each phase."""

import re
from contextlib import contextmanager
from unittest import mock

from graal_py.graph.text import format_graph
from graal_py.graph.verifier import verify
from graal_py.phases.pipeline import Pipeline
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.options import Options
from tests.support.java import class_name, compile_java, java_classes


def phase_name(phase):
    return getattr(phase, "func", phase).__name__


def assert_valid(graph, when):
    problems = "\n".join(verify(graph))
    assert not problems, f"{graph.name} is broken {when}:\n{problems}"


@contextmanager
def verifying(observer=None):
    """Verify every graph after every phase, and then call `observer(phase, graph)`."""
    run = Pipeline.run

    def run_and_verify(pipeline, tier, graph):
        for phase in tier:
            run(pipeline, [phase], graph)
            assert_valid(graph, f"after {phase_name(phase)}")
            if observer:
                observer(phase, graph)

    with mock.patch.object(Pipeline, "run", run_and_verify):
        yield


def compile_verified(source, method="run", **options):
    with verifying():
        return compile_java(source, method, **options)


def graph_text(source, method, after, **options):
    """A method's graph when the phase with that function name has last run on it."""
    texts = {}

    def keep(phase, graph):
        if phase_name(phase) == after:
            texts[graph.name.rpartition(".")[2]] = format_graph(graph)

    with verifying(keep):
        compile_java(source, method, **options)
    return texts[method]


def virtual_machine(source, jdk=None, **options):
    """For tests that work below `graal_py.compile`."""
    file = java_classes(source) / f"{class_name(source)}.class"
    return VirtualMachine(file, None, jdk, Options(**options))


def kernel_text(kernel):
    """The HSAIL of the kernel itself, without the functions that it calls."""
    return re.search(r"(?ms)^prog kernel .*?^};", kernel.hsail)[0]


def mnemonics(kernel):
    return re.findall(r"(?m)^\s+([a-z][\w()]*)[ ;]", kernel_text(kernel))
