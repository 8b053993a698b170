// One job that is too small to repay a launch, and one that would take the JVM about a second.
import java.util.stream.IntStream;

public class Sizes {
    static long churn(long x, int rounds) {
        for (int round = 0; round < rounds; round++) x = (x ^ x >>> 29) * 0x2545F4914F6CDD1DL;
        return x;
    }

    public static void main(String[] args) {
        System.out.println(IntStream.range(0, 10).parallel().map(i -> i * i).sum());
        int rounds = 250 * Runtime.getRuntime().availableProcessors();
        System.out.println(IntStream.range(0, 2_000_000).parallel().mapToLong(i -> churn(i, rounds)).sum());
    }
}
