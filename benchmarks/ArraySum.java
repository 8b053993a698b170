import java.util.Arrays;

/** Sums an array of doubles many times by a parallel stream, and prints the sum and the median seconds of the later rounds. */
public class ArraySum {
    public static void main(String[] arguments) {
        double[] values = new double[Integer.parseInt(arguments[0])];
        for (int i = 0; i < values.length; i++) {
            values[i] = i * 0.1;
        }
        double[] seconds = new double[Integer.parseInt(arguments[1])];
        double sum = 0;
        for (int round = -seconds.length; round < seconds.length; round++) {
            long start = System.nanoTime();
            sum = Arrays.stream(values).parallel().sum();
            seconds[Math.max(round, 0)] = 1e-9 * (System.nanoTime() - start);
        }
        Arrays.sort(seconds);
        System.out.println(sum + " " + seconds[seconds.length / 2]);
    }
}
