"""An internal hook, through which the project's own jtests vary their options."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.testing.setting import Setting


@pytest.hookspec(firstresult=True)
def pytest_graal_settings(config: pytest.Config, path: Path) -> list[Setting] | None:
    """The settings in which to run each case of a file, in place of the command line's."""
