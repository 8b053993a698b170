"""Widens a kernel, so that one thread runs a gang of consecutive work-items, one in each lane.

The analyses are in `ssa`, and this package emits LLVM IR from what they find.

width       chooses the number of lanes, and the rows that no gang straddles
kernel      defines the functions: a general version, an optimistic one, and the tails of exits
widening    emits the control flow, and with `ranges` the guards
statements  emits what lies between, by way of `storage`, `memory`, `spaced`, `private` and `gang`
"""
