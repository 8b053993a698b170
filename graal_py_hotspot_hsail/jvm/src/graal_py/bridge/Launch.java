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

    Launch(Recipe recipe, int count, Class<?>[] types, Object[] arguments) {
        this.recipe = recipe;
        this.count = count;
        this.types = types;
        this.arguments = arguments;
    }

    /** Returns a launch of the same recipe that keeps no argument alive. */
    public Launch withoutArguments() {
        return new Launch(recipe, 0, types, null);
    }

    public boolean isReference(int index) {
        return !types[index].isPrimitive();
    }

    /** A builder gathers the calls of a {@link Recipe.OfStream}, and the arguments for them. */
    public static final class Builder {
        /** A launch with the same recipe, or null. If there is one, only the arguments are gathered. */
        private final Launch model;
        private final List<Object> arguments;
        private List<Call> calls;
        private List<Class<?>> types;
        private List<Object> operands;

        public Builder(Launch model) {
            this.model = model;
            arguments = model == null ? new ArrayList<>() : new ArrayList<>(model.types.length);
            if (model == null) {
                calls = new ArrayList<>();
                types = new ArrayList<>();
            }
        }

        private Builder operand(Object operand) {
            if (model == null) {
                operands.add(operand);
            }
            return this;
        }

        /** Returns the number by which the compiler's runtime knows the kind of an array's elements. */
        public static int shapeOf(Class<?> array) {
            return array == int[].class ? 0 : array == long[].class ? 1 : array == double[].class ? 2 : 3;
        }

        /** Starts the next call, to which the other methods add operands. */
        @DontInline
        public Builder call(String name) {
            if (model == null) {
                calls.add(new Call(name, operands = new ArrayList<>()));
            }
            return this;
        }

        @DontInline
        public Builder constant(int value) {
            return operand(value);
        }

        public Builder constant(boolean value) {
            return constant(value ? 1 : 0);
        }

        @DontInline
        public Builder workItem() {
            return operand("workItem");
        }

        @DontInline
        public Builder argument(Class<?> type, Object value) {
            return operand(type).pass(type, value);
        }

        /** Adds an array as an argument, or null as a constant. */
        public Builder array(Object array) {
            if (array == null) {
                return operand(null);
            }
            return argument(array instanceof Object[] ? Object[].class : array.getClass(), array);
        }

        /** Adds a function, or null. Unpacked, a lambda's captures are the kernel's own arguments, which makes better code. */
        @DontInline
        public Builder function(Object function, boolean unpacks) {
            if (function == null || !unpacks || !Lambdas.isLambda(function.getClass())) {
                return function == null ? array(null) : argument(function.getClass(), function);
            }
            operand(new Unpacked(function.getClass()));
            for (Slot capture : Lambdas.captures(function.getClass())) {
                pass(capture.type, capture.get(function));
            }
            return this;
        }

        @DontInline
        private Builder pass(Class<?> type, Object value) {
            if (model == null) {
                types.add(type);
            }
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
            return model != null ? new Launch(model.recipe, workItems, model.types, arguments.toArray())
                    : new Launch(new Recipe.OfStream(calls), workItems, types.toArray(new Class<?>[0]), arguments.toArray());
        }
    }
}
