"""Runs `graal-py`, in this process or in one of its own."""

import os
import sys
from pathlib import Path

from click.testing import CliRunner

from graal_py_hotspot_hsail.cli.main import main

COMMAND = [sys.executable, "-m", "graal_py_hotspot_hsail.cli"]


def graal_py(*words, status=0):
    """The result has `stdout` and `stderr`. An exception that escapes fails the test."""
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    assert "internal error" not in result.stderr
    return result


def environment():
    """For COMMAND, so that it runs this checkout from any folder."""
    folders = str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
