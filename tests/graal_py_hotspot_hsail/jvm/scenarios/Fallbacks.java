// What cannot be offloaded runs once, on the JVM.
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

public class Fallbacks {
    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            try {
                IntStream.range(0, 2).parallel().forEach(i -> System.out.println("hello"));
            } catch (Throwable e) {
                System.out.println("caught");
            }
        }
        int[] visits = new int[6];
        String[] words = {"a", "b", "c", "d", "e", "\u0391\u03a3"}; // A final sigma needs locale data.
        IntStream.range(0, 6).parallel().forEach(i -> visits[i] += words[i].toLowerCase(Locale.ROOT).length());
        IntSupplier[] made = new IntSupplier[6];
        IntStream.range(0, 6).parallel().forEach(i -> made[i] = visits[i]++ > 0 ? () -> i : null);
        IntStream.of(3, 3).parallel().map(i -> i - 1).forEach(System.out::println);
        System.out.println(Arrays.toString(visits) + made[5].getAsInt());
        System.out.println(IntStream.range(0, 4).parallel().average());
        System.out.println(Arrays.asList(words).stream().map(String::length).toList());
    }
}
