// Two sites differ only in their functions. The costly one always follows many jobs of the other.
import java.util.stream.IntStream;

public class AmongTinyJobs {
    static long costly() {
        return IntStream.range(0, 64).parallel().mapToLong(i -> {
            long x = i;
            for (int round = 0; round < 500; round++) x = UntilTold.churn(x + round);
            return x;
        }).sum();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        long first = costly();
        boolean agrees = true;
        while (!UntilTold.isTold("plain")) {
            for (int job = 0; job < 200; job++) agrees &= IntStream.range(0, 64).parallel().mapToLong(i -> i).sum() == 2016;
            agrees &= costly() == first;
        }
        System.out.println(agrees);
    }
}
