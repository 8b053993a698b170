package graal_py.bridge;

import graal_py.bridge.Recipe.Call;
import graal_py.bridge.Recipe.Unpacked;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.annotation.DontInline;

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

    /** A builder gathers the calls of a {@link Recipe.OfStream}, and the arguments for them. */
    public static final class Builder {
        private final List<Call> calls = new ArrayList<>();
        private final List<Class<?>> types = new ArrayList<>();
        private final List<Object> arguments = new ArrayList<>();
        private List<Object> operands;

        /** Returns the number by which the compiler's runtime knows the kind of an array's elements. */
        public static int shapeOf(Class<?> array) {
            return array == int[].class ? 0 : array == long[].class ? 1 : array == double[].class ? 2 : 3;
        }

        /** Starts the next call, to which the other methods add operands. */
        @DontInline
        public Builder call(String name) {
            calls.add(new Call(name, operands = new ArrayList<>(6)));
            return this;
        }

        @DontInline
        public Builder constant(int value) {
            operands.add(value);
            return this;
        }

        public Builder constant(boolean value) {
            return constant(value ? 1 : 0);
        }

        @DontInline
        public Builder workItem() {
            operands.add("workItem");
            return this;
        }

        @DontInline
        public Builder argument(Class<?> type, Object value) {
            operands.add(type);
            return pass(type, value);
        }

        /** Adds an array as an argument, or null as a constant. */
        public Builder array(Object array) {
            if (array == null) {
                operands.add(null);
                return this;
            }
            return argument(array instanceof Object[] ? Object[].class : array.getClass(), array);
        }

        /** Adds a function, or null. Unpacked, a lambda's captures are the kernel's own arguments, which makes better code. */
        @DontInline
        public Builder function(Object function, boolean unpacks) {
            if (function == null || !unpacks || !Lambdas.isLambda(function.getClass())) {
                return function == null ? array(null) : argument(function.getClass(), function);
            }
            operands.add(new Unpacked(function.getClass()));
            for (Slot capture : Lambdas.captures(function.getClass())) {
                pass(capture.type, capture.get(function));
            }
            return this;
        }

        @DontInline
        private Builder pass(Class<?> type, Object value) {
            types.add(type);
            arguments.add(value);
            return this;
        }

        /** Adds the call that turns indices into the items of an int range, a long range or an array. */
        public Builder source(Class<?> type, Object array, long first) {
            return type == int.class ? call("ints").argument(int.class, (int) first)
                    : type == long.class ? call("longs").argument(long.class, first)
                    : call("elements").array(array).argument(int.class, (int) first).constant(shapeOf(type));
        }

        @DontInline
        public Launch build(int workItems) {
            return new Launch(new Recipe.OfStream(calls), workItems, types, arguments);
        }
    }
}
