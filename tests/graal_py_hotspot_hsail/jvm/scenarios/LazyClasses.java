// A class is initialised only if a work-item gets to it, and no work is done twice for that.
import java.util.Arrays;
import java.util.stream.IntStream;

public class LazyClasses {
    static int setting = 1;

    static class Early {
        static final int VALUE = announce("early");
    }

    static class Late {
        static int value = announce("late");
    }

    static class Later extends Late {}

    static int announce(String name) {
        System.out.println(name + " is initialised");
        return setting;
    }

    public static void main(String[] args) {
        int[] out = new int[6];
        for (int size = 4; size <= 6; size++, setting *= 10) {
            IntStream.range(0, size).parallel().forEach(i -> {
                out[i] += 1000;
                out[i] += i < 5 ? Early.VALUE : new Later().value;
            });
            System.out.println(Arrays.stream(out).parallel().boxed().toList()); // No reason to stop.
        }
    }
}
