"""A dispatch on a card is cut into work-groups and batches here."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from math import prod

import numpy as np

from graal_py.errors import DeviceError
from graal_py_hsail.devices.gpu.batches import BatchParameters, needs_private_memory
from graal_py_hsail.devices.gpu.device import GpuDevice
from graal_py_hsail.devices.gpu.tuning import Repeat, Tuner
from graal_py_hsail.devices.grid import Extent
from graal_py_hsail.devices.interface import Buffer, Dispatch, Executable
from graal_py_hsail.devices.llvm.outline import ModuleOutline

_MAX_GROUPS = (1 << 31) - 1
_LARGE_SHARE = 4096  # Work-items for each multiprocessor.
_OTHER_SIZES = 128, 512, 1024


class GpuExecutable(Executable):
    """Plans a module's launches. A vendor's subclass loads the code and runs the batches."""

    wavefront_size: int

    def __init__(self, device: GpuDevice, outline: ModuleOutline) -> None:
        self._device = device
        self.outline = outline
        most = device.capabilities.max_group_memory
        if most is not None and (size := outline.group_size) > most:
            raise DeviceError(f"the module has {size} bytes of group memory; the GPU, {most}")
        variables = np.frombuffer(outline.initial_globals(), np.uint8)
        self._globals = device.map("the module's variables", variables)
        self._globals.push()
        self._spare_flags: list[Buffer] = []  # They are clear.

    @abstractmethod
    def max_workgroup_size(self, dispatch: Dispatch) -> int:
        """Return a kernel's limit, which is lower than the card's if it needs many registers."""

    @abstractmethod
    def run(
        self,
        dispatch: Dispatch,
        group: Extent,
        batches: Iterable[BatchParameters[int]],
        flag: Buffer,
        *held: object,
    ) -> None:
        """Run the batches one after another in such groups, keeping `held` until they end.

        Ctrl-C sets the flag, which is the batches' own, and so ends them.
        """

    @abstractmethod
    def prepare(
        self, dispatch: Dispatch, group: Extent, batch: BatchParameters[int], flag: Buffer
    ) -> Repeat | None:
        """Do the work of `repeater` for a dispatch that is one batch."""

    def launch(self, dispatch: Dispatch) -> None:
        group, flag = self._choose_group(dispatch), self._take_flag()
        if needs_private_memory(self.outline, dispatch.kernel):
            self._run_with_stacks(dispatch, group, flag)
        else:
            length = 1 if dispatch.serial else prod(group) * _MAX_GROUPS
            batches = self._batches(dispatch, group, length, flag.address, 0, 0)
            self.run(dispatch, group, batches, flag)
        self._spare_flags.append(flag)

    def repeater(self, dispatch: Dispatch) -> Repeat | None:
        if dispatch.serial or needs_private_memory(self.outline, dispatch.kernel):
            return None
        flag, ways = self._take_flag(), []
        for group in self._groups_to_try(dispatch):
            length = prod(group) * _MAX_GROUPS
            batches = [*self._batches(dispatch, group, length, flag.address, 0, 0)]
            if len(batches) != 1 or not (way := self.prepare(dispatch, group, batches[0], flag)):
                return None
            ways.append(way)
        return Tuner(ways) if len(ways) > 1 else ways[0]

    def _groups_to_try(self, dispatch: Dispatch) -> list[Extent]:
        """List the usual group, and others if the grid is large and leaves the choice to us."""
        usual, most = self._choose_group(dispatch), self.max_workgroup_size(dispatch)
        is_large = dispatch.grid.count >= _LARGE_SHARE * self._device.multiprocessors
        if not is_large or dispatch.find_group(dispatch.find_kernel(self.outline.module), most):
            return [usual]
        others = (dispatch.grid.fitting_group(min(size, most)) for size in _OTHER_SIZES)
        return [*dict.fromkeys([usual, *others])]

    def _take_flag(self) -> Buffer:
        try:
            return self._spare_flags.pop()
        except IndexError:
            flag = self._device.map("the flag that ends a launch", np.zeros(4, np.uint8))
            flag.push()
            return flag

    def _choose_group(self, dispatch: Dispatch) -> Extent:
        kernel, most = dispatch.find_kernel(self.outline.module), self.max_workgroup_size(dispatch)
        group = dispatch.find_group(kernel, most) or dispatch.grid.fitting_group(
            1 if dispatch.serial else min(most, self._preferred_size(dispatch))
        )
        if dispatch.serial:
            self._check_serial(dispatch.kernel, prod(group))
        return group

    def _preferred_size(self, dispatch: Dispatch) -> int:
        """Choose small groups to spread a small grid evenly, or large ones, which start faster."""
        if dispatch.kernel in self.outline.recursive:
            return self.wavefront_size  # Memory for stacks keeps each batch small.
        share = dispatch.grid.count // self._device.multiprocessors
        return 256 if share >= _LARGE_SHARE else 128 if share >= 256 else self.wavefront_size

    def _run_with_stacks(self, dispatch: Dispatch, group: Extent, flag: Buffer) -> None:
        """Let batches take turns with one block of private memory, since a grid's can be vast."""
        pool, outline, size = self._device.pool, self.outline, prod(group)
        recurses = dispatch.kernel in outline.recursive
        each = max(outline.private_size(dispatch.call_depth if recurses else 0), outline.alignment)
        length = 1 if dispatch.serial else size * max(1, pool.capacity // 2 // (each * size))
        private = pool.allocate(min(length, dispatch.grid.count_places(group)) * each)
        batches = self._batches(dispatch, group, length, flag.address, private.address, each)
        self.run(dispatch, group, batches, flag, private)
        flag.pull()
        if flag.host.any():
            raise DeviceError(f"stack overflow: more than {dispatch.call_depth} nested calls")

    def _batches(
        self, dispatch: Dispatch, group: Extent, length: int, *stacks: int
    ) -> Iterator[BatchParameters[int]]:
        size = dispatch.grid.count_places(group)
        shared = dispatch.grid.size[0], dispatch.call_depth, self._globals.address, *stacks
        for first in range(0, size, length):
            yield BatchParameters(first, min(length, size - first), *shared)

    def _check_serial(self, kernel: str, size: int) -> None:
        """Refuse a kernel that works as a group, since serial work-items are batches of one."""
        if size == 1:
            return
        if self.outline.group_size or kernel in self.outline.with_barriers:
            raise DeviceError("work-items that run one at a time cannot work as a group on the GPU")
