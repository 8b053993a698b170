import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Streams that store references, and that copy arrays of them. The arguments are a number of rounds, and methods to run. */
public class References {
    static final int N = 300;

    enum Suit { CLUBS, DIAMONDS, HEARTS }

    record Point(int x, int y) {}

    static final class Body {
        final int x;
        Body nearest;
        Point mark;
        final List<Point> trail = new ArrayList<>();

        Body(int x) {
            this.x = x;
        }
    }

    static class Gene implements Cloneable {
        final long tag;
        boolean isOn;
        int[] codes = {1, 2};

        Gene(long tag) {
            this.tag = tag;
        }

        Gene toggled() {
            try {
                Gene copy = (Gene) clone();
                copy.isOn = !isOn;
                return copy;
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static final Gene GENE = new Gene(-5), SPECIAL = new Gene(7) {};
    static final Body[] BODIES = IntStream.range(0, N).mapToObj(i -> new Body(i * 7919 % 10_007)).toArray(Body[]::new);
    static Object chosen = Suit.CLUBS;

    static void setAll(int round) {
        Point[] points = new Point[N];
        Arrays.parallelSetAll(points, i -> i % 7 == 0 ? null : new Point(i, round));
        System.out.println(Arrays.hashCode(points));
    }

    /** Each item reads back what it has stored, changes a new object after that, and stores it twice. */
    static void readingBack(int round) {
        int[][] counts = new int[N][], twins = new int[N][];
        IntStream.range(0, N).parallel().forEach(i -> {
            Body body = BODIES[i];
            body.nearest = null;
            counts[i] = new int[2];
            for (int k = 0; k < 20; k++) {
                Body other = BODIES[(i + 1 + k * round) % N];
                if (body.nearest == null || Math.abs(other.x - body.x) < Math.abs(body.nearest.x - body.x)) {
                    body.nearest = other;
                    body.mark = new Point(k, body.mark == null ? 0 : body.mark.x + body.mark.y);
                    counts[i][k % 2]++;
                }
            }
            twins[i] = counts[i];
            if (i == round) chosen = body.mark;
        });
        System.gc();
        System.out.println(Arrays.stream(BODIES).map(b -> b.nearest.x + " " + b.mark).toList().hashCode() + " " + Arrays.deepHashCode(counts));
        System.out.println(Arrays.equals(counts, twins) + " " + (chosen == BODIES[round].mark));
    }

    /** The card's threads share each row. */
    static void rows(int round) {
        Point[][] grid = new Point[7][N];
        IntStream.range(0, grid.length).parallel().forEach(i -> {
            Point[] row = grid[i];
            for (int j = 0; j < row.length; j++) row[j] = new Point(i + round, j);
        });
        System.out.println(Arrays.deepHashCode(grid));
    }

    /** The JVM's own lists grow, so the JDK copies elements that the same item has stored. */
    static void growing(int round) {
        Arrays.stream(BODIES).parallel().forEach(body -> {
            for (int k = 0; k < body.x % 13; k++) body.trail.add(new Point(round, body.trail.isEmpty() ? 0 : body.trail.get(k / 2).y + k));
        });
        System.out.println(Arrays.stream(BODIES).map(body -> body.trail).toList().hashCode());
    }

    static void localCopies(int round) {
        System.out.println(IntStream.range(0, N).parallel().map(i -> {
            ArrayDeque<Point> queue = new ArrayDeque<>();
            for (int k = 0; k < i % 40; k++) queue.addFirst(new Point(k, round));
            int digest = Suit.values()[i % 3].ordinal() + BODIES.clone()[i].x;
            Gene gene = GENE.toggled();
            digest += gene != GENE && gene.isOn && gene.codes == GENE.codes ? gene.tag : 0;
            while (!queue.isEmpty()) digest = 31 * digest + queue.poll().x;
            return digest;
        }).sum());
    }

    /** A clone has the class of its original, whatever that was declared as. */
    static void covariant(int round) {
        Object[][] arrays = {new Object[] {round}, new String[] {"a"}};
        Gene[] genes = {GENE, GENE, SPECIAL};
        System.out.println(IntStream.range(0, N).parallel()
                .map(i -> (arrays[i % 2].clone() instanceof String[] ? i : 0) + (genes[i % 3].toggled().getClass() == Gene.class ? 1 : 0)).sum());
    }

    static void sorting(int round) {
        System.out.println(IntStream.range(0, N).parallel().map(i -> {
            int[] xs = new int[20 + i % 5];
            for (int k = 0; k < xs.length; k++) xs[k] = BODIES[(i + k * round) % N].x;
            Arrays.sort(xs);
            return xs[i % xs.length];
        }).sum());
    }

    /** Another thread could wait for the count, and then expect the references. */
    static void counted(int round) {
        Point[] points = new Point[N];
        AtomicInteger done = new AtomicInteger();
        IntStream.range(0, N).parallel().forEach(i -> {
            points[i] = new Point(i, round);
            done.incrementAndGet();
        });
        System.out.println(done + " " + Arrays.hashCode(points));
    }

    public static void main(String[] args) throws Exception {
        for (int round = 1; round <= Integer.parseInt(args[0]); round++) {
            for (int i = 1; i < args.length; i++) References.class.getDeclaredMethod(args[i], int.class).invoke(null, round);
        }
    }
}
