"""Runs sources on a JVM and on the devices, and says how they differ."""

import faulthandler
import json
import multiprocessing
import os
import subprocess
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import graal_py
from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE
from tests.fuzzer.scope import NAME
from tests.support.comparison import differences
from tests.support.graphs import verifying
from tests.support.oracle import Recording, record


@dataclass(frozen=True)
class Fault:
    device: str | None  # None if compiling failed, or the process died.
    kind: str  # What the reducer must preserve.
    details: str


def examine(folder, name, options, devices, verifies=True):
    """Return the first fault of one recorded case, or None."""
    recording = Recording(json.loads((folder / f"{name}.json").read_text()))
    device, options = None, dict(options)
    variables = {POLICY_VARIABLE: options.pop("specialize", "auto"), "GRAAL_PY_NO_CACHE": "1"}
    try:
        with verifying() if verifies else nullcontext(), mock.patch.dict(os.environ, variables):
            kernel = graal_py.compile(folder / f"{name}.class", **options)
            for device in devices:
                if found := differences(kernel, recording, device):
                    return Fault(device, "wrong result", "\n".join(found))
    except Exception as error:
        origin = traceback.extract_tb(error.__traceback__)[-1]
        return Fault(device, f"{type(error).__name__} in {origin.name}", traceback.format_exc())
    return None


def _with_deadline(seconds, function, *arguments):
    faulthandler.enable()
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        return function(*arguments)
    finally:
        faulthandler.cancel_dump_traceback_later()


class Judge:
    """Runs kernels in a process of their own, so that a crash or a hang is one more fault."""

    def __init__(self, seconds=300, examine=examine):
        self._seconds = seconds
        self._examine = examine
        self._process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._process:
            self._process.shutdown()

    def faults(self, trials, devices):
        """Yield a Fault or None for each (source, options). One javac and one JVM serve all."""
        with tempfile.TemporaryDirectory() as directory:
            folder = Path(directory)
            files = [folder / f"Trial{number}.java" for number in range(len(trials))]
            for file, (source, _) in zip(files, trials, strict=True):
                file.write_text(source.replace(NAME, file.stem))
            try:
                record(find_jdk(), files, folder, "-nowarn", "-Xlint:none")
            except (graal_py.CompileError, subprocess.CalledProcessError) as error:
                yield from self._without_invalid(trials, devices, error)
                return
            for file, (_, options) in zip(files, trials, strict=True):
                yield self._fault(folder, file.stem, options, devices)

    def _without_invalid(self, trials, devices, error):
        """Halve the trials until one that javac or the JVM rejects is alone, and costs no other."""
        if len(trials) == 1:
            yield Fault(None, "invalid case", f"The fuzzer itself is at fault: {error}")
        else:
            yield from self.faults(trials[: len(trials) // 2], devices)
            yield from self.faults(trials[len(trials) // 2 :], devices)

    def _fault(self, *arguments):
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            # llvmlite never frees all that it compiles.
            self._process = ProcessPoolExecutor(1, context, max_tasks_per_child=500)
        try:
            job = self._process.submit(_with_deadline, self._seconds, self._examine, *arguments)
            fault = job.result()
        except BrokenProcessPool:
            self._process = None
            return Fault(None, "crash or hang", "the Python stack is on standard error")
        if fault and fault.kind.startswith(graal_py.DeviceError.__name__):
            self._process.shutdown()  # After a bad address, a GPU fails every later launch.
            self._process = None
        return fault
