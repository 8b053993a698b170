"""Programs and files that some tests need beyond Python and a JDK. `.ci/run` installs them."""

import os
import shutil
from pathlib import Path

import pytest


def require(tool):
    """The path of a program on PATH, or of a file. Without it, a test skips, but fails in CI."""
    if found := shutil.which(tool) or (Path(tool).is_absolute() and Path(tool).exists() and tool):
        return str(found)
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"needs {tool}, which .ci/run installs")
