"""Makes programs of random filters over grids, in the many ways that people write their loops.

Each launch has one work-item, so that its effects are determined even if rows are shared.
"""

import re
from random import Random

_MAIN = """import java.util.*;
public class Main {
    static final int[] DY = {-1, 0, 1, 0, -1, 1}, DX = {0, 1, 0, -1, -1, 1};
    static class Grid {
        T[][] rows = new T[6][];
        T[] flat = new T[6 * 70];
        int width = 70;
        T at(int y, int x) { return rows[y][x]; }
        void set(int y, int x, T value) { rows[y][x] = value; }
        int width() { return width; }
    }
    static class Mirrored extends Grid { T at(int y, int x) { return rows[y][69 - x]; } }
    static class Pair { Grid from, to; Grid from() { return from; } }
    static Grid grid(Random random, boolean isOdd) {
        Grid grid = isOdd ? new Mirrored() : new Grid();
        for (int y = 0; y < 6; y++) {
            grid.rows[y] = new T[random.nextInt(40) == 0 ? random.nextInt(70) : 70];
            for (int x = 0; x < grid.rows[y].length; x++) {
                grid.flat[70 * y + x] = grid.rows[y][x] = (T) random.nextInt(9);
            }
        }
        if (random.nextInt(12) == 0) grid.rows[random.nextInt(6)] = null;
        if (random.nextInt(12) == 0) grid.rows[random.nextInt(6)] = grid.rows[random.nextInt(6)];
        return grid;
    }
    public static void main(String[] args) {
        Random random = new Random(1);
        for (int trial = 0; trial < 400; trial++) {
            Pair p = new Pair();
            Grid g = p.from = grid(random, trial > 300 && trial % 3 == 0);
            Grid h = p.to = random.nextInt(6) == 0 ? g : grid(random, false);
            T[][] a = g.rows, b = h.rows;
            T[] f = g.flat, e = h.flat;
            int n = g.width = random.nextInt(3) == 0 ? random.nextInt(73) : 70;
            int m = 5 + random.nextInt(9) / 3, r = random.nextInt(5) - 1, row = random.nextInt(6);
            LAUNCHES
        }
    }
}"""

_LAUNCH = """try {
    java.util.stream.IntStream.range(row, row + 1).parallel().forEach(i -> { BODY });
} catch (RuntimeException x) {
    System.out.println(x instanceof NullPointerException ? "null" : x);
}
System.out.println(Arrays.deepHashCode(new Object[] {a, b, e}));"""


def _axis(random, index, center, size):
    """Returns the start of a loop over one coordinate of the neighbours, which leaves it open."""
    before, after = random.choice([(1, 1), (1, 1), (2, 2), (0, 2), ("r", "r"), (1, "r")])
    offsets = f"for (int d{index} = -{before}; d{index} <= {after}; d{index}++) {{ int {index} ="
    moved, low, high = f"{center} + d{index}", f"{center} - {before}", f"{center} + {after}"
    skip = f"if ({index} < 0 || {index} >= {size}) continue;"
    first = f"for (int {index} = Math.max({low}, 0);"
    return random.choice(
        [
            f"{offsets} {moved};",
            f"{offsets} {moved}; {skip}",
            f"{offsets} Math.floorMod({moved}, {size});",
            f"{offsets} ({moved} + {size}) % {size};",
            f"{offsets} Math.min({size} - 1, Math.max(0, {moved}));",
            f"for (int {index} = {low}; {index} <= {high}; {index}++) {{ {skip}",
            f"{first} {index} <= Math.min({size} - 1, {high}); {index}++) {{",
            f"{first} {index} < Math.min({high} + 1, {size}); {index}++) {{",
        ]
    )


def _body(random):
    width = random.choice(["n", "n", "g.width()", "a[i].length"])
    read = random.choice(["a[y][x]", "f[y * 70 + x]", "g.at(y, x)", "p.from().at(y, x)"])
    loops = f"{_axis(random, 'y', 'i', 'm')} {_axis(random, 'x', 'j', width)}"
    if random.random() < 0.2:
        loops = "for (int d = 0; d < 6; d++) { int y = i + DY[d], x = j + DX[d];"
        loops += f"if (y >= 0 && y < m && x >= 0 && x < {width}) {{"
    step = random.choice(
        [
            f"s = 3 * s + (int) {read}; c++;",
            f"if (y != i || x != j) s += {read};",
            f"if ({read} > 4) c++;",
            f"s = Math.max(s, (int) {read}); c = x;",
            f"if ({read} == 8 && r == 2) break; s++;",
        ]
    )
    value = random.choice(["s + c", "s / c", "c == 3 || s > 9 && a[i][j] > 2 ? 1 : 0"])
    store = random.choice(["b[i][j] = V;", "e[i * 70 + j] = V;", "p.to.set(i, j, V);"])
    cell = f"int s = 0, c = 0; {loops} {step} }} }} {store.replace('V', f'(T) ({value})')}"
    start = random.choice([0, 0, 1, "r"])
    return f"for (int j = {start}; j < {width}; j++) {{ {cell} }}"


def source_of(seed, kernels):
    """Returns the source of a class `Main` with so many streams."""
    random = Random(seed)
    launches = "\n".join(_LAUNCH.replace("BODY", _body(random)) for _ in range(kernels))
    element = random.choice(["byte", "int", "float", "double"])
    return re.sub(r"\bT\b", element, _MAIN.replace("LAUNCHES", launches))
