package graalpy.api;

/**
 * Memory at an offset from an object, with no checks. Each method is a node of the graph IR.
 *
 * <p>An access must be naturally aligned. The updates are sequentially consistent, and return the
 * old value.
 */
public final class Raw {
    private Raw() {}

    public static native boolean getBoolean(Object base, long offset);
    public static native void putBoolean(Object base, long offset, boolean value);
    public static native boolean getBooleanVolatile(Object base, long offset);
    public static native void putBooleanVolatile(Object base, long offset, boolean value);

    public static native byte getByte(Object base, long offset);
    public static native void putByte(Object base, long offset, byte value);
    public static native byte getByteVolatile(Object base, long offset);
    public static native void putByteVolatile(Object base, long offset, byte value);

    public static native char getChar(Object base, long offset);
    public static native void putChar(Object base, long offset, char value);
    public static native char getCharVolatile(Object base, long offset);
    public static native void putCharVolatile(Object base, long offset, char value);

    public static native short getShort(Object base, long offset);
    public static native void putShort(Object base, long offset, short value);
    public static native short getShortVolatile(Object base, long offset);
    public static native void putShortVolatile(Object base, long offset, short value);

    public static native int getInt(Object base, long offset);
    public static native void putInt(Object base, long offset, int value);
    public static native int getIntVolatile(Object base, long offset);
    public static native void putIntVolatile(Object base, long offset, int value);

    public static native long getLong(Object base, long offset);
    public static native void putLong(Object base, long offset, long value);
    public static native long getLongVolatile(Object base, long offset);
    public static native void putLongVolatile(Object base, long offset, long value);

    public static native float getFloat(Object base, long offset);
    public static native void putFloat(Object base, long offset, float value);
    public static native float getFloatVolatile(Object base, long offset);
    public static native void putFloatVolatile(Object base, long offset, float value);

    public static native double getDouble(Object base, long offset);
    public static native void putDouble(Object base, long offset, double value);
    public static native double getDoubleVolatile(Object base, long offset);
    public static native void putDoubleVolatile(Object base, long offset, double value);

    public static native Object getReference(Object base, long offset);
    public static native void putReference(Object base, long offset, Object value);
    public static native Object getReferenceVolatile(Object base, long offset);
    public static native void putReferenceVolatile(Object base, long offset, Object value);

    public static native int getAndAdd(Object base, long offset, int delta);
    public static native long getAndAdd(Object base, long offset, long delta);
    public static native long getAndMaxUnsigned(Object base, long offset, long value);
    public static native int getAndSet(Object base, long offset, int value);
    public static native long getAndSet(Object base, long offset, long value);
    public static native Object getAndSet(Object base, long offset, Object value);
    public static native int compareAndExchange(Object base, long offset, int expected, int value);
    public static native long compareAndExchange(Object base, long offset, long expected, long value);
    public static native Object compareAndExchange(Object base, long offset, Object expected, Object value);

    /** No access moves across it. */
    public static native void fence();

    /** The start of the heap, as a base for the words that are kept there. */
    public static native Object heap();

    /** A new object of `size` bytes, a multiple of 8, that are zero but for the header's. */
    public static native Object allocate(int hub, long size);

    /** The word in an object's header that names its class. */
    public static native int hubOf(Object object);

    /** The class whose hub is the word in its instances' headers. */
    public static native Class<?> classOfHub(int hub);
}
