import java.util.*;
import java.util.stream.*;

/** In each method most work-items run on a guess, which fails for a few. */
public class Speculating {
    static final int N = 400;

    static int distance(String a, String b) {
        int[] above = new int[b.length() + 1];
        for (int j = 0; j <= b.length(); j++) above[j] = j;
        for (int i = 1; i <= a.length(); i++) {
            int[] row = new int[b.length() + 1];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = above[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(replace, Math.min(above[j], row[j - 1]) + 1);
            }
            above = row;
        }
        return above[b.length()];
    }

    /** Lengths lie on both sides of a private array's capacity, and some words are not Latin-1. */
    static Object scratchArrays() {
        String[] words = new String[N], typed = {"banana", "", "ba\u0144d"};
        Arrays.setAll(words, i -> "an\u0144ba".substring(i % 5).repeat(i % 7) + "a".repeat(i < 5 ? 2062 + i : 0));
        int[][] distances = new int[N][typed.length];
        IntStream.range(0, N).parallel().forEach(i -> {
            for (int k = 0; k < typed.length; k++) distances[i][k] = distance(typed[k], words[i]);
        });
        return distances;
    }

    /** A row is read again and again while a new array is filled. Some rows are new arrays too, and are changed meanwhile. */
    static Object layers() {
        float[][] inputs = new float[N][], outputs = new float[N][];
        Arrays.setAll(inputs, i -> new float[i == 77 ? 2100 : 9]);
        for (int i = 0; i < N; i++) inputs[i][i % 9] = i;
        IntStream.range(0, N).parallel().forEach(i -> {
            float[] x = inputs[i], hidden = new float[300];
            for (int k = 0; k < hidden.length; k++) for (int j = 0; j < x.length; j++) hidden[k] += x[j] * (j - k % 5);
            float[] y = i % 2 == 0 ? hidden : x;
            for (int k = 0; k < 3; k++) for (int j = 0; j < y.length; j++) hidden[k] += y[j];
            outputs[i] = hidden;
        });
        return outputs;
    }

    static Object networks() {
        long[][] sorted = new long[N][];
        IntStream.range(0, N).parallel().forEach(i -> {
            long[] window = new long[11];
            for (int k = 0; k < 11; k++) window[k] = k == i % 13 ? Long.MIN_VALUE - i % 2 : (k + 3L) * i % 17 - 8;
            Arrays.sort(window, i % 4, 11 - i % 7);
            long[] copy = new long[11];
            for (int k = 0; k < 11; k++) copy[k] = window[k];
            sorted[i] = copy;
        });
        return sorted;
    }

    /** An item that has added to a total must not start again, even though its other store may. */
    static Object repeatedStores() {
        long[][] totals = new long[N][3];
        int[][] squares = new int[N][3];
        double[] weights = {0.5, 1.5};
        IntStream.range(0, N).parallel().forEach(i -> {
            for (int k = 0; k < 3; k++) {
                squares[i][k] = i % 50 == 7 && k > 0 ? new StringBuffer().append(i).length() : k * k;
            }
            for (int k = 0; k < 3; k++) {
                totals[i][k] += i % 50 == 9 && k > 0 ? new StringBuffer().append(i).length() : weights[k % 2] * i;
            }
        });
        return new Object[] {totals, squares};
    }

    /** Each loop's checks are made before it. With the last shift, the index wraps half-way. */
    static Object predicatedLoops() {
        int[] table = IntStream.range(0, 20).toArray(), shifts = {0, -3, 9, 30, Integer.MAX_VALUE - 4};
        List<Object> outcomes = new ArrayList<>();
        for (int round = 0; round < 2 * shifts.length; round++) {
            int odd = shifts[round / 2], oddEnd = round % 2 == 0 ? 11 : 12;
            long[] sums = new long[N];
            try {
                IntStream.range(0, N).parallel().forEach(i -> {
                    int shift = i == 77 ? odd : shifts[i % 5], end = i == 77 ? oddEnd : i % 13 - 1;
                    long sum = 0;
                    for (int k = 0; k < end; k++) if (shift == 0 | i == 77) sum += table[k + shift];
                    for (int k = 3; k <= end; k++) sum = 3 * sum + table[k - 3];
                    sums[i] = sum;
                });
                outcomes.add(Arrays.hashCode(sums));
            } catch (ArrayIndexOutOfBoundsException e) {
                outcomes.add("out of bounds");
            }
        }
        return outcomes;
    }

    interface Tree { double predict(int x); }
    record Leaf(double value) implements Tree { public double predict(int x) { return value; } }
    record Split(int bit, Tree low, Tree high) implements Tree {
        public double predict(int x) { return (x >> bit & 1) == 0 ? low.predict(x) : high.predict(x); }
    }

    static Tree grow(int depth, int seed) {
        return depth == 0 || seed % 7 == 6 ? new Leaf(seed) : new Split(depth, grow(depth - 1, 2 * seed), grow(depth - 1, 3 * seed + 1));
    }

    static long fold(Leaf[] leaves, int n, long x) {
        if (n <= 0) return x;
        if (n % 5 == 0) return fold(leaves, n - 1, x + 1);
        Leaf leaf = leaves[n % 3];
        long before = x * n;
        return fold(leaves, n - 1, before ^ 5) * 31 + before + (long) leaf.value();
    }

    static int count(int[] visits, int i, int n) {
        visits[i]++;
        return n == 0 ? visits[i] : 2 * count(visits, i, n - 1) + 1;
    }

    static double wander(java.util.Random random, int depth) {
        return depth == 0 ? 0 : random.nextDouble() + wander(random, depth - 1) / 2;
    }

    /** Some go deeper than a loop may, and the last has effects and must remain a recursion. */
    static Object recursions() {
        Tree tree = grow(8, 1);
        Leaf[] leaves = {new Leaf(1), new Leaf(20), new Leaf(300)};
        double[] predicted = new double[N];
        long[] folded = new long[N];
        int[] visits = new int[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            long value = fold(leaves, i % 90, i);
            predicted[i] = wander(new java.util.Random(i), i % 9) + tree.predict(i);
            folded[i] = value + count(visits, i, i % 5);
        });
        return new Object[] {predicted, folded, visits};
    }

    static class Backwards extends ArrayList<Integer> {
        @Override
        public Stream<Integer> stream() {
            return IntStream.range(0, size()).mapToObj(k -> get(size() - 1 - k));
        }
    }

    /** Most lists make their streams in the usual way. The others are met both before an effect and after one. */
    static Object streamsOfLists() {
        List<List<Integer>> lists = new ArrayList<>();
        for (int i = 0; i < N; i++) {
            List<Integer> list = i % 97 == 50 ? new Backwards() : i == 201 ? new LinkedList<>() : new ArrayList<>();
            for (int k = 0; k < i % 9; k++) list.add(i * k % 11);
            lists.add(i == 303 ? Collections.unmodifiableList(list) : list);
        }
        long[] digests = new long[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            for (int k = 0; k < 2; k++) {
                digests[i] += lists.get((i + k) % N).stream().takeWhile(v -> v != 7).limit(4).mapToLong(v -> v).reduce(1, (a, b) -> 31 * a + b);
            }
        });
        return digests;
    }

    public static void main(String[] args) {
        System.out.println(Arrays.deepToString(new Object[] {scratchArrays(), layers(), networks(), repeatedStores(), predicatedLoops(), recursions(), streamsOfLists()}));
    }
}
