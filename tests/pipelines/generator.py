"""Writes random stream pipelines as Java. A seed always gives the same one.

A pipeline is parallel, or else runs in sequence inside a kernel. Its result depends on the order of
its values wherever the JDK specifies that, and its operators are associative but need not commute.
"""

import random
from dataclasses import dataclass

SHAPES = ("Int", "Long", "Double", "Obj")

# Each turns an int `h` into a value of the shape, and a value `v` of the shape into an int.
_FROM_INT = {
    "Int": "{h}",
    "Long": "({h}) * 0x100000003L",
    "Double": "({h}) / 7.0",
    "Obj": "new Cell({h}, {k})",
}
_TO_INT = {"Int": "v", "Long": "(int) (v >> 7)", "Double": "(int) (v * 3)", "Obj": "v.key()"}

# Sources of about n items: the shape, and whether a kernel has a loop of its own for them.
_SOURCES = (
    ("Int", True, "IntStream.range({k}, {k} + n)"),
    ("Int", True, "IntStream.rangeClosed(Integer.MAX_VALUE - n, Integer.MAX_VALUE)"),
    ("Long", True, "LongStream.range(-5L << 33, (-5L << 33) + n)"),
    ("Int", True, "Arrays.stream(INTS, 3, 3 + n)"),
    ("Long", True, "Arrays.stream(LONGS, 0, n)"),
    ("Double", True, "Arrays.stream(DOUBLES, 1, 1 + n)"),
    ("Obj", True, "Arrays.stream(CELLS, 2, 2 + n)"),
    ("Obj", True, "list.stream()"),
    ("Obj", False, "List.copyOf(list).stream()"),
    ("Obj", False, "new LinkedList<>(list).stream()"),
    ("Obj", False, "new LinkedHashSet<>(list).stream()"),
    ("Int", False, '"pipe".repeat(n).chars()'),
    ("Int", False, "IntStream.iterate(0, v -> v < n, v -> v + 1)"),
    ("Long", False, "LongStream.iterate({k}, v -> 3 * v + 1).limit(n)"),
    ("Double", False, "DoubleStream.concat(DoubleStream.of(-0.0), Arrays.stream(DOUBLES, 0, n))"),
)

PRELUDE = """import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.*;
import java.util.stream.*;

public class Pipelines {
    record Cell(int key, int tag) {}

    static final int[] INTS = new Random(1).ints(9000, -500, 500).toArray();
    static final long[] LONGS = new Random(2).longs(9000).toArray();
    static final double[] DOUBLES = new Random(3).doubles(9000, -99, 99).toArray();
    static final Cell[] CELLS =
            IntStream.range(0, 9000).mapToObj(i -> new Cell(INTS[i], i)).toArray(Cell[]::new);
    static final Comparator<Cell> ORDER = (a, b) -> Integer.compare(a.key() % 9, b.key() % 9);

    static int mix(int x, int k) {
        return (x * 0x9e3779b1 + k >>> 13) % 1009;
    }

    static int orThrow(int h, int k) {
        if (h == k) throw new ArithmeticException("planned");
        return h + 0 / (h - k - 1);
    }

    static long hash(Object result) {
        return Arrays.deepHashCode(new Object[] {result});
    }

    static void show(int seed, BiFunction<Integer, List<Cell>, Object> pipeline, int... sizes) {
        StringBuilder line = new StringBuilder().append(seed);
        for (int n : sizes) {
            try {
                Object result = pipeline.apply(n, new ArrayList<>(List.of(CELLS).subList(0, n)));
                line.append(' ').append(hash(result));
            } catch (ArithmeticException | NoSuchElementException e) {
                line.append(' ').append(e.getClass().getSimpleName());
            }
        }
        System.out.println(line);
    }
"""


@dataclass(frozen=True)
class Pipeline:
    seed: int
    code: str  # One line of Java, which returns what it makes of `n` and `list`.
    sizes: tuple[int, ...]


def generate(seed):
    return _Writer(seed).pipeline()


def program(pipelines):
    """Returns the source of Pipelines.java, and the seed of each line that holds a pipeline."""
    lines, seeds = PRELUDE.splitlines(), {}
    for each in pipelines:
        lines.append(f"    static Object p{each.seed}(int n, List<Cell> list) {{ {each.code} }}")
        seeds[len(lines)] = each.seed
    lines.append("    public static void main(String[] args) {")
    for each in pipelines:
        sizes = ", ".join(map(str, each.sizes))
        lines.append(f"        show({each.seed}, Pipelines::p{each.seed}, {sizes});")
    return "\n".join([*lines, "    }", "}", ""]), seeds


class _Writer:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.is_nested = self.random.random() < 0.25
        # In parallel, the JDK leaves open how much of a stream that stops early is run.
        self.may_stop = self.is_nested or self.random.random() < 0.5
        self.is_exact = self.is_nested or not self.may_stop
        self.shape = ""

    def pipeline(self):
        sources = [source for source in _SOURCES if source[1] or not self.is_nested]
        self.shape, _, source = self.random.choice(sources)
        source = source.format(k=self.random.randrange(-50, 50))
        if not self.is_nested:  # It applies to the whole stream, wherever it stands.
            source += ".parallel()"
        stages = "".join(self._stage() for _ in range(self.random.randrange(1, 5)))
        if self.is_nested:
            code = f"(long) ({source}{stages}{self._terminal()})"
            code = f"result = IntStream.range(0, 1).parallel().mapToLong(one -> {code}).sum();"
        elif self.random.random() < 0.2:
            code = f"{source}{stages}{self._action()};"
        else:
            code = f"result = {source}{stages}{self._terminal()};"
        small = self.random.randrange(2, 70)
        large = self.random.randrange(70, 300 if self.is_nested else 6000)
        seen = "AtomicLong seen = new AtomicLong(); List<Object> order = new ArrayList<>();"
        ending = "return new Object[] {result, seen.get(), order};"
        code = f"{seen} Object result = null; {code} {ending}"
        return Pipeline(self.seed, code, (0, 1, small, large))

    def _hash(self, may_throw=True):
        """Returns an int that depends on the value `v`."""
        code = f"mix({_TO_INT[self.shape]}, {self.random.randrange(1000)})"
        if may_throw and self.is_exact and self.random.random() < 0.08:
            return f"orThrow({code}, {self.random.randrange(1009)})"
        return code

    def _make(self, shape, code):
        return _FROM_INT[shape].format(h=code, k=self.random.randrange(9))

    def _test(self, rarely=False):
        limit = self.random.choice((3, 20) if rarely else (100, 500, 900))
        return f"v -> {self._hash()} {'<' if rarely else '>='} {limit}"

    def _suffix(self, shape):
        return "" if shape == self.shape else f"To{shape}"

    def _stage(self):
        choices = [*[self._map] * 5, *[self._filter] * 2, self._convert, self._convert]
        choices += [self._peek, self._flat_map, self._map_multi, self._stateful, self._stateful]
        return self.random.choice(choices)()

    def _map(self):
        shape = self.random.choice(SHAPES)
        code = f".map{self._suffix(shape)}(v -> {self._make(shape, self._hash())})"
        self.shape = shape
        return code

    def _filter(self):
        return f".filter({self._test()})"

    def _peek(self):
        return f".peek(v -> seen.addAndGet({self._hash()}))" if self.is_exact else self._map()

    def _convert(self):
        wider = SHAPES[SHAPES.index(self.shape) + 1 : -1]
        if self.shape == "Obj":
            return self._map()
        if wider and self.random.random() < 0.5:
            self.shape = self.random.choice(wider)
            return f".as{self.shape}Stream()"
        shape = self.random.choice(SHAPES[:-1])
        value = self._make(shape, f"mix(v.intValue(), {self.random.randrange(99)})")
        self.shape = shape
        return f".boxed().mapTo{shape}(v -> {value})"

    def _expansion(self):
        """Returns the shape of a flatMap or mapMulti, and the end of that method's name."""
        shape = self.random.choice(SHAPES) if self.shape == "Obj" else self.shape
        return shape, self._suffix(shape)

    def _flat_map(self):
        (shape, suffix), count = self._expansion(), f"{self._hash()} % 4"
        to = "" if shape == "Int" else f"To{shape}"
        value = self._make(shape, f"j + {self._hash(may_throw=False)}")
        self.shape = shape
        return f".flatMap{suffix}(v -> IntStream.range(0, {count}).map{to}(j -> {value}))"

    def _map_multi(self):
        (shape, suffix), count = self._expansion(), f"{self._hash()} % 3"
        emit = f"out.accept({self._make(shape, f'j * {self._hash(may_throw=False)}')})"
        body = f"(v, out) -> {{ for (int j = {count}; j > 0; j--) {emit}; }}"
        self.shape = shape
        return f".{'<Cell>' * (shape == 'Obj')}mapMulti{suffix}({body})"

    def _stateful(self):
        order = "ORDER" if self.shape == "Obj" else ""
        choices = [f".sorted({order})", ".distinct()"] if not self.is_nested else []
        if self.may_stop:  # Skipping and dropping run some items or not, as the JDK splits them.
            count = self.random.choice((0, 1, 9, 40, 700))
            choices += [f".limit({count})", f".skip({count})"]
            choices += [f".takeWhile(v -> {self._hash()} > 4)", f".dropWhile({self._test()})"]
        if self.is_nested and self.random.random() < 0.1:
            choices = [f".sorted({order})"]
        return self.random.choice(choices)

    def _terminal(self):
        choices = self._of_objects() if self.shape == "Obj" else self._of_primitives()
        choices += [(".count()", "")]
        if self.may_stop:
            rare = self._test(rarely=True)
            first = f".map(v -> {self._hash()})" if self.shape == "Obj" else ""
            choices += [
                (f".anyMatch({rare})", " ? 1 : 0"),
                (f".noneMatch({rare})", " ? 1 : 0"),
                (f".allMatch(v -> {self._hash()} > 2)", " ? 1 : 0"),
                (f".filter({rare}).findFirst()", f"{first}.orElse(-1)"),
            ] * 2
        choices = [choice for choice in choices if choice[1] is not None or not self.is_nested]
        code, digest = self.random.choice(choices)
        return code + (digest if self.is_nested else "")

    def _action(self):
        unordered = f".forEach(v -> seen.addAndGet({self._hash()}))"
        return self.random.choice((unordered, ".forEachOrdered(order::add)"))

    def _of_primitives(self):
        """Returns terminal operations, each with what makes a number of its result in a kernel."""
        kind, scale = self.shape.lower(), " * 1e6" * (self.shape == "Double")
        choices = [
            (".sum()", scale),
            (".min()", f".orElse(7){scale}"),
            (".max()", f".getAs{self.shape}(){scale}"),
            (".average()", ".orElse(0) * 1e6"),
            (".summaryStatistics().toString()", None),
            (".toArray()", ".length"),
            (".boxed().toList()", None),
            (".reduce((a, b) -> b)", f".orElse(0){scale}"),
            (".reduce(0, (a, b) -> a != 0 ? a : b)", scale),
            (".boxed().collect(Collectors.groupingBy(v -> v.intValue() % 3))", None),
            (
                f".collect(() -> new {kind}[1], (s, v) -> s[0] += v, (s, t) -> s[0] += t[0])",
                f"[0]{scale}",
            ),
        ]
        return [*choices, (f".reduce(0, (a, b) -> a {'+' if scale else '^'} b)", scale)]

    def _of_objects(self):
        key = f"v -> {self._hash()} % 5"
        tag = ".map(Cell::tag).orElse(-1)"
        return [
            (".min(ORDER)", tag),
            (".max(ORDER)", tag),
            (".reduce((a, b) -> new Cell(a.key() + b.key(), b.tag()))", tag),
            (".reduce(0L, (sum, v) -> sum + v.key(), Long::sum)", ".longValue()"),
            (".toList()", None),
            (".toArray(Cell[]::new)", None),
            (".toArray()", ".length"),
            ('.map(Cell::toString).collect(Collectors.joining(","))', None),
            (f".collect(Collectors.groupingBy({key}))", None),
            (f".collect(Collectors.partitioningBy({key} == 1))", None),
            (f".collect(Collectors.toMap({key}, v -> v, (a, b) -> b))", None),
            (f".collect(Collectors.toMap({key}, v -> v.key() * 3L, Long::sum))", None),
            (f".collect(Collectors.groupingBy({key}, Collectors.summingInt(Cell::tag)))", None),
            (f".collect(Collectors.averagingDouble({key} / 3.0))", ".doubleValue() * 1e6"),
            (".collect(ArrayList::new, ArrayList::add, ArrayList::addAll)", None),
        ]
