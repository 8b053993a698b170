"""Widens a kernel, so that one thread runs a gang of consecutive work-items, one in each lane.

kernel      defines the functions, with what `rows` and `speculation` find
regions     puts the kernel in SSA form and sets its failure paths aside
divergence  finds which values the lanes share, and where lanes wait for one another
width       chooses the number of lanes
widening    emits the control flow, with hints from `invariants`, `joins` and `ranges`
statements  emits what lies between, by way of `values`, `memory`, `spaced`, `private` and `gang`
"""
