package graal_py.bridge;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** A recipe says what a kernel's code is. Launches with equal recipes can share one compilation. */
public sealed interface Recipe {
    /** Returns the program's class that the kernel is named after. It may be a lambda's. */
    Class<?> home();

    /** Returns the recipe as a plain value, which is the same on every run. {@code jvm/recipes.py} reads it. */
    List<Object> plain(Classes classes);

    /** The kernel is a method whose last parameter is the work-item. */
    record OfMethod(Method method) implements Recipe {
        @Override
        public Class<?> home() {
            return method.getDeclaringClass();
        }

        @Override
        public List<Object> plain(Classes classes) {
            return List.of("method", classes.nameOf(home()), method.getName(), Lambdas.descriptorOf(method));
        }
    }

    /**
     * The kernel takes values from a source through the steps, and into the sink.
     *
     * <p>The source is {@code int} or {@code long} for a range, or else an array class. The kernel
     * takes the range's start, or the array and the index of the first item; then each step's
     * arguments; and then what the sink needs. {@code sinkArray} is null for {@link Sink#NONE}.
     */
    record OfStream(Class<?> source, List<Step> steps, Sink sink, Class<?> sinkArray) implements Recipe {
        @Override
        public Class<?> home() {
            Class<?> home = Object.class;
            for (Step step : steps) {
                home = Classes.isOfJdk(step.function()) ? home : step.function();
            }
            return home;
        }

        @Override
        public List<Object> plain(Classes classes) {
            List<Object> calls = new ArrayList<>();
            for (Step step : steps) {
                String function = classes.nameOf(step.function());
                calls.add(List.of(function, step.functionalInterface().getName(), step.isUnpacked(), step.isFilter()));
            }
            String array = sinkArray == null ? "" : sinkArray.descriptorString();
            return List.of("stream", classes.nameOf(home()), source.descriptorString(), calls, sink.name(), array);
        }
    }

    /** A step calls a function. Its argument is the function, or if it is unpacked, the values that it captures. */
    record Step(Class<?> function, Class<?> functionalInterface, boolean isUnpacked, boolean isFilter) {}

    /** A sink says what becomes of a value that has passed all the steps. */
    enum Sink {
        /** The last step has consumed the value. */
        NONE,
        /** It takes an array, and stores each value at the index that the source gave. */
        STORE,
        /**
         * It takes an array, and stores each value at the work-item's index. If a step is a filter, it
         * also takes a boolean[], and sets the work-item's element if the value was kept.
         */
        BUFFER,
        /**
         * The reductions take the number of values, the number of work-items, and a long[] in which
         * each work-item leaves its result and then how many values went into it.
         */
        SUM,
        MIN,
        MAX,
        COUNT
    }
}
