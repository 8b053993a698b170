import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Prints a hash of each routine's results, for special, small, large and arbitrary arguments. */
public class MathBits {
    static final double[] SPECIAL = {0, Double.MIN_VALUE, Double.MIN_NORMAL, 1e-300, 1e-9, 0.5, 1, 2, 3, 10, Math.PI / 2, Math.PI, 22,
            708.4, 709.8, 745.2, 1024, 1075, 90112, 1e22, 0x1p53, 0x1p53 - 1, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};

    static double argument(SplittableRandom random) {
        double special = SPECIAL[random.nextInt(SPECIAL.length)];
        double size = switch (random.nextInt(7)) {
            case 0 -> special;
            case 1 -> special * (1 + Math.scalb(random.nextDouble() - 0.5, -random.nextInt(54)));
            case 2 -> Double.longBitsToDouble(random.nextLong());
            case 3 -> random.nextInt(2000);
            case 4 -> random.nextDouble() * 1100;
            default -> Math.scalb(random.nextDouble(), random.nextInt(-12, 12));
        };
        return random.nextBoolean() ? size : -size;
    }

    static double apply(int routine, double x, double y) {
        return switch (routine) {
            case 0 -> Math.exp(x);
            case 1 -> Math.log(x);
            case 2 -> Math.log10(x);
            case 3 -> Math.sin(x);
            case 4 -> Math.cos(x);
            case 5 -> Math.tan(x);
            default -> Math.pow(x, y);
        };
    }

    /** Takes the number of arguments. After a second word, it does the routines that need JDK 21. */
    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        double[] x = new double[Integer.parseInt(args[0])], y = new double[x.length], results = new double[x.length];
        Arrays.setAll(x, i -> argument(random));
        Arrays.setAll(y, i -> argument(random));
        for (int next = 0; next < 7; next++) {
            int routine = next;
            IntStream.range(0, x.length).parallel().forEach(i -> results[i] = apply(routine, x[i], y[i]));
            System.out.println(Arrays.hashCode(results));
        }
        for (int next = 0; next < 2 && args.length > 1; next++) {
            int routine = next;
            IntStream.range(0, x.length).parallel().forEach(i -> results[i] = routine == 0 ? Math.tanh(x[i]) : Math.cbrt(x[i]));
            System.out.println(Arrays.hashCode(results));
        }
    }
}
