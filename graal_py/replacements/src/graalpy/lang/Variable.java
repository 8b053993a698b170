package graalpy.lang;

import graalpy.api.OutOfLine;
import graalpy.api.Unsupported;
import graalpy.jdk.Target_java_lang_invoke_VarHandle;
import java.lang.reflect.Array;

/**
 * A VarHandle. It turns coordinates into the base and offset that Unsafe takes; the rest of an
 * access is written by graal_py.java.var_handles. The fields are final, so a constant handle folds.
 */
public final class Variable extends Target_java_lang_invoke_VarHandle {
    /** The letter of the variable's descriptor, in lower case for a view of a byte array. */
    final char kind;
    /** None for a static field, its holder for an instance field, or an array and an index. */
    final int coordinates;
    final boolean bigEndian;

    private final Class<?> holder;
    private final Class<?> type;
    private final long offset;
    /** Of the variable, in bytes. */
    private final int size;
    private final boolean readOnly;

    public Variable(char kind, int coordinates, Class<?> holder, Class<?> type, long offset,
            int size, boolean readOnly, boolean bigEndian) {
        this.kind = kind;
        this.coordinates = coordinates;
        this.holder = holder;
        this.type = type;
        this.offset = offset;
        this.size = size;
        this.readOnly = readOnly;
        this.bigEndian = bigEndian;
    }

    /** A class holds its static fields. */
    Object base() {
        return holder;
    }

    Object base(Object object) {
        return object.getClass() == holder ? object : cast(holder, object);
    }

    long offset() {
        return offset;
    }

    long offset(Object array, int index) {
        boolean isView = kind >= 'a';
        int length = Array.getLength(array) - (isView ? size - 1 : 0);
        if (index < 0 || index >= length) {
            throw outOfBounds(index, length);
        }
        return offset + (long) index * (isView ? 1 : size);
    }

    /** Checks a reference that may be stored. */
    Object value(Object value, Object base) {
        if (type != Object.class) {
            cast(type, value);
        }
        if (coordinates == 2 && base.getClass() != holder && value != null
                && !base.getClass().getComponentType().isInstance(value)) {
            throw new ArrayStoreException();
        }
        return value;
    }

    void checkWritable() {
        if (readOnly) {
            throw new UnsupportedOperationException();
        }
    }

    static void mismatch() {
        throw Unsupported.trap(
                "cannot compile this access through this VarHandle",
                "give the arguments and the result the variable's own type, and only get or set"
                        + " through a view of a byte array");
    }

    @OutOfLine
    private static Object cast(Class<?> type, Object object) {
        return type.cast(object);
    }

    @OutOfLine
    private static RuntimeException outOfBounds(int index, int length) {
        return new ArrayIndexOutOfBoundsException(
                "Index " + index + " out of bounds for length " + length);
    }
}
