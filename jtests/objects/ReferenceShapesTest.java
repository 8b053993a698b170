// Lambdas and method references with dropped results, constructors, captures, bridges and markers.
package jtests.objects;

import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongBiFunction;
import jtests.support.ArgumentsTester;
import jtests.support.EdgeValues;

@SuppressWarnings({"unchecked", "rawtypes"})
public class ReferenceShapesTest extends ArgumentsTester {
    static final int RANGE = EdgeValues.COUNT, SLOTS = 22;

    interface Scaled {
        default long scale(long x) { return 3 * x; }
        static long negate(long x) { return -x; }
    }

    static class Sum implements Scaled {
        long total;

        Sum(long total) { this.total = total; }
        Sum(double x, Number y) { this((long) x + y.intValue()); }

        long add(long x) { return total += x; }
        double addReal(double x) { return total += (long) x; }
        boolean addOne(Object x) { return ++total > 0; }
        Long addNothing(int x) { total += x; return null; }
        private long secret(long x) { return total ^ x; }
        IntToLongFunction secrets() { return this::secret; }
    }

    static class Doubled extends Sum {
        Doubled(long total) { super(total); }

        @Override long add(long x) { return total += 2 * x; }
        IntToLongFunction inherited() { return super::add; }
    }

    static long count(long... values) { return values.length + values[0]; }

    interface Marker {
        default int mark() { return 7; }
    }

    interface General<T> { Object convert(T x); }
    interface Special { Number convert(Integer x); }
    /** Its two methods erase differently, so the lambda's class needs a bridge. */
    interface Both extends General<Integer>, Special {}

    static long widen(long x) { return x + 1; }

    public static void run(int[] in, long[] out, int gid) {
        int x = in[gid], at = gid * SLOTS;
        Sum sum = gid % 2 == 0 ? new Sum(gid) : new Doubled(gid);

        // Results of one and two slots are dropped, and a null box is not unboxed.
        ((IntConsumer) sum::add).accept(x);
        ((IntConsumer) sum::addReal).accept(x);
        ((IntConsumer) sum::addOne).accept(x);
        ((IntConsumer) sum::addNothing).accept(x);
        ((Consumer<Short>) sum::add).accept((short) x);
        ((IntConsumer) Sum::new).accept(x);
        out[at++] = sum.total;

        out[at++] = ((IntFunction<Sum>) Sum::new).apply(x).total;
        out[at++] = ((Function<Character, Sum>) Doubled::new).apply((char) x).total;
        out[at++] = ((BiFunction<Float, Byte, Sum>) Sum::new).apply(x / 2f, (byte) x).total;
        out[at++] = ((Function<Byte, long[][]>) long[][]::new).apply((byte) gid).length;
        @SuppressWarnings("removal")
        IntToLongFunction unboxedAgain = Integer::new;
        out[at++] = unboxedAgain.applyAsLong(x);

        out[at++] = ((ToLongBiFunction<Sum, Integer>) Sum::add).applyAsLong(sum, x);
        out[at++] = ((ToLongBiFunction<Sum, Short>) Scaled::scale).applyAsLong(sum, (short) x);
        out[at++] = ((IntToLongFunction) Scaled::negate).applyAsLong(x);
        out[at++] = sum.secrets().applyAsLong(x);
        out[at++] = new Doubled(gid).inherited().applyAsLong(x);
        out[at++] = ((IntToLongFunction) ReferenceShapesTest::count).applyAsLong(x);
        out[at++] = (long) ((ToDoubleFunction<Integer>) Integer::longValue).applyAsDouble(x);
        Supplier<Object> boxed = ((Integer) x)::shortValue;
        out[at++] = (Short) boxed.get();

        byte b = (byte) x;
        long j = 5L * x;
        char c = (char) x;
        double d = x / 4.0;
        boolean z = x > 0;
        float f = x;
        LongSupplier captures = () -> b + j * c + (long) d + (z ? sum.total : (long) f) + in[gid];
        out[at++] = captures.getAsLong();
        try {
            Sum missing = z ? null : sum;
            IntToLongFunction unused = missing::add;
            out[at++] = 1;
        } catch (NullPointerException e) {
            out[at++] = 2;
        }

        Both both = ReferenceShapesTest::widen;
        out[at++] = (Long) ((General<Integer>) both).convert(x);
        out[at++] = ((Special) both).convert(x).longValue();
        try {
            out[at] = (Long) ((General) both).convert(z ? (Object) j : (Object) x);
        } catch (ClassCastException e) {
            out[at] = -1;
        }
        at++;
        Object marked = (IntToLongFunction & Marker & Serializable) ReferenceShapesTest::widen;
        Object either = z ? marked : both;
        out[at++] = ((IntToLongFunction) marked).applyAsLong(x) + ((Marker) marked).mark();
        out[at++] = either instanceof Marker ? 1 : 2;
        out[at++] = either instanceof Serializable ? 1 : 2;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {EdgeValues.edgeInts(RANGE), new long[RANGE * SLOTS]});
    }
}
