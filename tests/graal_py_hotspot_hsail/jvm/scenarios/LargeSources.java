// Sources that do not fit in the heap twice, or even once.
import java.util.*;

public class LargeSources {
    public static void main(String[] args) {
        System.out.println(new SplittableRandom(1).ints(12_000_000).parallel().filter(i -> i != 0.5).count());
        System.out.println(Arrays.stream(new int[6_000_000]).parallel().map(i -> i + 1).sum());
    }
}
