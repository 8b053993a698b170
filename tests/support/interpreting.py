"""Runs a kernel in the interpreter of class initialisers, as if that were one more device."""

from graal_py.interpreter.thrown import Thrown, frames_of
from graal_py_hotspot_hsail.launch.exceptions import thrown_exception
from graal_py_hotspot_hsail.python.marshalling import Marshaller
from graal_py_hotspot_hsail.python.object_space import ObjectSpace

INTERPRETER = "interpreter"


def interpret(kernel, count, *arguments):
    vm, method = kernel._vm, kernel._method
    space, failures = ObjectSpace(vm), []
    marshaller = Marshaller(space, space.shared)
    values = list(map(marshaller.to_java, arguments, method.parameters, method.parameter_names))
    for work_item in range(count):
        try:
            vm.engine.interpreter.call(method, *values, work_item)
        except Thrown as thrown:
            frames = frames_of(thrown.sites)
            failures.append(thrown_exception(vm, thrown.exception, work_item, frames))
    space.shared.copy_out(space.shared.arrays, problems := [])
    marshaller.update_containers(problems)
    assert not problems
    if failures:
        raise failures[0]
