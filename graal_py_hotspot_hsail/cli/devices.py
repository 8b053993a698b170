"""The `graal-py devices` command lists the devices."""

from __future__ import annotations

import click

from graal_py.errors import DeviceError
from graal_py_hsail.devices import DEVICE_NAMES, open_device


@click.command("devices")
def command() -> None:
    """List what can run here, and what the rest needs."""
    for name in DEVICE_NAMES:
        try:
            state, detail = "available", open_device(name).description
        except DeviceError as error:
            state, detail = "unavailable", str(error)
        click.echo(f"{name:6}{state:13}{detail}")
