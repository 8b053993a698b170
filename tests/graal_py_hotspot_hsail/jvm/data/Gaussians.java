import java.util.Random;
import java.util.stream.IntStream;

/** Draws from each item's own generator, whose method takes a lock and calls StrictMath. */
public class Gaussians {
    public static void main(String[] args) {
        double[] out = new double[200];
        IntStream.range(0, out.length).parallel().forEach(i -> {
            Random random = new Random(i);
            out[i] = random.nextGaussian() - random.nextGaussian();
        });
        System.out.println(java.util.Arrays.hashCode(out));
    }
}
