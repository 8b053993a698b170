package graal_py.bridge;

import graal_py.bridge.Recipe.Sink;
import graal_py.bridge.Recipe.Step;
import java.util.ArrayList;
import java.util.List;

/** A launch asks for work-items 0 to {@code count - 1} of a kernel to run on some arguments. */
public final class Launch {
    public final Recipe recipe;
    public final int count;
    /** The kernel's arguments but for the work-item. Primitives are boxed. */
    public final Object[] arguments;
    /** The type of each argument, which is the same for all launches of a recipe if it is primitive. */
    public final Class<?>[] types;

    Launch(Recipe recipe, int count, List<Class<?>> types, List<Object> arguments) {
        this.recipe = recipe;
        this.count = count;
        this.types = types.toArray(new Class<?>[0]);
        this.arguments = arguments.toArray();
    }

    public boolean isReference(int index) {
        return !types[index].isPrimitive();
    }

    /** A builder gathers a {@link Recipe.OfStream} and its arguments, in the order in which the values flow. */
    public static final class Builder {
        private final List<Step> steps = new ArrayList<>();
        private final List<Class<?>> types = new ArrayList<>();
        private final List<Object> arguments = new ArrayList<>();
        private final int count;

        private Builder(Class<?> type, Object source, int count) {
            this.count = count;
            pass(type, source);
        }

        public static Builder ofRange(int start, int count) {
            return new Builder(int.class, start, count);
        }

        public static Builder ofLongRange(long start, int count) {
            return new Builder(long.class, start, count);
        }

        public static Builder ofArray(Object array, int first, int count) {
            return new Builder(erasedClassOf(array), array, count).pass(int.class, first);
        }

        private static Class<?> erasedClassOf(Object array) {
            return array instanceof Object[] ? Object[].class : array.getClass();
        }

        private Builder pass(Class<?> type, Object value) {
            types.add(type);
            arguments.add(value);
            return this;
        }

        /** Adds a step. Unpacked, a lambda's captures are the kernel's own arguments, which makes better code. */
        public Builder call(Object function, Class<?> functionalInterface, boolean unpack, boolean isFilter) {
            boolean isUnpacked = unpack && Lambdas.isLambda(function.getClass());
            steps.add(new Step(function.getClass(), functionalInterface, isUnpacked, isFilter));
            if (!isUnpacked) {
                return pass(function.getClass(), function);
            }
            for (Slot capture : Lambdas.captures(function.getClass())) {
                pass(capture.type, capture.get(function));
            }
            return this;
        }

        public Launch build() {
            return build(Sink.NONE, null, count);
        }

        public Launch storeInto(Object array) {
            return pass(erasedClassOf(array), array).build(Sink.STORE, erasedClassOf(array), count);
        }

        /** Ends with {@link Sink#BUFFER}. {@code kept} must be null unless a step is a filter. */
        public Launch bufferInto(Object values, boolean[] kept) {
            pass(erasedClassOf(values), values);
            if (kept != null) {
                pass(boolean[].class, kept);
            }
            return build(Sink.BUFFER, erasedClassOf(values), count);
        }

        public Launch reduceInto(Sink sink, long[] partials) {
            int workItems = partials.length / 2;
            pass(int.class, count).pass(int.class, workItems).pass(long[].class, partials);
            return build(sink, long[].class, workItems);
        }

        private Launch build(Sink sink, Class<?> sinkArray, int workItems) {
            return new Launch(new Recipe.OfStream(types.get(0), steps, sink, sinkArray), workItems, types, arguments);
        }
    }
}
