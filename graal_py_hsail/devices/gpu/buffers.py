"""A buffer on a card is a copy of the host's memory."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py_hsail.devices.gpu.pool import CardMemory
from graal_py_hsail.devices.gpu.transfers import Transfers
from graal_py_hsail.devices.interface import Buffer, address_of


@dataclass(eq=False)
class CardBuffer(Buffer):
    transfers: Transfers
    memory: CardMemory | None  # None if it belongs to an array that lies on the card.

    def push(self, start: int = 0, stop: int | None = None) -> int:
        part = self.host[start:stop]
        self.transfers.push(address_of(part), self.address + start, part.nbytes)
        return part.nbytes

    def pull(self, start: int = 0, stop: int | None = None) -> int:
        part = self.host[start:stop]
        if not part.flags.writeable:
            raise ValueError(f"{self.name} is read-only")
        self.transfers.pull(address_of(part), self.address + start, part.nbytes)
        return part.nbytes

    def clear(self, start: int, stop: int) -> None:
        self.transfers.clear(self.address + start, self.host[start:stop].nbytes)
