package graal_py.bridge;

import static graal_py.bridge.Memory.UNSAFE;

import java.lang.reflect.Field;

/** A slot reads and sets one instance field quickly, whatever its access. The object must have that field. */
public final class Slot {
    public final Class<?> type;
    private final long offset;

    Slot(Field field) {
        type = field.getType();
        offset = Memory.offsetOf(field);
    }

    /** Finds a field of the JDK's that we rely on, or throws a {@link Refusal}. */
    public static Slot of(Class<?> holder, String name) {
        Field field = Memory.findField(holder, name);
        if (field == null) {
            throw new Refusal("this JDK's " + holder.getName() + " has no field " + name);
        }
        return new Slot(field);
    }

    /** Returns the value, boxed if it is primitive. */
    public Object get(Object object) {
        return type.isPrimitive() ? Memory.readPrimitive(object, offset, type) : UNSAFE.getReference(object, offset);
    }

    public int getInt(Object object) {
        return UNSAFE.getInt(object, offset);
    }

    public long getLong(Object object) {
        return UNSAFE.getLong(object, offset);
    }

    public void set(Object object, Object value) {
        if (type.isPrimitive()) {
            Memory.put(object, offset, Memory.sizeOf(type), Memory.bitsOf(value));
        } else {
            UNSAFE.putReference(object, offset, type.cast(value));
        }
    }

    public void addLong(Object object, long amount) {
        UNSAFE.getAndAddLong(object, offset, amount);
    }
}
