"""Compiles each static method of java.base whose parameters are primitives or arrays of them.

Each must end in HSAIL that HSAILasm accepts, or in a CompileError. Anything else is a fault.
"""

from __future__ import annotations

import argparse
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from graal_py.classfile.classpath import JDKImage
from graal_py.classfile.jdk import JDK, find_jdk
from graal_py.classfile.model import STATIC
from graal_py.classfile.reader import read_class
from graal_py.errors import CompileError
from graal_py_hotspot_hsail.compiler.methods import entry_point
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.options import Options

CPU_SECONDS = 300  # A method that takes longer counts as a hang.
_PRIMITIVES_ONLY = re.compile(r"\([ZBCSIJFD\[]*\)")


class Method(NamedTuple):
    class_name: str
    name: str
    descriptor: str

    def __str__(self) -> str:
        return f"{self.class_name.replace('/', '.')}.{self.name}{self.descriptor}"


class Outcome(NamedTuple):
    method: Method
    verdict: str  # "compiled", "refused" or "FAULT"
    seconds: float
    detail: str = ""


def find_methods(jdk: JDK) -> list[Method]:
    """In order of their classes."""
    command = [jdk.tool("jimage"), "list", "--include", "glob:/java.base/**.class"]
    listing = subprocess.check_output([*command, jdk.home / "lib" / "modules"], text=True)
    image = JDKImage(jdk)
    return [
        Method(name, method.name, method.descriptor)
        for name in sorted(re.findall(r"(\S+/\S+)\.class$", listing, re.MULTILINE))
        for method in read_class(image.read(name) or b"", name).methods
        if method.flags & STATIC and method.name != "<clinit>"
        if _PRIMITIVES_ONLY.match(method.descriptor)
    ]


def sample(methods: list[Method], count: int, seed: int) -> list[Method]:
    return sorted(random.Random(seed).sample(methods, count))


def sweep(jdk: JDK, methods: list[Method]) -> Iterator[Outcome]:
    """The methods of one class share a virtual machine, so its initialisers run once."""
    for class_name, group in groupby(methods, lambda method: method.class_name):
        vm = VirtualMachine(class_name, (), jdk.home, Options())
        for method in group:
            start = time.process_time()
            verdict, detail = _judge(vm, method)
            yield Outcome(method, verdict, time.process_time() - start, detail)


def _judge(vm: VirtualMachine, method: Method) -> tuple[str, str]:
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        code = vm.engine.compile(
            [entry_point(vm.main_class.methods[method.name, method.descriptor])]
        )
    except CompileError as error:
        return "refused", error.reason
    except Exception:
        return "FAULT", traceback.format_exc()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "swept.hsail").write_text(code.hsail, encoding="utf-8")
        done = subprocess.run(["HSAILasm", "swept.hsail"], cwd=folder, capture_output=True)
    return ("FAULT", (done.stdout + done.stderr).decode()) if done.returncode else ("compiled", "")


def _give_up(signal_number: int, frame: object) -> None:
    raise TimeoutError(f"no result after {CPU_SECONDS} seconds")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", help="its home folder; by default JAVA_HOME, then java on PATH")
    parser.add_argument("--match", default="", metavar="REGEX", help="only the methods it finds")
    parser.add_argument("--sample", type=int, metavar="N", help="only N methods, taken at random")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    options = parser.parse_args()
    jdk = find_jdk(options.jdk)
    methods = [method for method in find_methods(jdk) if re.search(options.match, str(method))]
    if options.sample:
        methods = sample(methods, options.sample, options.seed)
    verdicts: Counter[str] = Counter()
    for method, verdict, seconds, detail in sweep(jdk, methods):
        verdicts[verdict] += 1
        print(f"{verdict:8} {seconds:5.1f} s  {method}  {detail}".rstrip(), flush=True)
    counts = ", ".join(f"{verdicts[name]} {name}" for name in ("compiled", "refused", "FAULT"))
    print(
        f"JDK {jdk.version}, {len(methods)} methods: {counts}; {time.process_time():.0f} s of CPU"
    )
    return 1 if verdicts["FAULT"] or not methods else 0


if __name__ == "__main__":
    sys.exit(main())
