"""Runs the examples on a page of Markdown.

Each page gets a scratch folder with a copy of examples/, and its fenced blocks run there in order:

    ```console        Lines that start with `$ ` run in bash. The lines below one are what it must
                      print, on either stream; `...` stands for any text, and with no lines it may
                      print anything. It must succeed, unless it ends in `# exits with N`.
    ```python         Runs. The Python blocks of a page share their variables.
    ```pycon          A doctest, with the same variables.
    ```java           Saved as a file if its first line is a comment that names one: `// Foo.java`.

A word after the language changes that: ```` ```python gpu ```` runs only where there is a GPU, and
```` ```python fragment ```` never. Other languages (`sh`, `text`) are not run.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from graal_py.errors import DeviceError
from graal_py_hsail.devices import open_device

ROOT = Path(__file__).parents[2]

_BLOCK = re.compile(r"^```(\w*) *(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_MATCHING = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_page(text, name):
    variables = {"__name__": "__main__"}
    for block in _BLOCK.finditer(text):
        language, condition, code = block.groups()
        assert condition in ("", "gpu", "fragment"), f"{name}: what is ```{language} {condition}?"
        if condition == "fragment" or (condition == "gpu" and not _has_gpu()):
            continue
        line = text.count("\n", 0, block.start(3))
        if language == "console":
            for command, expected in _COMMAND.findall(code):
                _run_command(command, expected)
        elif language == "python":
            exec(compile("\n" * line + code, name, "exec"), variables)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(code, variables, name, name, line)
            report = []
            runner = doctest.DocTestRunner(verbose=False, optionflags=_MATCHING)
            assert not runner.run(test, out=report.append, clear_globs=False).failed, report[0]
            variables |= test.globs
        elif language == "java" and (file := re.match(r"// ([\w/]+\.java)\n", code)):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(code, encoding="utf-8")


def _run_command(command, expected):
    done = subprocess.run(
        ["bash", "-c", command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    status = re.search(r"# exits with (\d+)$", command)
    report = f"$ {command}\n{done.stdout}"
    assert done.returncode == (int(status[1]) if status else 0), report
    if expected.strip():
        assert doctest.OutputChecker().check_output(expected, done.stdout, _MATCHING), report


def _has_gpu():
    try:
        return bool(open_device("cuda"))
    except DeviceError:
        return False


def enter_scratch_folder(examples, tmp_path, monkeypatch):
    """Goes to a folder where `graal-py` and `python` are those of this checkout."""
    shutil.copytree(examples, tmp_path / "work" / "examples")
    launcher = tmp_path / "graal-py"
    python = shlex.quote(sys.executable)
    launcher.write_text(f'#!/bin/sh\nexec {python} -m graal_py_hotspot_hsail.cli "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(tmp_path / "work")
