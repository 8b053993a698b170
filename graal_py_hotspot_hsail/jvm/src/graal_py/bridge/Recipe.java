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

    /** The kernel is a chain of calls, each of which takes what the one before has returned. */
    record OfStream(List<Call> calls) implements Recipe {
        @Override
        public Class<?> home() {
            Class<?> home = Object.class;
            for (Call call : calls) {
                for (Object operand : call.operands()) {
                    Class<?> type = operand instanceof Unpacked lambda ? lambda.type()
                            : operand instanceof Class<?> argument && !argument.isArray() ? argument : Object.class;
                    home = Classes.isOfJdk(type) ? home : type;
                }
            }
            return home;
        }

        @Override
        public List<Object> plain(Classes classes) {
            List<Object> rows = new ArrayList<>();
            for (Call call : calls) {
                List<Object> row = new ArrayList<>(List.of(call.name()));
                for (Object operand : call.operands()) {
                    row.add(operand instanceof Unpacked lambda ? List.of("lambda", classes.nameOf(lambda.type()))
                            : operand instanceof Class<?> argument ? List.of("argument", classes.nameOf(argument))
                            : operand instanceof String word ? List.of(word) : operand);
                }
                rows.add(row);
            }
            return List.of("stream", classes.nameOf(home()), rows);
        }
    }

    /**
     * A call names a method of {@code graalpy.streams.Kernels}, which is part of the compiler's runtime.
     * An operand is the class of the kernel's next argument, an {@link Unpacked} lambda, a constant
     * Integer, null, or the word "workItem".
     */
    record Call(String name, List<Object> operands) {}

    /** A lambda is made again in the kernel, from the next arguments, which are the values that it captures. */
    record Unpacked(Class<?> type) {}
}
