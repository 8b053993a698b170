// Method references that widen, box or unbox each primitive type, as an argument and as a result.
package jtests.objects;

import jtests.support.ArgumentsTester;
import jtests.support.EdgeValues;

public class ReferenceWideningTest extends ArgumentsTester {
    static final int RANGE = EdgeValues.COUNT, SLOTS = 4 * 27 + 8;

    interface Bytes<R> { R of(byte x); }
    interface Shorts<R> { R of(short x); }
    interface Chars<R> { R of(char x); }
    interface Ints<R> { R of(int x); }
    interface Longs<R> { R of(long x); }
    interface Floats<R> { R of(float x); }
    interface Doubles<R> { R of(double x); }
    interface Booleans<R> { R of(boolean x); }

    interface ToByte<T> { byte of(T x); }
    interface ToShort<T> { short of(T x); }
    interface ToChar<T> { char of(T x); }
    interface ToInt<T> { int of(T x); }
    interface ToLong<T> { long of(T x); }
    interface ToFloat<T> { float of(T x); }
    interface ToDouble<T> { double of(T x); }
    interface ToBoolean<T> { boolean of(T x); }

    static final class Same {
        static byte b(byte x) { return x; }
        static short s(short x) { return x; }
        static char c(char x) { return x; }
        static int i(int x) { return x; }
        static long j(long x) { return x; }
        static float f(float x) { return x; }
        static double d(double x) { return x; }
        static boolean z(boolean x) { return x; }

        static Byte boxB(Byte x) { return x; }
        static Short boxS(Short x) { return x; }
        static Character boxC(Character x) { return x; }
        static Integer boxI(Integer x) { return x; }
        static Long boxJ(Long x) { return x; }
        static Float boxF(Float x) { return x; }
        static Double boxD(Double x) { return x; }
        static Boolean boxZ(Boolean x) { return x; }
    }

    /** The slots of one work-item, filled in turn. */
    static final class Row {
        final long[] out;
        int next;

        Row(long[] out, int next) {
            this.out = out;
            this.next = next;
        }

        void put(long x) { out[next++] = x; }
        void put(float x) { put(Float.floatToIntBits(x)); }
        void put(double x) { put(Double.doubleToLongBits(x)); }
        void put(boolean x) { put(x ? 1 : 2); }
    }

    /** The argument is widened, and the result is boxed. */
    static void arguments(Row row, byte b, short s, char c, int i, long j, float f, double d, boolean z) {
        row.put(((Bytes<Byte>) Same::b).of(b));
        row.put(((Bytes<Short>) Same::s).of(b));
        row.put(((Bytes<Integer>) Same::i).of(b));
        row.put(((Bytes<Long>) Same::j).of(b));
        row.put(((Bytes<Float>) Same::f).of(b));
        row.put(((Bytes<Double>) Same::d).of(b));
        row.put(((Shorts<Short>) Same::s).of(s));
        row.put(((Shorts<Integer>) Same::i).of(s));
        row.put(((Shorts<Long>) Same::j).of(s));
        row.put(((Shorts<Float>) Same::f).of(s));
        row.put(((Shorts<Double>) Same::d).of(s));
        row.put(((Chars<Character>) Same::c).of(c));
        row.put(((Chars<Integer>) Same::i).of(c));
        row.put(((Chars<Long>) Same::j).of(c));
        row.put(((Chars<Float>) Same::f).of(c));
        row.put(((Chars<Double>) Same::d).of(c));
        row.put(((Ints<Integer>) Same::i).of(i));
        row.put(((Ints<Long>) Same::j).of(i));
        row.put(((Ints<Float>) Same::f).of(i));
        row.put(((Ints<Double>) Same::d).of(i));
        row.put(((Longs<Long>) Same::j).of(j));
        row.put(((Longs<Float>) Same::f).of(j));
        row.put(((Longs<Double>) Same::d).of(j));
        row.put(((Floats<Float>) Same::f).of(f));
        row.put(((Floats<Double>) Same::d).of(f));
        row.put(((Doubles<Double>) Same::d).of(d));
        row.put(((Booleans<Boolean>) Same::z).of(z));
    }

    /** The argument is cast to its box, unboxed and widened. */
    static void boxedArguments(Row row, byte b, short s, char c, int i, long j, float f, double d, boolean z) {
        row.put(((ToByte<Byte>) Same::b).of(b));
        row.put(((ToShort<Byte>) Same::s).of(b));
        row.put(((ToInt<Byte>) Same::i).of(b));
        row.put(((ToLong<Byte>) Same::j).of(b));
        row.put(((ToFloat<Byte>) Same::f).of(b));
        row.put(((ToDouble<Byte>) Same::d).of(b));
        row.put(((ToShort<Short>) Same::s).of(s));
        row.put(((ToInt<Short>) Same::i).of(s));
        row.put(((ToLong<Short>) Same::j).of(s));
        row.put(((ToFloat<Short>) Same::f).of(s));
        row.put(((ToDouble<Short>) Same::d).of(s));
        row.put(((ToChar<Character>) Same::c).of(c));
        row.put(((ToInt<Character>) Same::i).of(c));
        row.put(((ToLong<Character>) Same::j).of(c));
        row.put(((ToFloat<Character>) Same::f).of(c));
        row.put(((ToDouble<Character>) Same::d).of(c));
        row.put(((ToInt<Integer>) Same::i).of(i));
        row.put(((ToLong<Integer>) Same::j).of(i));
        row.put(((ToFloat<Integer>) Same::f).of(i));
        row.put(((ToDouble<Integer>) Same::d).of(i));
        row.put(((ToLong<Long>) Same::j).of(j));
        row.put(((ToFloat<Long>) Same::f).of(j));
        row.put(((ToDouble<Long>) Same::d).of(j));
        row.put(((ToFloat<Float>) Same::f).of(f));
        row.put(((ToDouble<Float>) Same::d).of(f));
        row.put(((ToDouble<Double>) Same::d).of(d));
        row.put(((ToBoolean<Boolean>) Same::z).of(z));
    }

    /** The result is widened. */
    static void results(Row row, byte b, short s, char c, int i, long j, float f, double d, boolean z) {
        row.put(((ToByte<Byte>) Same::b).of(b));
        row.put(((ToShort<Byte>) Same::b).of(b));
        row.put(((ToInt<Byte>) Same::b).of(b));
        row.put(((ToLong<Byte>) Same::b).of(b));
        row.put(((ToFloat<Byte>) Same::b).of(b));
        row.put(((ToDouble<Byte>) Same::b).of(b));
        row.put(((ToShort<Short>) Same::s).of(s));
        row.put(((ToInt<Short>) Same::s).of(s));
        row.put(((ToLong<Short>) Same::s).of(s));
        row.put(((ToFloat<Short>) Same::s).of(s));
        row.put(((ToDouble<Short>) Same::s).of(s));
        row.put(((ToChar<Character>) Same::c).of(c));
        row.put(((ToInt<Character>) Same::c).of(c));
        row.put(((ToLong<Character>) Same::c).of(c));
        row.put(((ToFloat<Character>) Same::c).of(c));
        row.put(((ToDouble<Character>) Same::c).of(c));
        row.put(((ToInt<Integer>) Same::i).of(i));
        row.put(((ToLong<Integer>) Same::i).of(i));
        row.put(((ToFloat<Integer>) Same::i).of(i));
        row.put(((ToDouble<Integer>) Same::i).of(i));
        row.put(((ToLong<Long>) Same::j).of(j));
        row.put(((ToFloat<Long>) Same::j).of(j));
        row.put(((ToDouble<Long>) Same::j).of(j));
        row.put(((ToFloat<Float>) Same::f).of(f));
        row.put(((ToDouble<Float>) Same::f).of(f));
        row.put(((ToDouble<Double>) Same::d).of(d));
        row.put(((ToBoolean<Boolean>) Same::z).of(z));
    }

    /** The result is unboxed and widened. */
    static void boxedResults(Row row, byte b, short s, char c, int i, long j, float f, double d, boolean z) {
        row.put(((ToByte<Byte>) Same::boxB).of(b));
        row.put(((ToShort<Byte>) Same::boxB).of(b));
        row.put(((ToInt<Byte>) Same::boxB).of(b));
        row.put(((ToLong<Byte>) Same::boxB).of(b));
        row.put(((ToFloat<Byte>) Same::boxB).of(b));
        row.put(((ToDouble<Byte>) Same::boxB).of(b));
        row.put(((ToShort<Short>) Same::boxS).of(s));
        row.put(((ToInt<Short>) Same::boxS).of(s));
        row.put(((ToLong<Short>) Same::boxS).of(s));
        row.put(((ToFloat<Short>) Same::boxS).of(s));
        row.put(((ToDouble<Short>) Same::boxS).of(s));
        row.put(((ToChar<Character>) Same::boxC).of(c));
        row.put(((ToInt<Character>) Same::boxC).of(c));
        row.put(((ToLong<Character>) Same::boxC).of(c));
        row.put(((ToFloat<Character>) Same::boxC).of(c));
        row.put(((ToDouble<Character>) Same::boxC).of(c));
        row.put(((ToInt<Integer>) Same::boxI).of(i));
        row.put(((ToLong<Integer>) Same::boxI).of(i));
        row.put(((ToFloat<Integer>) Same::boxI).of(i));
        row.put(((ToDouble<Integer>) Same::boxI).of(i));
        row.put(((ToLong<Long>) Same::boxJ).of(j));
        row.put(((ToFloat<Long>) Same::boxJ).of(j));
        row.put(((ToDouble<Long>) Same::boxJ).of(j));
        row.put(((ToFloat<Float>) Same::boxF).of(f));
        row.put(((ToDouble<Float>) Same::boxF).of(f));
        row.put(((ToDouble<Double>) Same::boxD).of(d));
        row.put(((ToBoolean<Boolean>) Same::boxZ).of(z));
    }

    /** The argument is boxed. */
    static void boxing(Row row, byte b, short s, char c, int i, long j, float f, double d, boolean z) {
        row.put(((Bytes<Byte>) Same::boxB).of(b));
        row.put(((Shorts<Short>) Same::boxS).of(s));
        row.put(((Chars<Character>) Same::boxC).of(c));
        row.put(((Ints<Integer>) Same::boxI).of(i));
        row.put(((Longs<Long>) Same::boxJ).of(j));
        row.put(((Floats<Float>) Same::boxF).of(f));
        row.put(((Doubles<Double>) Same::boxD).of(d));
        row.put(((Booleans<Boolean>) Same::boxZ).of(z));
    }

    public static void run(long[] in, long[] out, int gid) {
        long j = in[gid];
        byte b = (byte) j;
        short s = (short) j;
        char c = (char) j;
        int i = (int) j;
        float f = j / 3f;
        double d = j / 7.0;
        boolean z = j > 0;
        Row row = new Row(out, gid * SLOTS);
        arguments(row, b, s, c, i, j, f, d, z);
        boxedArguments(row, b, s, c, i, j, f, d, z);
        results(row, b, s, c, i, j, f, d, z);
        boxedResults(row, b, s, c, i, j, f, d, z);
        boxing(row, b, s, c, i, j, f, d, z);
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {EdgeValues.edgeLongs(RANGE), new long[RANGE * SLOTS]});
    }
}
