package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A value is one element of a flow. It knows the functional interfaces of its shape, so that no stage need. */
@SuppressWarnings("unchecked")
abstract class Value {
    static Value of(int value) {
        return new OfInt(value);
    }

    static Value of(long value) {
        return new OfLong(value);
    }

    static Value of(double value) {
        return new OfDouble(value);
    }

    static Value of(Object value) {
        return new OfObject(value);
    }

    static Value ofBits(long bits, int shape) {
        return shape == INT ? of((int) bits) : shape == LONG ? of(bits) : of(Double.longBitsToDouble(bits));
    }

    static Value at(Object array, int index, int shape) {
        return shape == INT ? of(((int[]) array)[index])
                : shape == LONG ? of(((long[]) array)[index])
                : shape == DOUBLE ? of(((double[]) array)[index]) : of(((Object[]) array)[index]);
    }

    final int asInt() {
        return ((OfInt) this).value;
    }

    final long asLong() {
        return ((OfLong) this).value;
    }

    final double asDouble() {
        return ((OfDouble) this).value;
    }

    final Object asObject() {
        return ((OfObject) this).value;
    }

    abstract boolean satisfies(Object predicate);

    abstract void giveTo(Object consumer);

    /** Applies a function whose result has the given shape. */
    abstract Value map(Object function, int shape);

    /** Calls the function of a mapMulti stage. */
    abstract void expand(Object function, Emitter emitter);

    /** Calls the accumulator of a collect operation. */
    abstract void accumulate(Object function, Object container);

    abstract void storeInto(Object array, int index);

    /** Widens or boxes the value. */
    abstract Value convert(int shape);

    static final class OfInt extends Value {
        final int value;

        OfInt(int value) {
            this.value = value;
        }

        @Override
        boolean satisfies(Object predicate) {
            return ((IntPredicate) predicate).test(value);
        }

        @Override
        void giveTo(Object consumer) {
            ((IntConsumer) consumer).accept(value);
        }

        @Override
        Value map(Object function, int shape) {
            return shape == INT ? of(((IntUnaryOperator) function).applyAsInt(value))
                    : shape == LONG ? of(((IntToLongFunction) function).applyAsLong(value))
                    : shape == DOUBLE ? of(((IntToDoubleFunction) function).applyAsDouble(value))
                    : of(((IntFunction<?>) function).apply(value));
        }

        @Override
        void expand(Object function, Emitter emitter) {
            ((IntStream.IntMapMultiConsumer) function).accept(value, emitter);
        }

        @Override
        void accumulate(Object function, Object container) {
            ((ObjIntConsumer<Object>) function).accept(container, value);
        }

        @Override
        void storeInto(Object array, int index) {
            ((int[]) array)[index] = value;
        }

        @Override
        Value convert(int shape) {
            return shape == LONG ? of((long) value) : shape == DOUBLE ? of((double) value) : of(Integer.valueOf(value));
        }
    }

    static final class OfLong extends Value {
        final long value;

        OfLong(long value) {
            this.value = value;
        }

        @Override
        boolean satisfies(Object predicate) {
            return ((LongPredicate) predicate).test(value);
        }

        @Override
        void giveTo(Object consumer) {
            ((LongConsumer) consumer).accept(value);
        }

        @Override
        Value map(Object function, int shape) {
            return shape == INT ? of(((LongToIntFunction) function).applyAsInt(value))
                    : shape == LONG ? of(((LongUnaryOperator) function).applyAsLong(value))
                    : shape == DOUBLE ? of(((LongToDoubleFunction) function).applyAsDouble(value))
                    : of(((LongFunction<?>) function).apply(value));
        }

        @Override
        void expand(Object function, Emitter emitter) {
            ((LongStream.LongMapMultiConsumer) function).accept(value, emitter);
        }

        @Override
        void accumulate(Object function, Object container) {
            ((ObjLongConsumer<Object>) function).accept(container, value);
        }

        @Override
        void storeInto(Object array, int index) {
            ((long[]) array)[index] = value;
        }

        @Override
        Value convert(int shape) {
            return shape == DOUBLE ? of((double) value) : of(Long.valueOf(value));
        }
    }

    static final class OfDouble extends Value {
        final double value;

        OfDouble(double value) {
            this.value = value;
        }

        @Override
        boolean satisfies(Object predicate) {
            return ((DoublePredicate) predicate).test(value);
        }

        @Override
        void giveTo(Object consumer) {
            ((DoubleConsumer) consumer).accept(value);
        }

        @Override
        Value map(Object function, int shape) {
            return shape == INT ? of(((DoubleToIntFunction) function).applyAsInt(value))
                    : shape == LONG ? of(((DoubleToLongFunction) function).applyAsLong(value))
                    : shape == DOUBLE ? of(((DoubleUnaryOperator) function).applyAsDouble(value))
                    : of(((DoubleFunction<?>) function).apply(value));
        }

        @Override
        void expand(Object function, Emitter emitter) {
            ((DoubleStream.DoubleMapMultiConsumer) function).accept(value, emitter);
        }

        @Override
        void accumulate(Object function, Object container) {
            ((ObjDoubleConsumer<Object>) function).accept(container, value);
        }

        @Override
        void storeInto(Object array, int index) {
            ((double[]) array)[index] = value;
        }

        @Override
        Value convert(int shape) {
            return of(Double.valueOf(value));
        }
    }

    static final class OfObject extends Value {
        final Object value;

        OfObject(Object value) {
            this.value = value;
        }

        @Override
        boolean satisfies(Object predicate) {
            return ((Predicate<Object>) predicate).test(value);
        }

        @Override
        void giveTo(Object consumer) {
            ((Consumer<Object>) consumer).accept(value);
        }

        @Override
        Value map(Object function, int shape) {
            return shape == INT ? of(((ToIntFunction<Object>) function).applyAsInt(value))
                    : shape == LONG ? of(((ToLongFunction<Object>) function).applyAsLong(value))
                    : shape == DOUBLE ? of(((ToDoubleFunction<Object>) function).applyAsDouble(value))
                    : of(((Function<Object, ?>) function).apply(value));
        }

        @Override
        void expand(Object function, Emitter emitter) {
            ((BiConsumer<Object, Object>) function).accept(value, emitter);
        }

        @Override
        void accumulate(Object function, Object container) {
            ((BiConsumer<Object, Object>) function).accept(container, value);
        }

        @Override
        void storeInto(Object array, int index) {
            ((Object[]) array)[index] = value;
        }

        @Override
        Value convert(int shape) {
            return this;
        }
    }
}
