// Method references whose hidden classes look much alike, each of which must find its own call site.
import java.util.*;
import java.util.function.*;
import java.util.stream.IntStream;

public class MethodReferences {
    static class Base {
        static int twice(int x) { return 2 * x; }
    }

    static class Heir extends Base {}

    static long minus(long a, long b) { return a - b; }

    public static void main(String[] args) {
        Map<String, Integer> counts = new HashMap<>(Map.of("a", 1, "b", 2));
        System.out.println(counts.entrySet().parallelStream().mapToLong(Map.Entry::getValue).sum());
        ToLongBiFunction<Character, Byte> charFirst = MethodReferences::minus;
        ToLongBiFunction<Byte, Character> byteFirst = MethodReferences::minus;
        ToLongBiFunction<Byte, Byte> bytes = MethodReferences::minus;
        IntUnaryOperator one = Heir::twice, twin = Heir::twice;
        IntFunction<Integer> box = Integer::valueOf;
        ToIntFunction<Integer> unbox = Integer::intValue;
        IntFunction<int[]> make = int[]::new;
        Supplier<Object> plain = Object::new;
        System.out.println(IntStream.range(0, 3).parallel().mapToLong(i -> charFirst.applyAsLong('a', (byte) i)
                + 3 * byteFirst.applyAsLong((byte) i, 'b') + 5 * bytes.applyAsLong((byte) 1, (byte) i)
                + one.applyAsInt(twin.applyAsInt(i)) + (one.getClass() == twin.getClass() ? 1000 : 0)
                + unbox.applyAsInt(box.apply(i)) + make.apply(i).length + (plain.get() == null ? 1 : 0)).sum());
    }
}
