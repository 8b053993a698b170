package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import graalpy.api.OutOfLine;
import java.util.Collection;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Starts the streams inside a kernel. The parser calls each of these methods in place of the JDK's
 * with the same name and parameters, unless the caller is part of the JDK.
 */
public final class Sources {
    private Sources() {}

    public static IntStream range(int from, int to) {
        return new IntFlow(new Indices(from, to, 1));
    }

    public static IntStream rangeClosed(int first, int last) {
        return new IntFlow(new Range(first, last, first > last, INT));
    }

    public static LongStream range(long from, long to) {
        return new LongFlow(new Range(from, to - 1, from >= to, LONG));
    }

    public static LongStream rangeClosed(long first, long last) {
        return new LongFlow(new Range(first, last, first > last, LONG));
    }

    public static IntStream stream(int[] array) {
        return new IntFlow(new ArrayElements(array, 0, array.length, INT));
    }

    public static IntStream stream(int[] array, int from, int to) {
        checkBounds(array.length, from, to);
        return new IntFlow(new ArrayElements(array, from, to, INT));
    }

    public static IntStream of(int[] values) {
        return stream(values);
    }

    public static LongStream stream(long[] array) {
        return new LongFlow(new ArrayElements(array, 0, array.length, LONG));
    }

    public static LongStream stream(long[] array, int from, int to) {
        checkBounds(array.length, from, to);
        return new LongFlow(new ArrayElements(array, from, to, LONG));
    }

    public static LongStream of(long[] values) {
        return stream(values);
    }

    public static DoubleStream stream(double[] array) {
        return new DoubleFlow(new ArrayElements(array, 0, array.length, DOUBLE));
    }

    public static DoubleStream stream(double[] array, int from, int to) {
        checkBounds(array.length, from, to);
        return new DoubleFlow(new ArrayElements(array, from, to, DOUBLE));
    }

    public static DoubleStream of(double[] values) {
        return stream(values);
    }

    public static <T> Stream<T> stream(T[] array) {
        return new ObjectFlow<>(new ArrayElements(array, 0, array.length, OBJECT));
    }

    public static <T> Stream<T> stream(T[] array, int from, int to) {
        checkBounds(array.length, from, to);
        return new ObjectFlow<>(new ArrayElements(array, from, to, OBJECT));
    }

    public static <T> Stream<T> of(T[] values) {
        return stream(values);
    }

    public static <T> Stream<T> stream(Collection<T> collection) {
        return new ObjectFlow<>(new CollectionElements(collection));
    }

    public static <T> Stream<T> parallelStream(Collection<T> collection) {
        return stream(collection);
    }

    /** Presents a stream as a collection that can be gone through once. Only a live JVM makes one. */
    static native Collection<?> elementsOf(Stream<?> stream);

    private static void checkBounds(int length, int from, int to) {
        if (from > to || from < 0 || to > length) {
            throw outOfBounds(from, to);
        }
    }

    @OutOfLine
    private static RuntimeException outOfBounds(int from, int to) {
        return from > to
                ? new ArrayIndexOutOfBoundsException("origin(" + from + ") > fence(" + to + ")")
                : new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
}
