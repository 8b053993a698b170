// Method references over erased types, given each box, null and objects that are no box at all.
package jtests.objects;

import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import jtests.support.ArgumentsTester;

@SuppressWarnings({"unchecked", "rawtypes"})
public class ReferenceErasureTest extends ArgumentsTester {
    static final int VALUES = 12, FORMS = 22;
    static final long NULL_POINTER = 0x1111_0000_0000L, CLASS_CAST = 0x2222_0000_0000L;

    interface ByteSource { byte get(); }
    interface ShortSource { short get(); }
    interface CharSource { char get(); }
    interface IntSource { int get(); }
    interface LongSource { long get(); }
    interface FloatSource { float get(); }
    interface DoubleSource { double get(); }
    interface BooleanSource { boolean get(); }
    interface NumberSource { Number get(); }

    record Cell<T>(T value) {}

    record Ordered<T extends Comparable<T>>(T value) {}

    record Counted<T extends Number>(T value) {}

    /** Each conversion gives another value, which shows the method that was called. */
    static final class Odd extends Number {
        @Override public byte byteValue() { return 1; }
        @Override public short shortValue() { return 2; }
        @Override public int intValue() { return 3; }
        @Override public long longValue() { return 4; }
        @Override public float floatValue() { return 5; }
        @Override public double doubleValue() { return 6; }
    }

    static Object value(int which) {
        switch (which) {
            case 0: return (byte) -3;
            case 1: return (short) -300;
            case 2: return '\uff01';
            case 3: return 16777217;
            case 4: return 0x1_8000_0181L;
            case 5: return -2.5f;
            case 6: return 1e19;
            case 7: return true;
            case 8: return new Odd();
            case 9: return "text";
            case 10: return new int[0];
            default: return null;
        }
    }

    /** The cell may hold anything, whatever its type says. */
    static <T> Cell<T> cell(Object value) {
        return new Cell(value);
    }

    static long twice(long x) { return 2 * x; }
    static long minus(long x, long y) { return x - y; }
    static long present(Object x) { return x == null ? 0 : 1; }

    static long apply(int form, Object x) {
        Cell<Byte> bytes = cell(x);
        Cell<Character> chars = cell(x);
        Cell<Integer> ints = cell(x);
        Cell<Boolean> booleans = cell(x);
        switch (form) {
            // An erased result is unboxed through Number, Character or Boolean.
            case 0: return ((ByteSource) bytes::value).get();
            case 1: return ((ShortSource) bytes::value).get();
            case 2: return ((CharSource) chars::value).get();
            case 3: return ((IntSource) ints::value).get();
            case 4: return ((LongSource) ints::value).get();
            case 5: return Float.floatToIntBits(((FloatSource) ints::value).get());
            case 6: return Double.doubleToLongBits(((DoubleSource) ints::value).get());
            case 7: return ((BooleanSource) booleans::value).get() ? 1 : 2;
            case 8: return ((IntSource) chars::value).get();
            case 9: return ((ToLongFunction<Cell<Integer>>) Cell::value).applyAsLong(ints);
            case 10: return ((LongSource) ((Ordered<Integer>) new Ordered((Comparable) x))::value).get();
            case 11: return ((LongSource) ((Counted<Integer>) new Counted((Number) x))::value).get();
            // A reference result is cast to the interface's erased type, and no further.
            case 12: return present(((NumberSource) ints::value).get());
            case 13: return present(((Supplier) (Supplier<Integer>) ints::value).get());
            // An argument is cast to its instantiated type, even if the method would take more.
            case 14: return ((ToLongFunction) (ToLongFunction<Integer>) ReferenceErasureTest::twice).applyAsLong(x);
            case 15: return ((ToLongFunction) (ToLongFunction<Character>) ReferenceErasureTest::twice).applyAsLong(x);
            case 16: return ((ToLongFunction) (ToLongFunction<String>) ReferenceErasureTest::present).applyAsLong(x);
            case 17: return ((ToLongFunction) (ToLongFunction<int[]>) ReferenceErasureTest::present).applyAsLong(x);
            case 18: return ((ToLongFunction) (ToLongFunction<Comparable<?>>) ReferenceErasureTest::present).applyAsLong(x);
            // So is a receiver.
            case 19: return ((ToLongFunction) (ToLongFunction<Float>) Number::intValue).applyAsLong(x);
            case 20: return (Integer) ((Function) (Function<String, Integer>) CharSequence::length).apply(x);
            // The first argument is unboxed before the second is cast.
            default: return ((ToLongBiFunction) (ToLongBiFunction<Character, Byte>) ReferenceErasureTest::minus)
                    .applyAsLong(x, x == null ? "text" : (Object) (byte) 2);
        }
    }

    public static void run(long[] out, int gid) {
        try {
            out[gid] = apply(gid / VALUES, value(gid % VALUES));
        } catch (NullPointerException e) {
            out[gid] = NULL_POINTER;
        } catch (ClassCastException e) {
            out[gid] = CLASS_CAST;
        }
        if (gid == 5 * VALUES - 1) {
            apply(4, null); // The stack trace hides the lambda's class.
        }
    }

    @Override
    public void runTest() {
        check(VALUES * FORMS, new Object[] {new long[VALUES * FORMS]});
    }
}
