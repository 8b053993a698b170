"""Declares an internal hook, through which the project's own jtests vary their options."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.testing.setting import Setting


@pytest.hookspec(firstresult=True)
def pytest_graal_settings(config: pytest.Config, path: Path) -> list[Setting] | None:
    """Return the settings in which to run a file's cases, in place of the command line's."""
