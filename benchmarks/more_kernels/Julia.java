import java.util.stream.IntStream;

/** Escape times of a Julia set, with an immutable complex number. size = side of the square image. */
public class Julia {
    public static final int CPU_SIZE = 900;
    public static final int GPU_SIZE = 8192;

    record Complex(double re, double im) {
        Complex plus(Complex other) {
            return new Complex(re + other.re, im + other.im);
        }

        Complex times(Complex other) {
            return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
        }

        double norm() {
            return re * re + im * im;
        }
    }

    public static void run(int[] counts, int width, double re, double im, int limit, int gid) {
        Complex c = new Complex(re, im);
        Complex z = new Complex(3.0 * (gid % width) / width - 1.5, 3.0 * (gid / width) / width - 1.5);
        int count = 0;
        while (count < limit && z.norm() <= 4.0) {
            z = z.times(z).plus(c);
            count++;
        }
        counts[gid] = count;
    }

    public static int range(int size) {
        return size * size;
    }

    public static Object[] args(int size) {
        return new Object[] {new int[size * size], size, -0.8, 0.156, 300};
    }

    public static void parallel(Object[] a, int n) {
        int[] counts = (int[]) a[0];
        int width = (Integer) a[1], limit = (Integer) a[4];
        double re = (Double) a[2], im = (Double) a[3];
        IntStream.range(0, n).parallel().forEach(gid -> run(counts, width, re, im, limit, gid));
    }
}
