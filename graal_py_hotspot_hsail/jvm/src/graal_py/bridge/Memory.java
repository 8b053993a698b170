package graal_py.bridge;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.misc.Unsafe;

/**
 * Reads and writes the JVM's objects as raw memory. Reflection would not do: it cannot fill in a
 * record, nor make an object without running a constructor. A null base stands for native memory.
 */
public final class Memory {
    static {
        Internals.open();
    }

    public static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private static final long MARK_OFFSET = 0;
    private static final int HASH_MASK = Integer.MAX_VALUE;

    private static final ClassValue<Map<String, Field>> FIELDS = new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
            Map<String, Field> fields = new HashMap<>(type.getSuperclass() == null ? Map.of() : get(type.getSuperclass()));
            for (Field field : type.getDeclaredFields()) {
                fields.put(field.getName(), field);
            }
            return fields;
        }
    };

    private static int hashShift;

    private Memory() {}

    public static long get(Object base, long offset, int size) {
        return switch (size) {
            case 1 -> UNSAFE.getByte(base, offset);
            case 2 -> UNSAFE.getShort(base, offset);
            case 4 -> UNSAFE.getInt(base, offset);
            default -> UNSAFE.getLong(base, offset);
        };
    }

    public static void put(Object base, long offset, int size, long bits) {
        switch (size) {
            case 1 -> UNSAFE.putByte(base, offset, (byte) bits);
            case 2 -> UNSAFE.putShort(base, offset, (short) bits);
            case 4 -> UNSAFE.putInt(base, offset, (int) bits);
            default -> UNSAFE.putLong(base, offset, bits);
        }
    }

    /** Returns the size of a primitive type, in bytes. */
    public static int sizeOf(Class<?> type) {
        return switch (type.descriptorString()) {
            case "Z", "B" -> 1;
            case "C", "S" -> 2;
            case "I", "F" -> 4;
            default -> 8;
        };
    }

    public static long offsetOf(Field field) {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        return isStatic ? UNSAFE.staticFieldOffset(field) : UNSAFE.objectFieldOffset(field);
    }

    /** Returns where an array's elements start. */
    public static long elementsOffset(Class<?> array) {
        return ElementsOffsets.OF_CLASS.get(array);
    }

    /** Asks the JDK by reflection, since its method returns an int in some JDKs and a long in others. That is too slow for each launch. */
    private static final class ElementsOffsets extends ClassValue<Long> {
        static final ClassValue<Long> OF_CLASS = new ElementsOffsets();

        @Override
        protected Long computeValue(Class<?> array) {
            try {
                return ((Number) Unsafe.class.getMethod("arrayBaseOffset", Class.class).invoke(UNSAFE, array)).longValue();
            } catch (ReflectiveOperationException e) {
                throw new Refusal("this JVM does not tell how its arrays are laid out");
            }
        }
    }

    /** Returns the field of that name in a class or its nearest superclass, or null. */
    public static Field findField(Class<?> type, String name) {
        return FIELDS.get(type).get(name);
    }

    /** Returns a field's value, boxed if it is primitive. The class of a static one must be initialised. */
    public static Object read(Object object, Field field) {
        Object base = baseOf(object, field);
        long offset = offsetOf(field);
        Class<?> type = field.getType();
        return type.isPrimitive() ? readPrimitive(base, offset, type) : UNSAFE.getReference(base, offset);
    }

    public static Object readPrimitive(Object base, long offset, Class<?> type) {
        return switch (type.getName()) {
            case "boolean" -> UNSAFE.getBoolean(base, offset);
            case "byte" -> UNSAFE.getByte(base, offset);
            case "char" -> UNSAFE.getChar(base, offset);
            case "short" -> UNSAFE.getShort(base, offset);
            case "int" -> UNSAFE.getInt(base, offset);
            case "long" -> UNSAFE.getLong(base, offset);
            case "float" -> UNSAFE.getFloat(base, offset);
            default -> UNSAFE.getDouble(base, offset);
        };
    }

    /** Sets a field. A box must be exactly that of the field's type. */
    public static void write(Object object, Field field, Object value) {
        Class<?> type = field.getType();
        if (type.isPrimitive()) {
            put(baseOf(object, field), offsetOf(field), sizeOf(type), bitsOf(value));
        } else {
            UNSAFE.putReference(baseOf(object, field), offsetOf(field), type.cast(value));
        }
    }

    private static Object baseOf(Object object, Field field) {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        return isStatic ? UNSAFE.staticFieldBase(field) : field.getDeclaringClass().cast(object);
    }

    /** Returns the value in a box, as the compiler holds it. */
    public static long bitsOf(Object box) {
        if (box instanceof Float value) {
            return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
        }
        if (box instanceof Double value) {
            return Double.doubleToRawLongBits(value);
        }
        if (box instanceof Boolean value) {
            return value ? 1 : 0;
        }
        return box instanceof Character value ? value : ((Number) box).longValue();
    }

    /** Tells whether two references are the same, which Python has no other way to ask. */
    public static boolean isSame(Object a, Object b) {
        return a == b;
    }

    /** Throws any exception, checked or not. */
    public static void raise(Throwable exception) {
        UNSAFE.throwException(exception);
    }

    /** Makes an instance whose fields are all zero. */
    public static Object allocate(Class<?> type) {
        try {
            return UNSAFE.allocateInstance(type);
        } catch (InstantiationException e) {
            throw new Refusal("the JVM cannot make an instance of " + type.getName());
        }
    }

    /** Returns where a mark word has the identity hash. That depends on HotSpot's version, and shows once there is one. */
    public static int hashShift() {
        while (hashShift == 0) {
            Object probe = new Object();
            int hash = System.identityHashCode(probe);
            long mark = UNSAFE.getLong(probe, MARK_OFFSET);
            int shift = 1;
            while (shift < Integer.SIZE && (mark >>> shift & HASH_MASK) != hash) {
                shift++;
            }
            if (shift == Integer.SIZE) {
                throw new Refusal("this JVM does not keep identity hashes in mark words");
            }
            hashShift = hash >= 1 << Short.SIZE ? shift : 0; // A small hash might match by chance.
        }
        return hashShift;
    }

    /**
     * Gives a new object, which no other thread has seen, the identity hash that it had on the
     * device. A hash table that holds it would otherwise lose it.
     */
    public static void setIdentityHash(Object object, int hash) {
        int assigned = System.identityHashCode(object);
        long mark = UNSAFE.getLong(object, MARK_OFFSET);
        UNSAFE.compareAndSetLong(object, MARK_OFFSET, mark, mark ^ (long) (assigned ^ hash) << hashShift());
        if (System.identityHashCode(object) != hash) {
            throw new Refusal("this JVM cannot adopt the identity hash of an object made on the device");
        }
    }
}
