#!/usr/bin/env python3
"""Draw docs/performance.svg from the first table of docs/performance.md."""

import math
import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs" / "performance.md"
PANELS = (  # One for each column: its title, its colour and its ticks.
    ("cpu, over HotSpot's parallel stream", "#1f5fa6", (1, 2, 4, 8, 16, 32)),
    ("cuda, over hand-written CUDA", "#3d8b4f", (0.25, 0.5, 1, 2, 4, 8)),
)
LEFT, TOP, WIDTH, GAP, ROW = 110, 30, 330, 50, 20


def text(x, y, words, anchor="middle", more=""):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {more}>{words}</text>'


def panel(speedups, left, title, colour, ticks):
    def at(speedup):
        return left + WIDTH * math.log(speedup / ticks[0]) / math.log(ticks[-1] / ticks[0])

    bottom = TOP + ROW * len(speedups)
    yield text(left, 18, title, "start", 'font-weight="bold"')
    for tick in ticks:
        grey = "#444" if tick == 1 else "#ddd"
        yield f'<path d="M{at(tick):.1f} {TOP}V{bottom}" stroke="{grey}"/>'
        yield text(at(tick), bottom + 16, f"{tick:g}x")
    for row, speedup in enumerate(speedups):
        start, stop = sorted((at(1), at(speedup)))
        box = f'x="{start:.1f}" y="{TOP + ROW * row + 3}" width="{max(stop - start, 1.5):.1f}"'
        yield f'<rect {box} height="{ROW - 6}" fill="{colour}"/>'


def main():
    found = re.findall(r"^\| (\w+) \| ([\d.]+) \| ([\d.]+) \|$", PAGE.read_text(), re.M)
    rows = [(name, [*map(float, speedups)]) for name, *speedups in found]
    width, height = LEFT + 2 * WIDTH + GAP + 20, TOP + ROW * len(rows) + 26
    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    parts += [text(LEFT - 12, TOP + ROW * i + 14, name, "end") for i, (name, _) in enumerate(rows)]
    for i, style in enumerate(PANELS):
        parts += panel([speedups[i] for _, speedups in rows], LEFT + i * (WIDTH + GAP), *style)
    size = f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"]
    PAGE.with_suffix(".svg").write_text("\n".join(lines))


if __name__ == "__main__":
    main()
