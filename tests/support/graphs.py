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


def assert_valid(graph, when):
    problems = "\n".join(verify(graph))
    assert not problems, f"{graph.name} is broken {when}:\n{problems}"


@contextmanager
def verifying(observer=None):
    """Verify every graph after every phase, and then call `observer(phase, graph)`."""
    observe = Pipeline.observe

    def observe_too(pipeline, phase, graph):
        observe(pipeline, phase, graph)
        if observer:
            observer(phase, graph)

    with mock.patch.multiple(Pipeline, verifies=True, observe=observe_too):
        yield


def compile_verified(source, method="run", **options):
    with verifying():
        return compile_java(source, method, **options)


def graph_text(source, method, after, **options):
    """A method's graph when the phase with that function name has last run on it."""
    texts = {}

    def keep(phase, graph):
        if phase.__name__ == after:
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


def backend_for(vm, entry_point, facts=None):
    """The back end of one compilation, which has not begun."""
    return vm.engine._backend([entry_point], False, None, facts)
