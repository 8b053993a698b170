package graal_py.bridge;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A kernel method with its arguments, which can run on a device or on the JVM. */
public final class MethodCall {
    private final Method method;
    private final Object receiver;
    /** With room for the work-item at the end. */
    private final Object[] arguments;
    private final int count;
    private final Object[] items;

    /** The work-items are {@code items}, or if that is null, 0 to {@code count - 1}. */
    public MethodCall(Method method, Object receiver, Object[] values, int count, Object[] items) {
        Class<?>[] types = method.getParameterTypes();
        if (values.length != types.length - 1) {
            throw new IllegalArgumentException(method.getName() + " takes " + (types.length - 1)
                    + " arguments before the work-item, not " + values.length);
        }
        Class<?> item = types[values.length];
        if (method.getReturnType() != void.class || (items == null ? item != int.class : item.isPrimitive())) {
            throw new IllegalArgumentException(method.getName() + " must be void, and its last parameter "
                    + (items == null ? "an int" : "an object"));
        }
        if (count < 0) {
            throw new IllegalArgumentException("the range must not be negative, and is " + count);
        }
        this.method = method;
        this.receiver = Modifier.isStatic(method.getModifiers())
                ? null
                : convert(receiver, method.getDeclaringClass(), "the receiver");
        this.count = items == null ? count : items.length;
        this.items = items == null ? null : convertItems(items, item);
        arguments = new Object[types.length];
        for (int i = 0; i < values.length; i++) {
            arguments[i] = convert(values[i], types[i], "argument " + i + " of " + method.getName());
        }
    }

    private static Object[] convertItems(Object[] items, Class<?> type) {
        if (type.arrayType().isInstance(items)) {
            return items;
        }
        Arrays.stream(items).forEach(item -> convert(item, type, "a work-item"));
        return Arrays.copyOf(items, items.length, type.arrayType().asSubclass(Object[].class));
    }

    /** Numbers are converted as by a cast. */
    private static Object convert(Object value, Class<?> type, String name) {
        if (type.isPrimitive() && type != boolean.class && (value instanceof Number || value instanceof Character)) {
            Number number = value instanceof Character c ? Integer.valueOf(c) : (Number) value;
            return switch (type.descriptorString()) {
                case "B" -> number.byteValue();
                case "C" -> (char) number.intValue();
                case "S" -> number.shortValue();
                case "I" -> number.intValue();
                case "J" -> number.longValue();
                case "F" -> number.floatValue();
                default -> number.doubleValue();
            };
        }
        boolean fits = type.isPrimitive()
                ? type == boolean.class && value instanceof Boolean
                : value == null || type.isInstance(value);
        if (!fits) {
            String given = value == null ? "null" : "a " + value.getClass().getTypeName();
            throw new IllegalArgumentException(name + " is a " + type.getTypeName() + ", and cannot take " + given);
        }
        return value;
    }

    public Launch toLaunch() {
        List<Class<?>> types = new ArrayList<>(List.of(method.getParameterTypes()));
        List<Object> values = new ArrayList<>(Arrays.asList(arguments));
        types.remove(arguments.length - 1);
        values.remove(arguments.length - 1);
        if (!Modifier.isStatic(method.getModifiers())) {
            types.add(0, method.getDeclaringClass());
            values.add(0, Objects.requireNonNull(receiver, "the receiver"));
        }
        if (items != null) {
            types.add(items.getClass());
            values.add(items);
        }
        return new Launch(new Recipe.OfMethod(method), count, types.toArray(new Class<?>[0]), values.toArray());
    }

    public int count() {
        return count;
    }

    /** Runs one work-item on the JVM, and throws what that throws. */
    public void invoke(int index) {
        Object[] own = arguments.clone(); // Other work-items start while this one waits at a barrier.
        own[own.length - 1] = items == null ? (Object) index : items[index];
        try {
            method.setAccessible(true);
            method.invoke(receiver, own);
        } catch (InvocationTargetException e) {
            Memory.raise(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
