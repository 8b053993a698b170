"""Block order, dominators, loops and liveness, for any IR whose blocks list their successors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Protocol, Self, TypeVar


class HasSuccessors(Protocol):
    @property
    def successors(self) -> Sequence[Self]: ...


B = TypeVar("B", bound=HasSuccessors)


def reverse_postorder(entry: B) -> list[B]:
    """Return the reachable blocks. Where there is a choice, an earlier successor comes first."""
    order: list[B] = []
    seen = {entry}
    stack = [(entry, reversed(entry.successors))]
    while stack:
        for successor in stack[-1][1]:
            if successor not in seen:
                seen.add(successor)
                stack.append((successor, reversed(successor.successors)))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]


@dataclass(eq=False)
class Loop(Generic[B]):
    """A loop is a cycle in the control flow, nested loops included.

    The header is its first block in reverse postorder. An irreducible loop has other entries too.
    """

    header: B
    blocks: dict[B, None]
    parent: Loop[B] | None
    depth: int
    irreducible: bool
    children: list[Loop[B]] = field(default_factory=list)


class ControlFlowGraph(Generic[B]):
    """Holds facts about the blocks that `entry` reaches. They go stale when an edge changes."""

    def __init__(self, entry: B) -> None:
        self.entry = entry
        self.blocks = reverse_postorder(entry)
        self.index = {block: i for i, block in enumerate(self.blocks)}
        self.predecessors: dict[B, list[B]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for successor in dict.fromkeys(block.successors):
                self.predecessors[successor].append(block)

    @cached_property
    def immediate_dominator(self) -> dict[B, B]:
        """Give each block's closest strict dominator; the entry maps to itself.

        They are found by Cooper, Harvey and Kennedy's iteration.
        """
        dominator = {self.entry: self.entry}
        changed = True
        while changed:
            changed = False
            for block in self.blocks[1:]:
                # Latest first: each step then climbs only a little further up the tree.
                known = [p for p in reversed(self.predecessors[block]) if p in dominator]
                common = known[0]
                for other in known[1:]:
                    common = self._intersect(dominator, common, other)
                if dominator.get(block) is not common:
                    dominator[block] = common
                    changed = True
        return dominator

    def _intersect(self, dominator: dict[B, B], a: B, b: B) -> B:
        while a is not b:
            if self.index[a] > self.index[b]:
                a = dominator[a]
            else:
                b = dominator[b]
        return a

    def common_dominator(self, a: B, b: B) -> B:
        while not self.dominates(a, b):
            a = self.immediate_dominator[a]
        return a

    def walk_dominator_tree(self) -> Iterator[tuple[B, bool]]:
        """Yield (block, True) before the blocks that it dominates and (block, False) after."""
        children: dict[B, list[B]] = {block: [] for block in self.blocks}
        for block in reversed(self.blocks[1:]):
            children[self.immediate_dominator[block]].append(block)
        stack = [(self.entry, True)]
        while stack:
            block, entering = stack.pop()
            yield block, entering
            if entering:
                stack.append((block, False))
                stack += [(child, True) for child in children[block]]

    @cached_property
    def _visit_time(self) -> dict[tuple[B, bool], int]:
        return {event: time for time, event in enumerate(self.walk_dominator_tree())}

    def dominates(self, a: B, b: B) -> bool:
        time = self._visit_time
        return time[a, True] <= time[b, True] < time[a, False]

    @cached_property
    def loops(self) -> list[Loop[B]]:
        """List all loops, outer ones first.

        Inner ones are the cycles left when a header is cut out.
        """
        loops: list[Loop[B]] = []
        regions: list[tuple[Loop[B] | None, list[B]]] = [(None, self.blocks)]
        while regions:
            parent, region = regions.pop()
            for cycle in self._cycles(region):
                blocks = dict.fromkeys(cycle)
                side_entry = any(p not in blocks for b in cycle[1:] for p in self.predecessors[b])
                loop = Loop(cycle[0], blocks, parent, parent.depth + 1 if parent else 1, side_entry)
                if parent:
                    parent.children.append(loop)
                loops.append(loop)
                regions.append((loop, cycle[1:]))
        return loops

    def _cycles(self, region: list[B]) -> Iterator[list[B]]:
        """Yield the strongly connected parts of a region in reverse postorder, after Kosaraju."""
        unclaimed = set(region)
        for first in region:
            if first not in unclaimed:
                continue
            unclaimed.remove(first)
            part = [first]
            for block in part:
                found = [p for p in self.predecessors[block] if p in unclaimed]
                unclaimed.difference_update(found)
                part += found
            if len(part) > 1 or first in self.predecessors[first]:
                yield sorted(part, key=self.index.__getitem__)

    @cached_property
    def innermost_loop(self) -> dict[B, Loop[B]]:
        """Give the innermost loop of each block that is in one."""
        return {block: loop for loop in self.loops for block in loop.blocks}

    def loop_depth(self, block: B) -> int:
        loop = self.innermost_loop.get(block)
        return loop.depth if loop else 0

    @cached_property
    def loop_order(self) -> list[B]:
        """Give a reverse postorder in which each loop's blocks are contiguous, its header first."""

        def key(block: B) -> list[int]:
            path = [self.index[block]]
            loop = self.innermost_loop.get(block)
            while loop:
                path.append(self.index[loop.header])
                loop = loop.parent
            return path[::-1]

        return sorted(self.blocks, key=key)

    def live_in(self, effect: Callable[[B], tuple[int, int]]) -> dict[B, int]:
        """Return the variables that are live at each block's start, as bit sets.

        `effect` gives the variables that a block reads before writing them, and those it writes.
        """
        effects = [(block, *effect(block)) for block in reversed(self.blocks)]
        live = dict.fromkeys(self.blocks, 0)
        changed = True
        while changed:
            changed = False
            for block, read, written in effects:
                after = 0
                for successor in block.successors:
                    after |= live[successor]
                before = read | after & ~written
                if before != live[block]:
                    live[block] = before
                    changed = True
        return live


def effect_of(steps: Iterable[tuple[Iterable[int], Iterable[int]]]) -> tuple[int, int]:
    """Return a block's effect for `live_in`, from what each of its steps reads and then writes."""
    read = written = 0
    for reads, writes in steps:
        for variable in reads:
            read |= 1 << variable & ~written
        for variable in writes:
            written |= 1 << variable
    return read, written


def members(bit_set: int) -> Iterator[int]:
    """Yield the indices of the set bits, highest first."""
    while bit_set:
        index = bit_set.bit_length() - 1
        yield index
        bit_set ^= 1 << index
