import java.util.Arrays;
import java.util.stream.IntStream;

/** Has the three programs that offload.py runs. */
public class LaunchCosts {
    static final int ROUNDS = 41;
    static final int LAUNCHES = 10_000;

    static class Particle {
        int x, velocity = 1;
    }

    public static void main(String[] arguments) {
        System.out.println(switch (arguments[0]) {
            case "start" -> IntStream.range(0, 100).parallel().map(i -> i * i).sum();
            case "launch" -> microsecondsPerLaunch(Integer.parseInt(arguments[1]));
            default -> sumOfLargeRows();
        });
    }

    /** Returns the median of some rounds of launches of eight items, from which many objects can be reached. */
    static double microsecondsPerLaunch(int objects) {
        Particle[] particles = new Particle[objects];
        Arrays.setAll(particles, i -> new Particle());
        double[] times = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int launch = 0; launch < LAUNCHES; launch++) {
                IntStream.range(0, 8).parallel().forEach(i -> particles[i].x += particles[i].velocity);
            }
            times[round] = (System.nanoTime() - start) * 1e-3 / LAUNCHES;
        }
        if (particles[7].x != ROUNDS * LAUNCHES) {
            throw new AssertionError("the launches have not done their work");
        }
        Arrays.sort(times);
        return times[ROUNDS / 2];
    }

    static long sumOfLargeRows() {
        int[][] rows = new int[1 << 15][1 << 14];
        IntStream.range(0, rows.length).parallel().forEach(y -> {
            for (int x = 0; x < rows[y].length; x++) {
                rows[y][x] = x ^ y;
            }
        });
        return Arrays.stream(rows).mapToLong(row -> row[row.length - 1]).sum();
    }
}
