"""The `sim` device runs HSAIL with NumPy, and reports whatever HSAIL leaves undefined.

Work-items that stand at the same instruction run together, as the lanes of NumPy arrays. Lanes are
packed, not masked: a divergent branch deals the live values out to two sets of lanes, and the sets
merge where their paths meet. So an instruction is one NumPy call, over just the lanes that run it.
"""
