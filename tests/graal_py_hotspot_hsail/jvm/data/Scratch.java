import java.util.Arrays;
import java.util.stream.IntStream;

/** Uses a ThreadLocal as scratch space, with a stop between the writes and the reads. */
public class Scratch {
    static final ThreadLocal<int[]> DIGITS = ThreadLocal.withInitial(() -> new int[8]);

    public static void main(String[] args) {
        int[] out = new int[20_000];
        Object[] marks = new Object[out.length];
        IntStream.range(0, out.length).parallel().forEach(i -> {
            int[] digits = DIGITS.get();
            for (int k = 0; k < digits.length; k++) digits[k] = i >> 2 * k & 3;
            if (i % 7 == 0) marks[i] = out;
            for (int digit : DIGITS.get()) out[i] = 5 * out[i] + digit;
        });
        System.out.println(Arrays.hashCode(out));
    }
}
