package graal_py.streams;

import graal_py.bridge.Internals;
import graal_py.bridge.Lambdas;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.bridge.Slot;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Spliterator;
import java.util.function.BinaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/**
 * Makes a large {@code sum} or {@code average} of doubles collect into an {@link ExactSum}.
 *
 * <p>The JDK's own result depends on the order of its additions, which a GPU cannot follow quickly.
 * An exact sum is the same wherever each item has run. Its job is run within the constructor of the
 * JDK's task, which is then left with no items, and with a supplier whose state holds the result.
 */
final class LargeSums implements Supplier<ExactSum>, ObjDoubleConsumer<ExactSum>, BinaryOperator<ExactSum> {
    /** A smaller job keeps the JDK's bits, since it is over before a GPU could help. */
    static final int LEAST_ITEMS = 1 << 18;

    private static final LargeSums FUNCTIONS = new LargeSums();
    private static final ClassValue<Boolean> IS_SUMMING = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> accumulator) {
            return Lambdas.isLambda(accumulator) && accumulator.getNestHost().getName().equals("java.util.stream.DoublePipeline")
                    && (Lambdas.callsMethodNamed(accumulator, "$sum$") || Lambdas.callsMethodNamed(accumulator, "$average$"));
        }
    };
    private static volatile Method evaluation;

    private LargeSums() {}

    /** Tells whether a function of a terminal operation is that of an exact sum. */
    static boolean isExact(Object function) {
        return function instanceof LargeSums;
    }

    /** Returns the sum that one of the JDK's sinks collects into. */
    static ExactSum stateOf(Object sink) {
        return (ExactSum) Slot.of(sink.getClass(), "state").get(sink);
    }

    /** Runs a reduction of doubles if it is a sum or an average, and tells whether it was. */
    static boolean run(Object last, Spliterator<?> source, Object operation) {
        Object accumulator = Terminal.functionOf(operation);
        if (accumulator == null || !IS_SUMMING.get(accumulator.getClass())) {
            return false;
        }
        Method evaluate = evaluationOf(operation);
        Slot supplier = Slot.of(operation.getClass(), "val$supplier");
        Slot combiner = Slot.of(operation.getClass(), "val$combiner");
        double[] state = (double[]) ((Supplier<?>) supplier.get(operation)).get();
        supplier.set(operation, FUNCTIONS);
        combiner.set(operation, FUNCTIONS);
        Terminal.slotOf(operation).set(operation, FUNCTIONS);
        try {
            ExactSum sum = (ExactSum) evaluate.invoke(operation, last, source);
            state[2] = sum.count(); // An average has its count there, and a sum overwrites it next.
            state[0] = state[state.length - 1] = sum.round(); // These are the compensated sum and the plain one.
        } catch (ReflectiveOperationException e) {
            Memory.raise(e instanceof InvocationTargetException ? e.getCause() : e);
        }
        supplier.set(operation, new Supplier<double[]>() {
            @Override
            public double[] get() {
                return state;
            }
        });
        return true;
    }

    private static Method evaluationOf(Object operation) {
        if (evaluation == null) {
            Internals.open(Object.class.getModule(), DoubleStream.class.getPackageName());
            for (Method method : operation.getClass().getSuperclass().getDeclaredMethods()) {
                if (method.getName().equals("evaluateParallel") && method.trySetAccessible()) {
                    return evaluation = method;
                }
            }
            throw new Refusal("this JDK's reductions have no method evaluateParallel");
        }
        return evaluation;
    }

    @Override
    public ExactSum get() {
        return new ExactSum();
    }

    @Override
    public void accept(ExactSum sum, double value) {
        sum.accept(value);
    }

    @Override
    public ExactSum apply(ExactSum left, ExactSum right) {
        return left.merge(right);
    }
}
