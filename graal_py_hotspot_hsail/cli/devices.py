"""The `graal-py devices` command lists the devices."""

from __future__ import annotations

import click

from graal_py.errors import DeviceError
from graal_py_hsail.devices import DEVICE_NAMES, card_name, open_device
from graal_py_hsail.devices.cuda.driver import open_driver


@click.command("devices")
def command() -> None:
    """List what can run here, and what the rest needs."""
    names = [*DEVICE_NAMES, *map(card_name, range(1, _count_cards()))]
    for name in names:
        try:
            state, detail = "available", open_device(name).description
        except DeviceError as error:
            state, detail = "unavailable", str(error)
        click.echo(f"{name:{max(map(len, names)) + 2}}{state:13}{detail}")


def _count_cards() -> int:
    try:
        return open_driver(0).count_cards()
    except DeviceError:
        return 0
