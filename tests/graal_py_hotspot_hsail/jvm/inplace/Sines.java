import java.util.stream.IntStream;

/** Tells whether a stream's Math.sin has given StrictMath's bits. */
public class Sines {
    public static void main(String[] args) {
        double[] sines = new double[20_000];
        IntStream.range(0, sines.length).parallel().forEach(i -> sines[i] = Math.sin(i * 0.37));
        System.out.println(IntStream.range(0, sines.length).allMatch(i -> sines[i] == StrictMath.sin(i * 0.37)));
    }
}
