"""A vendor's driver must provide these few operations for the rest of this package."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

DEFAULT_STREAM = 1  # As `__cuda_array_interface__` numbers it.


class CardDriver(Protocol):
    """A driver serves one card. Any thread may call it, and each operation is complete on return.

    No operation waits for the work of other threads or libraries, unless it says so. One that fails
    raises DeviceError. Addresses and sizes are in bytes.
    """

    ordinal: int  # The card's number.
    reclaim: Callable[[], None]  # The driver calls this when memory runs out, and tries again.

    def allocate(self, size: int) -> int:
        """Return the address of new memory on the card, which is aligned to 256 bytes."""

    def free(self, address: int) -> None:
        """Give memory back once the card is done with it. This never fails."""

    def allocate_pinned(self, size: int) -> int | None:
        """Return host memory that the card can reach, or None if no more can be pinned."""

    def is_pinned(self, host: int) -> bool:
        """Tell whether the card can reach the host's memory at an address."""

    def push(self, host: int, card: int, size: int) -> bool:
        """Copy to the card, or return False if the driver refuses memory that is partly pinned."""

    def pull(self, host: int, card: int, size: int) -> bool:
        """Copy to the host, or return False as `push` does."""

    def clear(self, card: int, size: int) -> None:
        """Fill memory on the card with zeros."""

    def card_of(self, address: int) -> int | None:
        """Return the number of the card that has this memory, if one does."""

    def catch_up(self) -> None:
        """Wait for what this thread's next copy or launch would wait for first.

        That is the kernels whose launches Ctrl-C ended, and what `follow_later` asked for.
        """

    def follow_later(self) -> None:
        """Have this thread's next operation follow the default stream, once for many arrays."""

    def follow(self, stream: int | None = None) -> None:
        """Wait for what other libraries have queued so far on the default stream, and on this."""
