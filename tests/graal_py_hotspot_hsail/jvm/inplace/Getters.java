import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Loops that call getters after an effect. Each launch has one work-item, so that its effects are determined. */
public class Getters {
    static class Row {
        final int[] cells = IntStream.range(0, 40).toArray();

        int get(int j) {
            return cells[j];
        }

        void set(int j, int value) {
            cells[j] = value;
        }
    }

    static class Doubling extends Row {
        @Override
        int get(int j) {
            return 2 * cells[j];
        }
    }

    static class Pair {
        Row from = new Row(), to = new Row();

        Row source() {
            return from;
        }

        void swap() {
            Row was = from;
            from = to;
            to = was;
        }
    }

    static class Model {
        Pair pair = new Pair();
    }

    static class Late {
        static final Row ROW = new Row();
    }

    static Row shared = new Row();

    static void copy(Model model, int rounds) {
        for (int j = 0; j < rounds; j++) model.pair.to.set(j, model.pair.source().get(j) + shared.get(j));
    }

    static void swapping(Pair pair) {
        for (int j = 1; j < 40; j++) {
            pair.to.set(j, pair.from.get(j - 1) + 1);
            if (j % 7 == 0) pair.swap();
        }
    }

    /** The JVM runs the Runnable, since a library's method with a lock calls it. */
    static void swappedByJvm(Pair pair, java.util.Vector<Runnable> steps) {
        for (int j = 1; j < 40; j++) {
            pair.to.set(j, pair.from.get(j - 1) + 1);
            if (j % 7 == 0) steps.forEach(Runnable::run);
        }
    }

    static void unrelated(Row out, Object any) {
        for (int j = 0; j < 40; j++) out.set(j, out.get(j) + (any instanceof Pair pair ? pair.from.get(j) : 1));
    }

    static void late(Row out) {
        for (int j = 1; j < 40; j++) out.set(j, out.get(j - 1) + (j > 9 ? Late.ROW.get(j) : 1));
    }

    static void run(IntConsumer item, Row... rows) {
        String outcome = "";
        try {
            IntStream.range(0, 1).parallel().forEach(item);
        } catch (NullPointerException e) {
            outcome = "null";
        }
        System.out.println(Arrays.stream(rows).map(row -> row == null ? 0 : Arrays.hashCode(row.cells)).toList() + outcome);
    }

    public static void main(String[] args) {
        for (int trial = 0; trial < 200; trial++) {
            Model model = new Model();
            Pair pair = model.pair;
            pair.from = trial % 10 == 3 ? null : trial > 20 && trial % 2 == 0 ? new Doubling() : pair.from;
            model.pair = trial % 10 == 5 ? null : pair;
            shared = trial == 7 ? new Doubling() : trial == 9 ? null : new Row();
            int rounds = trial % 4 == 1 ? 0 : 40;
            run(i -> copy(model, rounds), pair.from, pair.to);
            run(i -> swapping(pair), pair.from, pair.to);
            var steps = new java.util.Vector<Runnable>(java.util.List.of(pair::swap));
            run(i -> swappedByJvm(pair, steps), pair.from, pair.to);
            Row out = new Row();
            Object any = trial % 3 == 0 ? pair : "text";
            run(i -> unrelated(out, any), out);
            run(i -> late(out), out);
        }
    }
}
