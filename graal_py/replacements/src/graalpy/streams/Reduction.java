package graalpy.streams;

import static graalpy.streams.Shapes.DOUBLE;
import static graalpy.streams.Shapes.INT;
import static graalpy.streams.Shapes.LONG;
import static graalpy.streams.Shapes.OBJECT;

import java.util.Comparator;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** A reduction is a sink that combines all its values into one, from the first to the last. */
final class Reduction extends Partial {
    /** These are the ways to combine. For OPERATOR, and for MIN and MAX of objects, there is a function. */
    static final int COUNT = 0, SUM = 1, MIN = 2, MAX = 3, OPERATOR = 4;

    private final int shape;
    private final int way;
    private final Object function;

    /** Whether there is a result so far, which is then in the field for its shape. */
    private boolean hasResult;
    int intResult;
    long longResult;
    double doubleResult;
    Object objectResult;

    Reduction(int shape, int way, Object function) {
        this.shape = shape;
        this.way = way;
        this.function = function;
        if (way != OPERATOR && shape != OBJECT) { // An identity spares the loop a test.
            hasResult = true;
            intResult = way == MIN ? Integer.MAX_VALUE : way == MAX ? Integer.MIN_VALUE : 0;
            longResult = way == MIN ? Long.MAX_VALUE : way == MAX ? Long.MIN_VALUE : 0;
            doubleResult = way == MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
    }

    /** Starts from an identity, and returns this reduction. */
    Reduction from(Value identity) {
        hasResult = true;
        if (shape == INT) {
            intResult = identity.asInt();
        } else if (shape == LONG) {
            longResult = identity.asLong();
        } else if (shape == DOUBLE) {
            doubleResult = identity.asDouble();
        } else {
            objectResult = identity.asObject();
        }
        return this;
    }

    Reduction of(Flow flow) {
        flow.each(this);
        return this;
    }

    Value result() {
        return way == COUNT ? Value.of(count)
                : shape == INT ? Value.of(intResult)
                : shape == LONG ? Value.of(longResult)
                : shape == DOUBLE ? Value.of(doubleResult) : Value.of(objectResult);
    }

    @Override
    boolean accept(Value value) {
        count++;
        if (way != COUNT) {
            add(value);
        }
        return true;
    }

    private void add(Value value) {
        if ((way == OPERATOR || shape == OBJECT) && !hasResult) {
            from(value);
        } else if (shape == INT) {
            intResult = combine(intResult, value.asInt());
        } else if (shape == LONG) {
            longResult = combine(longResult, value.asLong());
        } else if (shape == DOUBLE) {
            doubleResult = combine(doubleResult, value.asDouble());
        } else {
            objectResult = combine(objectResult, value.asObject());
        }
    }

    @Override
    long firstWord() {
        return way == COUNT ? 0 : shape == INT ? intResult : shape == LONG ? longResult : Double.doubleToRawLongBits(doubleResult);
    }

    @Override
    long secondWord() {
        return 0;
    }

    /** Takes in another count, sum, minimum or maximum of primitives. One with no values has the identity. */
    @Override
    void merge(long first, long second) {
        if (way != COUNT) {
            add(Value.ofBits(first, shape));
        }
    }

    private int combine(int a, int b) {
        return way == SUM ? a + b : way == MIN ? Math.min(a, b) : way == MAX ? Math.max(a, b)
                : ((IntBinaryOperator) function).applyAsInt(a, b);
    }

    private long combine(long a, long b) {
        return way == SUM ? a + b : way == MIN ? Math.min(a, b) : way == MAX ? Math.max(a, b)
                : ((LongBinaryOperator) function).applyAsLong(a, b);
    }

    private double combine(double a, double b) {
        return way == MIN ? Math.min(a, b) : way == MAX ? Math.max(a, b)
                : ((DoubleBinaryOperator) function).applyAsDouble(a, b);
    }

    /** Keeps the first of equal objects. */
    @SuppressWarnings("unchecked")
    private Object combine(Object a, Object b) {
        if (way == OPERATOR) {
            return ((BiFunction<Object, Object, ?>) function).apply(a, b);
        }
        int order = ((Comparator<Object>) function).compare(a, b);
        return (way == MIN ? order <= 0 : order >= 0) ? a : b;
    }
}
